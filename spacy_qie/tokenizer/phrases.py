"""Listed phrases that overrule the decoder: the user's words, and idioms that fit their context."""

from typing import Any

import numpy as np

from ..kernels.compiler import helper, kernel
from ..kernels.hashing import EMPTY_KEY, extend, scale
from ..text.characters import look_up
from ..text.sheet import CODE, IDIOM, IDIOM_START, MARGIN, OPEN, SCORE, SOLID, USER, VERDICT

MAX_PHRASE_LENGTH = 200
# A hint or idiom fits unless the decoder scores one of its edges below this.
FIT = -36

_REASON_BITS = np.uint64(7)
_PREFIX = 1


def phrase_table(phrases: list[str], reasons: list[int], characters: np.ndarray) -> np.ndarray:
    """A hash table of `phrases` and their prefixes. Of two that fold alike, the later counts.

    A slot holds a key with the reason (USER, HINT or IDIOM) in its lowest bits, or 0.
    """
    if not phrases:
        return np.zeros(0, np.uint64)
    codes, _ = look_up(characters, "".join(phrases))
    table = np.zeros(2 * len(codes) + 1024, np.uint64)
    _insert(table, codes, np.cumsum(list(map(len, phrases))), np.array(reasons))
    return table


@helper
def _find(table: np.ndarray, key: np.uint64) -> int:
    """The slot that holds `key`, or the empty one where it would go."""
    slot: Any = np.int64(scale(key, len(table)))
    while table[slot] and (table[slot] ^ key) > _REASON_BITS:
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@kernel
def _insert(table: np.ndarray, codes: np.ndarray, ends: np.ndarray, reasons: np.ndarray) -> None:
    start = 0
    for phrase in range(len(ends)):
        key, end = EMPTY_KEY, ends[phrase]
        for i in range(start, end):
            key = extend(key, np.int64(codes[i]))
            slot = _find(table, key)
            if i + 1 == end or not table[slot]:
                reason = reasons[phrase] if i + 1 == end else _PREFIX
                table[slot] = key & ~_REASON_BITS | np.uint64(reason)
        start = end


@kernel
def apply_phrases(sheet: np.ndarray, table: np.ndarray, reason: int) -> None:
    """Make one token of each leftmost, longest phrase that is listed under `reason` and fits."""
    stop = sheet.shape[1] - MARGIN
    floor = -(2**31) if reason == USER else FIT
    done = MARGIN
    for start in range(MARGIN, stop):
        if start < done or (reason == IDIOM and not sheet[IDIOM_START, start]):
            continue
        key = EMPTY_KEY
        for end in range(start + 1, stop + 1):
            key = extend(key, np.int64(sheet[CODE, end - 1]))
            listed = np.int64(table[_find(table, key)] & _REASON_BITS)
            if not listed:
                break
            if listed == reason and _can_cut(sheet, start, floor) and _can_cut(sheet, end, floor):
                done = end
            if reason != USER and USER <= sheet[VERDICT, end] < reason:
                break  # it would swallow the edge of a word that takes precedence
        if done > start:
            for gap in range(start + 1, done):
                sheet[VERDICT, gap] = -reason
            for gap in (start, done):
                if sheet[VERDICT, gap] < USER:
                    sheet[VERDICT, gap] = reason


@helper
def _can_cut(sheet: np.ndarray, gap: int, floor: int) -> bool:
    verdict = sheet[VERDICT, gap]
    return sheet[SCORE, gap] >= floor if verdict == OPEN else verdict > -SOLID
