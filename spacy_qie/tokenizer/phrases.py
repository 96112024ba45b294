"""Listed phrases that overrule the decoder: the user's words, and idioms that fit their context."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..kernels import helper, kernel
from ..kernels.hashing import EMPTY_KEY, extend
from ..kernels.key_table import NO_ROW, KeyTable, first_row, may_hold, phrase_table
from ..text.batch import BY_IDIOM, BY_USER, OPEN, SOLID
from ..text.characters import look_up

FIT = -36  # an idiom fits unless the decoder scores one of its edges below this
_DOUBTED = np.int64(-6)  # or both below this
ALWAYS = np.iinfo(np.int16).max  # the weight of a phrase that is a rule


class Phrases(NamedTuple):
    """`weights` has an item for each row of the table."""

    table: KeyTable
    weights: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], characters: np.ndarray) -> "Phrases":
        """All are rules, until their weights are changed."""
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        table = phrase_table(look_up(characters, "".join(texts))[0], lengths)
        return cls(table, np.full(len(texts), ALWAYS, np.int16))


@kernel
def apply_phrases(phrases: Phrases, reason: int, sheet: np.ndarray) -> None:
    """Make one token of each leftmost, longest rule that fits. `reason` is BY_USER or BY_IDIOM."""
    floor = np.int64(FIT if reason == BY_IDIOM else -(2**31))
    done = 0
    for start in range(len(sheet)):
        if start < done or (reason == BY_IDIOM and not sheet[np.uint64(start)].opens_idiom):
            continue
        key = EMPTY_KEY
        for end in range(start + 1, len(sheet)):
            key = extend(key, np.int64(sheet[np.uint64(end - 1)].code))
            if not may_hold(phrases.table, key):
                break
            row = first_row(phrases.table, key)
            is_rule = row != NO_ROW and phrases.weights[row] == ALWAYS
            if is_rule and _can_cut(sheet, start, floor) and _can_cut(sheet, end, floor):
                is_straddled = not (
                    _can_cut(sheet, start, _DOUBTED) or _can_cut(sheet, end, _DOUBTED)
                )
                done = done if is_straddled and reason == BY_IDIOM else end
            if reason == BY_IDIOM and sheet[end].verdict == BY_USER:
                break  # it would swallow the edge of a user's word
        if done > start:
            make_token(sheet, start, done, reason)


@helper
def make_token(sheet: np.ndarray, start: int, end: int, reason: int) -> None:
    for gap in range(start, end + 1):
        column = sheet[gap]
        column.is_cut = gap == start or gap == end
        if not column.is_cut:
            column.verdict = -reason
        elif column.verdict < BY_USER:
            column.verdict = reason


@helper
def _can_cut(sheet: np.ndarray, gap: int, floor: int) -> bool:
    """Only the user's words can start or end inside a unit such as 5G or Wi-Fi."""
    column = sheet[gap]
    if column.verdict == OPEN:
        return column.score >= floor
    return column.verdict > (OPEN if floor >= FIT else -SOLID)
