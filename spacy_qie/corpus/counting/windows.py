"""The window frequency of every n-gram of a trie in one shard.

The chains of `c + g` start at the positions of `c` with a start of `g` at most a window further
on. So a walk down the trie looks left of each n-gram's starts, and hands what it finds to the
children. Going depth first keeps those stretches of text in the cache.
"""

from pathlib import Path

import numpy as np
from numba import int64, uint64

from ...kernels import AHEAD, allocating_kernel, prefetch
from ...kernels.insides import LANES, equal_bits, top_bit
from ..mapped import Mapped
from ..ngrams import MISSING, search
from ..shard import Shard
from ..vocabulary import BOUNDARY

ABSENT = 1  # the local number of the items that a shard lacks
FEW_CHILDREN = 16  # up to so many, comparing with each is quicker than looking each position up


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
    text, sizes = np.append(local[shard.items], np.zeros(LANES, local.dtype)), trie.meta["sizes"]
    return _walk(
        (text, shard.keys, shard.bounds, shard.postings),
        (shard.start, shard.stop),
        (trie["first"], trie["children"], sizes[0], len(sizes)),
        local,
        window,
    )


@allocating_kernel
def _walk(
    shard: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    own: tuple[int, int],
    trie: tuple[np.ndarray, np.ndarray, int, int],
    local: np.ndarray,
    window: int,
) -> tuple[np.ndarray, np.ndarray]:
    """`starts[level]` holds the descending starts of the n-grams that wait on the `stack`.

    While an n-gram is visited, `slots` gives each item's child, counting from 1, and `wanted`
    each child's item.
    """
    text, keys, bounds, postings = shard
    first, children, roots, levels = trie
    start, stop = own
    rows, counts, found = np.empty(len(first), np.uint32), np.empty(len(first), np.uint32), 0
    starts, hits = np.empty((levels, len(text)), np.uint32), np.empty(len(text) + 1, np.uint64)
    slots, cursors = np.zeros(len(keys) + 2, np.uint32), np.zeros(len(local) + 1, np.uint32)
    wanted = np.empty(len(local), text.dtype)
    # Filled cell by cell, since assigning a whole row takes two seconds to compile.
    stack = np.empty((levels * len(keys), 4), np.int64)
    for root in range(roots):
        k = search(keys, 0, len(keys), first[root])
        if k == MISSING:
            continue
        size = int64(bounds[k + 1] - bounds[k])
        for i in range(size):
            starts[0, i] = postings[bounds[k] + size - 1 - i]
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3] = root, 0, 0, size
        waiting = int64(children[root + 1] > children[root])
        while waiting:
            waiting -= 1
            row, level, begin, end = stack[waiting]
            before, width = int64(children[row]) - 1, int64(children[row + 1] - children[row])
            for slot in range(1, width + 1):
                item = wanted[slot - 1] = local[first[before + slot]]
                slots[item] = slot
            slots[ABSENT] = 0
            current = starts[level, begin:end]
            if width <= FEW_CHILDREN:
                size = _compare_left(text, current, start, window, wanted[:width], slots, hits)
            else:
                size = _look_left(text, current, start, window, slots, hits)
            _group(hits, size, cursors, width, starts[level + 1])
            begin = 0
            for slot in range(1, width + 1):
                child, end = before + slot, int64(cursors[slot])
                slots[wanted[slot - 1]] = cursors[slot] = 0
                if end == begin:
                    continue
                if children[child + 1] > children[child]:
                    stack[waiting, 0], stack[waiting, 1] = child, level + 1
                    stack[waiting, 2], stack[waiting, 3] = begin, end
                    waiting += 1
                while begin < end and starts[level + 1, begin] >= stop:
                    begin += 1
                rows[found], counts[found] = child, end - begin
                found, begin = found + 1, end
    return rows[:found], counts[:found]


@allocating_kernel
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


@allocating_kernel
def _compare_left(
    text: np.ndarray,
    starts: np.ndarray,
    floor: int,
    window: int,
    wanted: np.ndarray,
    slots: np.ndarray,
    hits: np.ndarray,
) -> int:
    """The same as `_look_left`, for a stretch at a time. Bit k stands for position `base + k`."""
    size, position = uint64(0), int64(len(text))
    for i in range(min(2 * AHEAD, len(starts))):  # most n-grams have no more starts than these
        _prefetch_left(text, starts[uint64(i)], window)
    for i in range(len(starts)):
        _prefetch_left(text, starts[uint64(min(i + 2 * AHEAD, len(starts) - 1))], window)
        start = int64(starts[uint64(i)])
        position, lowest = min(position, start - 1), max(start - window, floor)
        while position >= lowest:
            base, bits = max(lowest, position - LANES + 1), 0
            for k in range(len(wanted)):
                bits |= equal_bits(text, base, wanted[uint64(k)])
            reach = (2 << (position - base)) - 1
            bits, position = bits & reach, base - 1
            boundaries = equal_bits(text, base, BOUNDARY) & reach
            if boundaries:
                bits &= -1 << top_bit(boundaries)
                position, lowest = base + top_bit(boundaries), len(text)
            while True:
                for _ in range(2):  # seldom are there more, so the branch below is foreseen
                    hit = uint64(base + top_bit(bits))
                    hits[size] = hit << uint64(32) | slots[text[hit]]
                    size += uint64(bits != 0)
                    bits &= ~(1 << top_bit(bits))
                if not bits:
                    break
    return int64(size)


@allocating_kernel(inline="always")
def _prefetch_left(text: np.ndarray, start: int, window: int) -> None:
    """Ask for both ends of the first stretch that `_compare_left` will load."""
    base = int64(start) - min(window, LANES)
    prefetch(text, base)
    prefetch(text, base + LANES - 1)


@allocating_kernel(forceinline=True)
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
