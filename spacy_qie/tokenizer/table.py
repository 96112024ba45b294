"""The pruned n-gram table that all three decoders read."""

from typing import Any

import numpy as np

from ..kernels import kernel, prefetch
from ..kernels.hashing import EMPTY_KEY, extend, keys_of, perfect_hash, scale, slot_of

MAX_LENGTH = 6
SINGLES = 0x10000

# An entry is eight bytes: a weight for each of REACH gaps, 15 bits of the key, and a flag for the
# first characters of an idiom. Slot 0 is all zeros and stands for every n-gram that is absent.
REACH = 6
IDIOM_FLAG = np.uint64(1 << 63)
_MARK_BITS = np.uint64(0x7FFF << 48)
_MARK_SHIFT = np.uint64(48)


def lay_out(ngrams: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pilots, weightless entries and each n-gram's slot, for distinct rows padded with zeros.

    An n-gram is found only if all its prefixes are there too.
    """
    keys = keys_of(ngrams)
    pilots, size = perfect_hash(keys)
    entries = np.zeros(size + 1, np.uint64)
    slots = slots_of(keys, pilots, len(entries))
    entries[slots] = keys << _MARK_SHIFT & _MARK_BITS
    return pilots, entries, slots


def find_rows(sheet: np.ndarray, ngrams: np.ndarray, longest: int) -> np.ndarray:
    """Like `find_ngrams`, but with 1 plus a row of `ngrams` in place of each slot."""
    pilots, entries, slots = lay_out(ngrams)
    rows = np.zeros(len(entries), np.uint32)
    rows[slots] = 1 + np.arange(len(slots))
    found = find_ngrams(sheet, pilots, entries, longest)
    for line in found:
        line[:] = rows[line]
    return found


def slots_of(keys: np.ndarray, pilots: np.ndarray, entries: int) -> np.ndarray:
    return slot_of(keys, pilots, entries - 1) + 1


def weights_of(entries: np.ndarray) -> np.ndarray:
    """A view of the weights, a row for each slot."""
    return entries.view(np.int8).reshape(-1, 8)[:, :REACH]


def find_ngrams(
    sheet: np.ndarray, pilots: np.ndarray, entries: np.ndarray, longest: int
) -> np.ndarray:
    """At [n - 1, column], the slot of the n-gram of symbols that starts in that column."""
    slots = np.empty((longest, len(sheet)), np.uint32)
    write_slots(
        sheet, pilots, entries, np.empty(0, np.uint32), slots, np.empty(len(sheet), np.uint64)
    )
    return slots


def single_slots(pilots: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """The slot of each symbol of the basic plane alone, which spares most of its hashing."""
    keys = extend(EMPTY_KEY, np.arange(SINGLES, dtype=np.uint64))
    slots = slots_of(keys, pilots, len(entries))
    is_there = (entries[slots] ^ keys << _MARK_SHIFT) & _MARK_BITS == 0
    return (slots * is_there * (np.arange(SINGLES) > 0)).astype(np.uint32)


@kernel
def write_slots(
    sheet: np.ndarray,
    pilots: np.ndarray,
    entries: np.ndarray,
    singles: np.ndarray,
    slots: np.ndarray,
    keys: np.ndarray,
) -> None:
    """`find_ngrams` into `slots`. `singles` may be empty, and `keys` is to work in."""
    highest: Any = 0
    for at in range(np.uint64(len(sheet) if len(singles) else 0)):
        symbol = np.int64(sheet[at].symbol)
        keys[at], highest = extend(EMPTY_KEY, symbol), max(highest, symbol)
        slots[0, at] = singles[np.uint64(symbol & SINGLES - 1)]
    # One length and one step at a time, with no branch, so that the reads from memory overlap.
    for n in range(int(highest < len(singles)), len(slots)):
        columns = range(np.uint64(0), np.uint64(max(len(sheet) - n, 0)))
        shorter = n - 1 if n else 0
        for at in columns:
            symbol = np.int64(sheet[at + np.uint64(n)].symbol)
            key = extend(keys[at] if n else EMPTY_KEY, symbol)
            keys[at] = key = key * np.uint64((symbol != 0) & ((n == 0) | (slots[shorter, at] != 0)))
            prefetch(pilots, scale(key, len(pilots)))
        for at in columns:
            key = keys[at]
            slot = slot_of(key, pilots, len(entries) - 1) + np.uint64(1)
            slots[n, at] = slot = slot * np.uint64(key != 0)
            prefetch(entries, slot)
        for at in columns:
            slots[n, at] *= (entries[slots[n, at]] ^ keys[at] << _MARK_SHIFT) & _MARK_BITS == 0
        for past in range(max(len(sheet) - n, 0), len(sheet)):
            slots[n, past] = 0
