"""Keys of n-grams, and a perfect hash that finds a key's slot with no probing."""

from typing import Any

import numpy as np

from .insides import allocating_kernel, helper

_MIX = np.uint64(0x9E3779B97F4A7C15)
_SPREAD = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
EMPTY_KEY = np.uint64(0x243F6A8885A308D3)

_KEYS_PER_BUCKET = 4
_LOAD = 0.97


@helper
def extend(key: np.uint64, code: int) -> np.uint64:
    """The key of an n-gram with one more character."""
    key = (key ^ np.uint64(code)) * _MIX
    return key ^ key >> _HALF


@allocating_kernel
def keys_of(rows: np.ndarray) -> np.ndarray:
    """The key of each row of code points. Zeros pad the shorter rows."""
    keys = np.empty(len(rows), np.uint64)
    for row in range(len(rows)):
        key = EMPTY_KEY
        for code in rows[row]:
            if code:
                key = extend(key, code)
        keys[row] = key
    return keys


@helper
def scale(key: np.uint64, size: int) -> np.uint64:
    """A number below `size`, from the upper half of `key`."""
    return (key >> _HALF) * np.uint64(size) >> _HALF


@helper
def slot_of(key: Any, pilots: np.ndarray, size: int) -> Any:
    """Where a key, or each of an array of keys, lies in a table of `size`."""
    return _steer(key, pilots[scale(key, len(pilots))], size)


@helper
def _steer(key: np.uint64, pilot: int, size: int) -> np.uint64:
    return ((key ^ np.uint64(pilot) * _MIX) * _SPREAD >> _HALF) * np.uint64(size) >> _HALF


def perfect_hash(keys: np.ndarray) -> tuple[np.ndarray, int]:
    """Pilots that give distinct `keys` distinct slots, and the size of the table."""
    size = int(len(keys) / _LOAD) + 64
    count = len(keys) // _KEYS_PER_BUCKET + 16
    buckets = scale(keys, count).astype(np.int64)
    members = np.argsort(buckets, kind="stable")
    sizes = np.bincount(buckets, minlength=count)
    pilots, slots = np.zeros(count, np.uint16), np.zeros(len(keys), np.int64)
    order = np.argsort(-sizes, kind="stable")  # crowded buckets first, while there is room
    while not _place(keys, members, np.append(0, sizes.cumsum()), order, pilots, slots, size):
        if len(np.unique(keys)) < len(keys):
            raise ValueError("the keys are not distinct")
        size += size // 16
    return pilots, size


@allocating_kernel
def _place(
    keys: np.ndarray,
    members: np.ndarray,
    starts: np.ndarray,
    order: np.ndarray,
    pilots: np.ndarray,
    slots: np.ndarray,
    size: int,
) -> bool:
    """Give each bucket the first pilot that sends all its keys to free slots, if there is one."""
    taken = np.zeros(size, np.bool_)
    for bucket in order:
        rows = members[starts[bucket] : starts[bucket + 1]]
        for pilot in range(1 << 16):
            placed = 0
            for row in rows:
                slots[row] = _steer(keys[row], pilot, size)
                if taken[slots[row]]:
                    break
                taken[slots[row]] = True
                placed += 1
            if placed == len(rows):
                pilots[bucket] = pilot
                break
            for row in rows[:placed]:
                taken[slots[row]] = False
        else:
            return False
    return True
