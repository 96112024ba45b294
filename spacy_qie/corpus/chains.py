"""Finding one n-gram in a shard, side by side or as a chain."""

import numba
import numpy as np

from .ngrams import MISSING, search
from .prefetch import AHEAD, prefetch
from .vocabulary import BOUNDARY


@numba.njit(cache=True, nogil=True)
def _postings(keys, bounds, postings, item):
    k = search(keys, 0, len(keys), item)
    return postings[:0] if k == MISSING else postings[bounds[k] : bounds[k + 1]]


@numba.njit(cache=True, nogil=True)
def occurrences(items, keys, bounds, postings, start, stop, ngram):
    anchor, candidates = 0, _postings(keys, bounds, postings, ngram[0])
    for k in range(1, len(ngram)):
        other = _postings(keys, bounds, postings, ngram[k])
        if len(other) < len(candidates):
            anchor, candidates = k, other
    found, size = np.empty(len(candidates), np.int64), 0
    for i in range(len(candidates)):
        prefetch(items, np.int64(candidates[min(i + AHEAD, len(candidates) - 1)]))
        position = np.int64(candidates[i]) - anchor
        if start <= position < stop and position + len(ngram) <= len(items):
            same = True
            for k in range(len(ngram)):
                same &= items[position + k] == ngram[k]
            found[size] = position
            size += same
    return found[:size]


@numba.njit(cache=True, nogil=True)
def count_chains(items, keys, bounds, postings, start, stop, ngram, window):
    starts = _postings(keys, bounds, postings, ngram[-1]).astype(np.int64)
    ends = _postings(keys, bounds, postings, BOUNDARY)
    for k in range(len(ngram) - 2, -1, -1):
        mine = _postings(keys, bounds, postings, ngram[k]).astype(np.int64)
        j = e = size = 0
        for p in mine:
            while j < len(starts) and starts[j] <= p:
                j += 1
            if j < len(starts) and starts[j] <= p + window:
                while ends[e] < p:
                    e += 1
                if ends[e] > starts[j]:
                    mine[size] = p
                    size += 1
        starts = mine[:size]
    return np.count_nonzero((starts >= start) & (starts < stop))
