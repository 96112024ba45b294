"""Finding one n-gram in a shard, side by side or as a chain, from its items' postings."""

import numpy as np
from numba import int64, uint64

from ..kernels import AHEAD, allocating_kernel, prefetch
from .ngrams import MISSING, search
from .shard import ShardArrays
from .vocabulary import BOUNDARY

STRIDE = 16  # postings that one vector instruction compares
LEAP = 16 * STRIDE


@allocating_kernel
def occurrences(shard: ShardArrays, ngram: np.ndarray) -> np.ndarray:
    """Where `ngram` starts in the shard's own part."""
    rarest = _rarest(shard, ngram)
    return _exact(shard, _postings(shard, ngram[rarest]), rarest, ngram)


@allocating_kernel
def count_chains(shard: ShardArrays, ngram: np.ndarray, window: int) -> tuple[int, int]:
    """The frequency and the window frequency.

    Going right from the rarest item leaves few ends of chains. Going left from those finds
    the starts, and both ways the work follows the shorter list.
    """
    # Numba would compile a kernel again for each literal that it is called with.
    zero, one = int64(0), int64(1)
    rarest, boundaries = _rarest(shard, ngram), _postings(shard, np.uint32(BOUNDARY))
    places = [_postings(shard, item) for item in ngram]
    for k in range(rarest + 1, len(ngram)):
        places[k] = _within(places[k], places[k - 1], one, window, boundaries[:0])
    for k in range(len(ngram) - 2, -1, -1):
        places[k] = _within(places[k], places[k + 1], -window, -one, boundaries)
    start, stop = shard[4:]
    chains = 0
    for place in places[0]:
        chains += start <= place < stop
    return len(_exact(shard, places[0], zero, ngram)), chains


@allocating_kernel
def _postings(shard: ShardArrays, item: int) -> np.ndarray:
    _, keys, bounds, postings, _, _ = shard
    k = search(keys, 0, len(keys), item)
    return postings[:0] if k == MISSING else postings[bounds[k] : bounds[k + 1]]


@allocating_kernel
def _rarest(shard: ShardArrays, ngram: np.ndarray) -> int:
    rarest = 0
    for k in range(1, len(ngram)):
        if len(_postings(shard, ngram[k])) <= len(_postings(shard, ngram[rarest])):
            rarest = k
    return rarest


@allocating_kernel
def _exact(shard: ShardArrays, places: np.ndarray, offset: int, ngram: np.ndarray) -> np.ndarray:
    """The starts of the occurrences that have their item number `offset` among `places`."""
    items, _, _, _, start, stop = shard
    found, size = np.empty(len(places), np.int64), 0
    for i in range(len(places)):
        prefetch(items, int64(places[uint64(min(i + 2 * AHEAD, len(places) - 1))]))
        position = int64(places[i]) - offset
        if start <= position < stop and position + len(ngram) <= len(items):
            same = True
            for k in range(len(ngram)):
                same &= items[uint64(position + k)] == ngram[k]
            found[uint64(size)] = position
            size += same
    return found[:size]


@allocating_kernel
def _within(
    places: np.ndarray, anchors: np.ndarray, low: int, high: int, boundaries: np.ndarray
) -> np.ndarray:
    """The `places` from `low` to `high` past an anchor, with no boundary from there up to it."""
    found, size, at, boundary = np.empty(len(places), np.uint32), 0, 0, 0
    for anchor in anchors:
        at = _seek(places, at, int64(anchor) + low)
        if at < len(places) and places[uint64(at)] <= int64(anchor) + high:
            boundary = _seek(boundaries, boundary, anchor)
            floor = boundaries[uint64(boundary - 1)] if boundary else 0
            while at < len(places) and places[uint64(at)] <= int64(anchor) + high:
                found[uint64(size)] = places[uint64(at)]
                size += places[uint64(at)] > floor
                at += 1
    return found[:size]


@allocating_kernel(forceinline=True)
def _seek(values: np.ndarray, at: int, target: int) -> int:
    """The first index from `at` on whose value reaches `target`."""
    lowest = np.uint32(max(target, 0))
    while at + LEAP <= len(values) and values[uint64(at + LEAP - 1)] < lowest:
        at += LEAP
    while at + STRIDE <= len(values) and values[uint64(at + STRIDE - 1)] < lowest:
        at += STRIDE
    if at + STRIDE <= len(values):
        below = np.uint32(0)
        for k in range(STRIDE):
            below = np.uint32(below + (values[uint64(at + k)] < lowest))
        return at + int64(below)
    while at < len(values) and values[uint64(at)] < lowest:
        at += 1
    return at
