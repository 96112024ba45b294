"""Frequency and branching entropy of all frequent n-grams that end in some items.

A task sees every occurrence of its items in all shards, so it prunes on corpus totals.
"""

from pathlib import Path

import numpy as np

from ...kernels import AHEAD, allocating_kernel, prefetch
from ..ngrams import MISSING, search
from ..shard import Shard

OTHER = 0  # stands for every neighbour that is not lexical


def count_endings(
    shards: list[Path],
    endings: np.ndarray,
    totals: np.ndarray,
    lexical: np.ndarray,
    max_length: int,
    min_frequency: int,
) -> dict[str, np.ndarray]:
    """The columns of each length's rows. `totals` are the frequencies of the sorted `endings`."""
    bounds = np.concatenate([[0], np.cumsum(totals)])
    contexts, cursors = np.zeros((bounds[-1], 1 + max_length), np.uint32), bounds[:-1].copy()
    for shard in map(Shard, shards):
        arrays = shard.items, shard.keys, shard.bounds, shard.postings
        _gather(*arrays, shard.start, shard.stop, endings, lexical, contexts, cursors)
    sizes, *columns = _grow(contexts, endings, bounds, len(lexical), min_frequency)
    names = "first", "frequency", "children", "left_entropy", "right_entropy"
    return {
        f"{name}{level}": column[level, :size].copy()
        for name, column in zip(names, columns, strict=True)
        for level, size in enumerate(sizes)
    }


@allocating_kernel
def _gather(
    items: np.ndarray,
    keys: np.ndarray,
    bounds: np.ndarray,
    postings: np.ndarray,
    start: int,
    stop: int,
    endings: np.ndarray,
    lexical: np.ndarray,
    contexts: np.ndarray,
    cursors: np.ndarray,
) -> None:
    """Write a row for each occurrence: the item after it, then those before it, nearest first."""
    for e, ending in enumerate(endings):
        k = search(keys, 0, len(keys), ending)
        if k == MISSING:
            continue
        for i in range(bounds[k], bounds[k + 1]):
            prefetch(items, np.int64(postings[min(i + AHEAD, len(postings) - 1)]) - 2)
            position = np.int64(postings[i])
            if not start <= position < stop:
                continue
            row = cursors[e]
            cursors[e] += 1
            if lexical[items[position + 1]]:
                contexts[row, 0] = items[position + 1]
            for distance in range(1, contexts.shape[1]):
                if not lexical[items[position - distance]]:
                    break
                contexts[row, distance] = items[position - distance]


@allocating_kernel
def _grow(
    contexts: np.ndarray, endings: np.ndarray, bounds: np.ndarray, alphabet: int, minimum: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Grow n-grams to the left, splitting the occurrences of each among its frequent children."""
    levels = contexts.shape[1] - 1
    shape = levels, len(contexts) // minimum + 1
    first, frequency = np.empty(shape, np.uint32), np.empty(shape, np.uint32)
    children = np.empty(shape, np.uint32)
    left, right = np.empty(shape, np.float32), np.empty(shape, np.float32)
    sizes = np.zeros(levels, np.int64)
    counts, seen = np.zeros(alphabet, np.uint32), np.empty(alphabet + 1, np.uint32)
    for e, ending in enumerate(endings):
        earlier = sizes.copy()
        first[0, e], frequency[0, e], sizes[0] = ending, bounds[e + 1] - bounds[e], e + 1
        rows = np.arange(bounds[e], bounds[e + 1]).astype(np.uint32)
        grown = np.empty_like(rows)
        for level in range(levels):
            begin = filled = 0
            for gram in range(earlier[level], sizes[level]):
                own = rows[begin : begin + frequency[level, gram]]
                begin += len(own)
                kinds = _tally(contexts, own, 0, counts, seen)
                right[level, gram] = _entropy(counts, seen, kinds, len(own))
                _keep(counts, seen, kinds, len(own) + 1)
                kinds = _tally(contexts, own, level + 1, counts, seen)
                left[level, gram] = _entropy(counts, seen, kinds, len(own))
                kinds = _keep(counts, seen, kinds, minimum if level + 1 < levels else len(own) + 1)
                children[level, gram] = kinds
                for item in seen[:kinds]:
                    child = sizes[level + 1]
                    sizes[level + 1] += 1
                    first[level + 1, child], frequency[level + 1, child] = item, counts[item]
                if kinds:
                    filled = _split(contexts, own, level + 1, counts, seen[:kinds], grown, filled)
            rows, grown = grown, rows
    return sizes, first, frequency, children, left, right


@allocating_kernel(inline="always")
def _tally(
    contexts: np.ndarray, rows: np.ndarray, column: int, counts: np.ndarray, seen: np.ndarray
) -> int:
    """Count a column's items into `counts`, list them in `seen`, and return how many differ."""
    kinds = 0
    for row in rows:
        item = seen[kinds] = contexts[row, column]
        kinds += counts[item] == 0
        counts[item] += 1
    return kinds


@allocating_kernel(inline="always")
def _entropy(counts: np.ndarray, seen: np.ndarray, kinds: int, total: int) -> float:
    """In nats. Each occurrence of `OTHER` is a neighbour of its own kind."""
    repeated = 0.0
    for k in range(kinds):
        count = np.float64(counts[seen[k]])
        if count > 1 and seen[k] != OTHER:
            repeated += count * np.log(count)
    return (total * np.log(total) - repeated) / total


@allocating_kernel(inline="always")
def _keep(counts: np.ndarray, seen: np.ndarray, kinds: int, minimum: int) -> int:
    """Keep the items counted `minimum` times at the front of `seen`, sorted. Clear the others."""
    kept = 0
    for k in range(kinds):
        item = seen[k]
        if counts[item] >= minimum and item != OTHER:
            seen[kept] = item
            kept += 1
        else:
            counts[item] = 0
    if kept > 1:
        seen[:kept].sort()
    return kept


@allocating_kernel(inline="always")
def _split(
    contexts: np.ndarray,
    rows: np.ndarray,
    column: int,
    counts: np.ndarray,
    kept: np.ndarray,
    grown: np.ndarray,
    filled: int,
) -> int:
    """Append `rows` to `grown[:filled]`, grouped by the `kept` items, and clear their counts."""
    for item in kept:
        size = counts[item]
        counts[item] = filled + 1  # a cursor, with 0 still meaning a dropped item
        filled += size
    for row in rows:
        item = contexts[row, column]
        if counts[item]:
            grown[counts[item] - 1] = row
            counts[item] += 1
    for item in kept:
        counts[item] = 0
    return filled
