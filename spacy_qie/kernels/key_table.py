"""A hash table from keys to rows, behind a Bloom filter that turns most keys away."""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, return-value"

from typing import NamedTuple

import numpy as np

from .hashing import EMPTY_KEY, extend, scale
from .insides import helper, kernel

NO_ROW = -1
MAX_ROWS = (1 << 24) - 2
_ROW_BITS = np.uint64(24)
_ROW_MASK = np.uint64((1 << 24) - 1)


class KeyTable(NamedTuple):
    """A slot holds 40 bits of a key above 1 plus its row. A key may have several rows."""

    bits: np.ndarray
    slots: np.ndarray


def phrase_table(codes: np.ndarray, lengths: np.ndarray, room: int = 0) -> KeyTable:
    """A row for each phrase of `codes`, and `room` for more keys. Of equals, the first counts.

    The filter also holds every prefix, so that a scan can stop early.
    """
    keys = len(lengths) + room
    bits = np.zeros((len(codes) + len(lengths) + keys) // 3 + 64, np.uint64)
    table = KeyTable(bits, np.zeros(keys * 3 // 2 + 64, np.uint64))
    _store_phrases(table, codes.astype(np.uint32), lengths.astype(np.int64))
    return table


@kernel
def _store_phrases(table: KeyTable, codes: np.ndarray, lengths: np.ndarray) -> None:
    start = 0
    for row in range(len(lengths)):
        key = EMPTY_KEY
        for at in range(start, start + lengths[row]):
            key = extend(key, np.int64(codes[at]))
            table.bits[scale(key, len(table.bits))] |= _bits_of(key)
        if first_row(table, key) == NO_ROW:
            store(table, key, row)
        start += lengths[row]


@kernel
def row_of(table: KeyTable, codes: np.ndarray) -> int:
    key = EMPTY_KEY
    for at in range(len(codes)):
        key = extend(key, np.int64(codes[at]))
    return first_row(table, key)


@helper
def store(table: KeyTable, key: np.uint64, row: int) -> None:
    table.bits[scale(key, len(table.bits))] |= _bits_of(key)
    slot = np.int64(scale(key, len(table.slots)))
    while table.slots[slot]:
        slot = slot + 1 if slot + 1 < len(table.slots) else 0
    table.slots[slot] = key << _ROW_BITS | np.uint64(row + 1)


@helper
def may_hold(table: KeyTable, key: np.uint64) -> bool:
    mask = _bits_of(key)
    return table.bits[scale(key, len(table.bits))] & mask == mask


@helper
def first_row(table: KeyTable, key: np.uint64) -> int:
    return next_row(table, key, np.int64(0))[0]


@helper
def next_row(table: KeyTable, key: np.uint64, probes: int) -> tuple[int, int]:
    """The next row under `key` after so many `probes`, or NO_ROW, and the probes made by then."""
    size = len(table.slots)
    home = np.int64(scale(key, size))
    while True:
        slot = table.slots[home + probes if home + probes < size else home + probes - size]
        probes += 1
        if not slot or slot >> _ROW_BITS == key << _ROW_BITS >> _ROW_BITS:
            return np.int64(slot & _ROW_MASK) - 1, probes


@helper
def _bits_of(key: np.uint64) -> np.uint64:
    one, last = np.uint64(1), np.uint64(63)
    return one << (key & last) | one << (key >> np.uint64(6) & last)
