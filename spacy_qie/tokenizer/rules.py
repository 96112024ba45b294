"""The Unicode rules, the same in every mode: they settle each gap that is not the decoder's.

Most gaps follow from the kinds of their two characters. The rest lie in `units` or in clusters.
"""

import functools
from typing import Any

import numpy as np

from ..kernels import kernel
from ..text.batch import BY_UNICODE, OPEN, SOLID
from ..text.characters import (
    CONNECTOR,
    DASH,
    DIGIT,
    HANZI,
    LETTER,
    MARK,
    NAME_DOT,
    PADDING,
    PERCENT,
    POINT,
    SYLLABIC,
    WHITE,
)
from ..text.folding import from_codes
from .units import ASK, TRAITS, join_units


def _pair_verdicts() -> np.ndarray:
    verdicts = np.full((PADDING + 1, PADDING + 1), BY_UNICODE, np.int8)
    verdicts[HANZI, [HANZI, DIGIT, NAME_DOT]] = verdicts[[DIGIT, NAME_DOT], HANZI] = OPEN
    for kind in (LETTER, SYLLABIC, DIGIT, WHITE):
        verdicts[kind, kind] = -SOLID
    for pair in ((LETTER, DIGIT), (DIGIT, LETTER), (DIGIT, PERCENT), (DASH, DASH)):
        verdicts[pair] = -BY_UNICODE
    verdicts[np.ix_([POINT, CONNECTOR], [LETTER, DIGIT, POINT, CONNECTOR])] = ASK
    verdicts[LETTER, CONNECTOR] = verdicts[MARK, :] = verdicts[:, MARK] = ASK
    return verdicts


_PAIR_VERDICTS = _pair_verdicts()


def apply_rules(sheet: np.ndarray) -> None:
    has_units, has_marks = _apply_pair_rules(sheet)
    if has_units:
        join_units(sheet, TRAITS)
    if has_marks:
        _join_clusters(sheet)


@kernel
def _apply_pair_rules(sheet: np.ndarray) -> tuple[bool, bool]:
    has_units = has_marks = False
    for i in range(1, len(sheet)):
        column = sheet[np.uint64(i)]
        column.verdict = _PAIR_VERDICTS[sheet[np.uint64(i - 1)].kind, column.kind]
        has_units |= column.verdict == ASK
        has_marks |= column.kind == MARK
    return has_units, has_marks


def _join_clusters(sheet: np.ndarray) -> None:
    """A grapheme cluster may begin and end with the characters next to a run of marks."""
    text, verdicts = from_codes(sheet["written"]), sheet["verdict"]
    for before, last in np.flatnonzero(np.diff(sheet["kind"] == MARK)).reshape(-1, 2).tolist():
        for cluster in _cluster_pattern().finditer(text, before, last + 2):
            verdicts[cluster.start() + 1 : cluster.end()] = -SOLID


@functools.cache
def _cluster_pattern() -> Any:
    import regex  # most texts do without it

    # At each flag \X would count all the flags before it, in quadratic time.
    return regex.compile(r"\p{GCB=RI}{2}[\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}]*+|\X")
