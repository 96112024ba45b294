"""The first step: all that may be an expression, in the order of their starts."""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, arg-type, return-value"

from collections.abc import Callable

import numpy as np

from ..kernels import bind, helper, kernel
from ..kernels.hashing import EMPTY_KEY, extend
from ..kernels.key_table import NO_ROW, first_row, may_hold, next_row, store
from ..lexicon.entries import MISSPELT, UNSEEN
from ..text.batch import records
from .alphabet import MAX_NUMBER, NOT_HAN, NUMBER_BITS
from .evidence import (
    FREQUENCY,
    IN_IDIOMS,
    ONLY_LISTED,
    WORD_COUNT,
    NgramLevels,
    level,
    look_up,
    prefetch_slot,
)
from .records import CANDIDATE, Settings, Tables
from .slips import ONSET, SECOND_ONSET

NEAR_KEYS = 5
_BY_SOUND = 1 << 62
_COMMON_PAIR, _FUNCTION_WORD = 11, 22  # levels: 250 and 60,000 occurrences, or 200 idioms
_AHEAD = 8  # characters, about as long as a read from memory takes


def proposer(tables: Tables, settings: Settings) -> Callable[[np.ndarray], np.ndarray]:
    """A function from a sheet to its candidates."""
    bound = bind(propose, tables, settings)

    def candidates_of(sheet: np.ndarray) -> np.ndarray:
        candidates = records(len(sheet) // 6 + 4, CANDIDATE)
        while (count := bound(sheet, candidates)) > len(candidates):
            candidates = records(count, CANDIDATE)
        return candidates[:count]

    return candidates_of


@kernel
def propose(tables: Tables, settings: Settings, sheet: np.ndarray, candidates: np.ndarray) -> int:
    """Listed spellings, near misses of them, and four characters that the network should judge.

    It returns how many there are, also if `candidates` has too little room.
    """
    for i in range(len(sheet)):
        written = sheet[np.uint64(i)].written
        is_known = written < len(tables.characters)
        sheet[np.uint64(i)].number = (
            tables.characters[written] & MAX_NUMBER if is_known else NOT_HAN
        )
    count = packed = onsets = run = ahead = np.int64(0)
    for start in range(len(sheet) - 3):
        # Of the four characters from `start` on. The first three columns are a margin.
        number = sheet[np.uint64(start + 3)].number
        packed, run = packed << 16 | number, (run + 1) * (number != NOT_HAN)
        onsets = onsets << 16 | tables.likeness[number, ONSET]
        ahead = _prefetch_ahead(sheet, start, ahead, tables)
        if _is_locked(sheet, start):
            continue
        count, has_four = _propose_listed(sheet, start, tables, candidates, count)
        if run < 4 or has_four or _is_locked(sheet, start + 4):
            continue
        for choice in range(NEAR_KEYS if settings.misspellings else 0):
            key = near_key(packed, onsets, choice)
            if may_hold(tables.keys, key):
                row, probes = next_row(tables.keys, key, np.int64(0))
                while row != NO_ROW:
                    count = _add(candidates, count, (start, start + 4, row, MISSPELT, False))
                    row, probes = next_row(tables.keys, key, probes)
        splits_none = sheet[np.uint64(start)].is_cut & sheet[np.uint64(start + 4)].is_cut
        if settings.unseen and splits_none and _may_be_unit(packed, tables.ngrams):
            count = _add(candidates, count, (start, start + 4, NO_ROW, UNSEEN, False))
    return count


@helper(forceinline=True)
def _propose_listed(
    sheet: np.ndarray, start: int, tables: Tables, candidates: np.ndarray, count: int
) -> tuple[int, bool]:
    """The new count, and whether the lexicon lists the four characters from `start` on."""
    key, has_four = extend(EMPTY_KEY, _folded(sheet, start, tables.characters)), False
    for end in range(start + 2, len(sheet)):
        key = extend(key, _folded(sheet, end - 1, tables.characters))
        if not may_hold(tables.keys, key):
            break
        row = first_row(tables.keys, key)
        if row != NO_ROW and not _is_locked(sheet, end):
            has_four |= end == start + 4
            spelling = tables.rows[row]
            found = start, end, np.int64(spelling.standard), np.int64(spelling.match), True
            count = _add(candidates, count, found)
    return count, has_four


@helper
def _may_be_unit(packed: int, ngrams: NgramLevels) -> bool:
    """Whether the corpus holds the four characters together, or is too small to tell.

    It would have kept an expression that has common pairs, or a function word rare in idioms.
    """
    if level(look_up(ngrams, packed), FREQUENCY) > ONLY_LISTED:
        return True
    for i in range(4):
        single = look_up(ngrams, packed >> 48 - 16 * i & 0xFFFF)
        if level(single, WORD_COUNT) >= _FUNCTION_WORD > level(single, IN_IDIOMS + i):
            return False
    common = 0
    for shift in range(0, 48, 16):
        common += level(look_up(ngrams, packed >> shift & 0xFFFFFFFF), FREQUENCY) >= _COMMON_PAIR
    return common < 2


@helper(forceinline=True)
def _prefetch_ahead(sheet: np.ndarray, start: int, packed: int, tables: Tables) -> int:
    """Start loading the n-grams that come next. `packed` is what the last call returned."""
    if start + _AHEAD + 3 >= len(sheet):
        return packed
    prefetch_slot(tables.ngrams, packed)
    prefetch_slot(tables.ngrams, packed >> 32 & 0xFFFFFFFF)
    return packed << 16 | sheet[np.uint64(start + _AHEAD + 3)].number


@helper(forceinline=True)
def _is_locked(sheet: np.ndarray, gap: int) -> bool:
    """Whether the gap lies in a token that may not be split."""
    return sheet[np.uint64(gap)].verdict < 0


@helper(forceinline=True)
def _folded(sheet: np.ndarray, at: int, characters: np.ndarray) -> int:
    """By the detector's own table, which may differ from the tokenizer's."""
    code = sheet[np.uint64(at)].written or sheet[np.uint64(at)].code
    return np.int64(characters[code] >> NUMBER_BITS if code < len(characters) else code)


@helper
def _add(candidates: np.ndarray, count: int, fields: tuple[int, int, int, int, bool]) -> int:
    if count < len(candidates):
        new = candidates[count]
        new.start, new.end, new.row, new.match, new.is_listed = fields
    return count + 1


@helper
def near_key(packed: int, onsets: int, choice: int) -> np.uint64:
    """The key of four packed numbers without character `choice`, or for 4, that of their onsets."""
    return extend(EMPTY_KEY, packed | 0xFFFF << 16 * choice if choice < 4 else onsets | _BY_SOUND)


@kernel
def store_near_keys(tables: Tables, rows: np.ndarray) -> None:
    """Store rows under each three of their four characters, and under their onsets."""
    for row in rows:
        packed = tables.spellings[row]
        firsts = seconds = 0
        for shift in range(0, 64, 16):
            firsts |= np.int64(tables.likeness[packed >> shift & 0xFFFF, ONSET]) << shift
            seconds |= np.int64(tables.likeness[packed >> shift & 0xFFFF, SECOND_ONSET]) << shift
        for choice in range(NEAR_KEYS):
            store(tables.keys, near_key(packed, firsts, choice), row)
        for shift in range(0, 64, 16):  # one character at a time takes its second reading
            change = (firsts ^ seconds) & 0xFFFF << shift
            if change:
                store(tables.keys, near_key(packed, firsts ^ change, np.int64(NEAR_KEYS - 1)), row)
