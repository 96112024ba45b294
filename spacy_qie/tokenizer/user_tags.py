"""The word classes and entity labels that the user's words carry."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from ..errors import InputError
from ..kernels import bind, kernel
from ..kernels.hashing import EMPTY_KEY, extend
from ..kernels.key_table import NO_ROW, KeyTable, first_row, may_hold
from ..text.batch import MOST_LABELS, USERS_NAME, Batch
from ..text.labels import CLASS_NAMES, CLASSES, ENTITY_NAMES
from .phrases import Phrases

_OWN_LABEL = re.compile("[A-Z][A-Z_]{1,39}")
_OF_EXPRESSIONS = {"IDIOM", "PREFAB", "PROPER", "NONE"}  # one list may serve the detector too


def standard_tag(tag: object) -> str | None:
    """The UPOS tag or entity label that `tag` stands for, if any."""
    if not isinstance(tag, str) or tag in _OF_EXPRESSIONS or tag == "SPACE":
        return None
    return ENTITY_NAMES.get(tag) or CLASS_NAMES.get(tag) or (_OWN_LABEL.fullmatch(tag) and tag)  # type: ignore[return-value]


def entity_labels(tags: set[str]) -> tuple[str, ...]:
    """The first stands for no name."""
    labels = sorted(tags - {*CLASSES})
    if len(labels) > MOST_LABELS:
        raise InputError(f"The user's words have at most {MOST_LABELS} entity labels: merge some.")
    return "", *labels


def compile_tags(tags: Mapping[str, str], characters: np.ndarray) -> Callable[[Batch], None] | None:
    """The step that writes them on a settled sheet. Of words that fold alike, the last counts."""
    if not tags:
        return None
    labels, values = entity_labels(distinct := {*tags.values()}), {}
    for tag in distinct:
        word_class = CLASSES.index(CLASS_NAMES[tag]) + 1 if tag in CLASS_NAMES else 0
        name = USERS_NAME + labels.index(tag if tag in labels else "")
        values[tag] = word_class, 0 if tag == "PROPN" else name  # that may be any kind of name
    rows = np.array([values[tag] for tag in reversed([*tags.values()])], np.uint8)
    write = bind(_write_tags, Phrases.of([*tags][::-1], characters).table, rows)

    def step(batch: Batch) -> None:
        write(batch.sheet)
        batch.users_labels = labels

    return step


@kernel
def _write_tags(table: KeyTable, rows: np.ndarray, sheet: np.ndarray) -> None:
    start, key = 0, EMPTY_KEY
    for end in range(1, len(sheet)):
        key = extend(key, np.int64(sheet[np.uint64(end - 1)].code))
        if sheet[np.uint64(end)].is_cut:
            row = first_row(table, key) if may_hold(table, key) else NO_ROW
            for at in range(start, end if row != NO_ROW else 0):
                sheet[at].word_class, sheet[at].name = rows[row, 0], rows[row, 1]
            start, key = end, EMPTY_KEY
