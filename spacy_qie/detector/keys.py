"""A hash table from keys to the lexicon's rows, behind a bit set that turns most keys away.

Each row is stored under its characters. One whose misspellings are sought is also stored under
each three of its four characters and under its onsets.
The bit set also holds every prefix, so a scan stops early.
"""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, return-value"

import numpy as np

from ..kernels.compiler import allocating_kernel, helper, kernel
from ..kernels.hashing import EMPTY_KEY, extend, scale
from ..kernels.prefetch import prefetch
from .slips import ONSET, SECOND_ONSET

NO_ROW = -1
NEAR_KEYS = 5
_ROW_BITS = np.uint64(24)
_ROW_MASK = np.uint64((1 << 24) - 1)
MAX_ROWS = (1 << 24) - 2
_BY_SOUND = 1 << 62


def build_keys(
    codes: np.ndarray,
    numbers: np.ndarray,
    offsets: np.ndarray,
    near: np.ndarray,
    likeness: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The bit set and the table, from the lexicon's characters. `near` lists rows of four."""
    two_onsets = likeness[:, ONSET] != likeness[:, SECOND_ONSET]
    keys = len(offsets) + NEAR_KEYS * len(near) + int(two_onsets[numbers].sum())
    bits = np.zeros((len(codes) + keys) // 3 + 64, np.uint64)
    table = np.zeros(keys * 3 // 2 + 64, np.uint64)
    _fill(bits, table, codes, numbers, offsets, near, likeness)
    return bits, table


@helper
def near_key(packed: int, onsets: int, choice: int) -> np.uint64:
    """The key of four packed numbers without character `choice`, or for 4, that of their onsets."""
    return extend(EMPTY_KEY, packed | 0xFFFF << 16 * choice if choice < 4 else onsets | _BY_SOUND)


@helper
def may_hold(bits: np.ndarray, key: np.uint64) -> bool:
    mask = _bits_of(key)
    return bits[scale(key, len(bits))] & mask == mask


@helper
def ask_for_bits(bits: np.ndarray, key: np.uint64) -> None:
    """Start loading what `may_hold` will read."""
    prefetch(bits, scale(key, len(bits)))


@helper
def next_row(table: np.ndarray, key: np.uint64, probes: int) -> tuple[int, int]:
    """The next row under `key` after so many `probes`, or NO_ROW, and the probes made by then."""
    home = np.int64(scale(key, len(table)))
    while True:
        slot = table[home + probes if home + probes < len(table) else home + probes - len(table)]
        probes += 1
        if not slot or slot >> _ROW_BITS == key << _ROW_BITS >> _ROW_BITS:
            return np.int64(slot & _ROW_MASK) - 1, probes


@allocating_kernel
def first_rows(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    rows = np.empty(len(keys), np.int64)
    for i in range(len(keys)):
        rows[i] = next_row(table, keys[i], 0)[0]
    return rows


@helper
def _bits_of(key: np.uint64) -> np.uint64:
    one, last = np.uint64(1), np.uint64(63)
    return one << (key & last) | one << (key >> np.uint64(6) & last)


@helper
def _store(bits: np.ndarray, table: np.ndarray, key: np.uint64, row: int) -> None:
    bits[scale(key, len(bits))] |= _bits_of(key)
    slot = np.int64(scale(key, len(table)))
    while row != NO_ROW and table[slot]:
        slot = slot + 1 if slot + 1 < len(table) else 0
    if row != NO_ROW:
        table[slot] = key << _ROW_BITS | np.uint64(row + 1)


@kernel
def _fill(
    bits: np.ndarray,
    table: np.ndarray,
    codes: np.ndarray,
    numbers: np.ndarray,
    offsets: np.ndarray,
    near: np.ndarray,
    likeness: np.ndarray,
) -> None:
    for row in range(len(offsets) - 1):
        key, last = extend(EMPTY_KEY, np.int64(codes[offsets[row]])), offsets[row + 1] - 2
        for i in range(offsets[row] + 1, last + 1):
            key = extend(key, np.int64(codes[i]))
            _store(bits, table, key, np.int64(row if i == last else NO_ROW))
    for row in near:
        packed = firsts = seconds = 0
        for i in range(4):
            number = numbers[offsets[row] + i]
            packed = packed << 16 | number
            firsts = firsts << 16 | likeness[number, ONSET]
            seconds = seconds << 16 | likeness[number, SECOND_ONSET]
        for choice in range(NEAR_KEYS):
            _store(bits, table, near_key(packed, firsts, choice), row)
        for shift in range(0, 64, 16):  # one character at a time takes its second reading
            change = (firsts ^ seconds) & 0xFFFF << shift
            if change:
                key = near_key(packed, firsts ^ change, NEAR_KEYS - 1)
                _store(bits, table, key, row)
