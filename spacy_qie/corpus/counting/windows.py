"""The window frequency of every n-gram of a trie in one shard.

The chains of `c + g` start at the positions of `c` with a start of `g` at most a window further
on. So a walk down the trie looks left of each n-gram's starts, and hands what it finds to the
children. Going depth first keeps those stretches of text in the cache.
"""

from pathlib import Path

import numba
import numpy as np
from numba import int64, uint64

from ..mapped import Mapped
from ..prefetch import AHEAD, prefetch
from ..shard import Shard
from ..vocabulary import BOUNDARY

ABSENT = 1  # the local number of the items that a shard lacks


def count_windows(
    shard_path: Path, trie_path: Path, alphabet: int, window: int
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have chains starting in the shard, and how many."""
    shard, trie = Shard(shard_path), Mapped(trie_path)
    # Numbered by frequency, the items that matter share a few cache lines.
    by_frequency = shard.keys[np.argsort(np.diff(shard.bounds))[::-1]]
    local = np.full(alphabet, ABSENT, np.uint16 if len(shard.keys) < 0xFFFE else np.uint32)
    local[by_frequency] = np.arange(2, len(by_frequency) + 2)
    local[BOUNDARY] = BOUNDARY
    sizes = trie.meta["sizes"]
    return _walk(
        (local.take(shard.items), shard.keys, shard.bounds, shard.postings),
        (shard.start, shard.stop),
        (trie["first"], trie["children"], sizes[0], len(sizes)),
        local,
        window,
    )


@numba.njit(cache=True, nogil=True)
def _walk(
    shard: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    own: tuple[int, int],
    trie: tuple[np.ndarray, np.ndarray, int, int],
    local: np.ndarray,
    window: int,
) -> tuple[np.ndarray, np.ndarray]:
    """`starts[level]` holds the descending starts of the n-grams that wait on the `stack`.

    While an n-gram is visited, `slots` gives each item's child, counting from 1.
    """
    text, keys, bounds, postings = shard
    first, children, roots, levels = trie
    start, stop = own
    rows, counts, found = np.empty(len(first), np.uint32), np.empty(len(first), np.uint32), 0
    starts, hits = np.empty((levels, len(text)), np.uint32), np.empty(len(text) + 1, np.uint64)
    slots, cursors = np.zeros(len(keys) + 2, np.uint32), np.zeros(len(local) + 1, np.uint32)
    stack = np.empty((levels * len(keys), 4), np.int64)
    for root in range(roots):
        k = np.searchsorted(keys, first[root])
        if k == len(keys) or keys[k] != first[root]:
            continue
        positions = postings[bounds[k] : bounds[k + 1]]
        starts[0, : len(positions)] = positions[::-1]
        stack[0], waiting = (root, 0, 0, len(positions)), int64(children[root + 1] > children[root])
        while waiting:
            waiting -= 1
            row, level, begin, end = stack[waiting]
            before, width = int64(children[row]) - 1, int64(children[row + 1] - children[row])
            for slot in range(1, width + 1):
                slots[local[first[before + slot]]] = slot
            slots[ABSENT] = 0
            size = _look_left(text, starts[level, begin:end], start, window, slots, hits)
            _group(hits, size, cursors, width, starts[level + 1])
            begin = 0
            for slot in range(1, width + 1):
                child, end = before + slot, int64(cursors[slot])
                slots[local[first[child]]] = cursors[slot] = 0
                if end == begin:
                    continue
                if children[child + 1] > children[child]:
                    stack[waiting] = child, level + 1, begin, end
                    waiting += 1
                while begin < end and starts[level + 1, begin] >= stop:
                    begin += 1
                rows[found], counts[found] = child, end - begin
                found, begin = found + 1, end
    return rows[:found], counts[:found]


@numba.njit(cache=True, nogil=True)
def _look_left(
    text: np.ndarray,
    starts: np.ndarray,
    floor: int,
    window: int,
    slots: np.ndarray,
    hits: np.ndarray,
) -> int:
    """List each position in reach of a start whose item has a slot, as `position << 32 | slot`."""
    size, position = uint64(0), int64(len(text))
    for i in range(len(starts)):
        ahead = int64(starts[uint64(min(i + AHEAD, len(starts) - 1))])
        prefetch(text, ahead - 1)
        prefetch(text, ahead - window)
        start = int64(starts[uint64(i)])
        position, lowest = min(position, start - 1), max(start - window, floor)
        while position >= lowest:
            item = text[uint64(position)]
            if item == BOUNDARY:
                break
            slot = slots[item]
            hits[size] = uint64(position) << uint64(32) | slot
            size += uint64(slot != 0)
            position -= 1
    return int64(size)


@numba.njit(cache=True, nogil=True, inline="always")
def _group(
    hits: np.ndarray, size: int, cursors: np.ndarray, width: int, grouped: np.ndarray
) -> None:
    """Sort the positions of `hits` by slot. `cursors[slot]` ends up where that slot's end."""
    for i in range(uint64(size)):
        cursors[np.uint32(hits[i])] += 1
    total = 0
    for slot in range(1, width + 1):
        cursors[slot], total = total, total + cursors[slot]
    for i in range(uint64(size)):
        group = np.uint32(hits[i])
        grouped[cursors[group]] = hits[i] >> uint64(32)
        cursors[group] += 1
