"""Matching a pattern in a shard. Each element costs at most one pass, whatever the gaps."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from ...kernels import AHEAD, allocating_kernel, prefetch
from ..shard import Shard
from ..vocabulary import BOUNDARY

Steps = Sequence[tuple[int, int]]  # the least and the most distance from one element to the next
MOST_POSTING_LISTS = 64  # for more items, one pass over the shard is quicker


class Constraint(NamedTuple):
    """Which forms may stand at a position, and which items these fold to."""

    forms: np.ndarray
    items: np.ndarray


class Search:
    """Starts from the places of the rarest element, and looks outwards from there."""

    def __init__(self, shard: Shard, constraints: Sequence[Constraint]) -> None:
        self.shard, self.constraints = shard, constraints
        sizes = np.diff(shard.bounds)
        passing = [constraint.items[shard.keys] for constraint in constraints]
        self.rarest = int(np.argmin([sizes[keys].sum() for keys in passing]))
        forms, keys = constraints[self.rarest].forms, np.flatnonzero(passing[self.rarest])
        if len(keys) > MOST_POSTING_LISTS:
            places = np.flatnonzero(forms.take(shard.forms, mode="clip"))
        else:
            lists = [shard.postings[shard.bounds[k] : shard.bounds[k + 1]] for k in keys]
            places = np.sort(np.concatenate([shard.postings[:0], *lists]), kind="stable")
            places = places[forms.take(shard.forms.take(places, mode="clip"), mode="clip")]
        self.anchors = places.astype(np.int64)

    def count(self, steps: Steps) -> int:
        return len(self._places(steps)[0])

    def matches(self, steps: Steps) -> list[np.ndarray]:
        """For each element, its position in each match. Earlier gaps are as short as can be."""
        places = self._places(steps)
        for k, (least, _) in enumerate(steps):
            places[k + 1] = places[k + 1][places[k + 1].searchsorted(places[k] + least)]
        return places

    def _places(self, steps: Steps) -> list[np.ndarray]:
        """For each element, positions from which the rest of the pattern can be completed."""
        shard, ends = self.shard, self.anchors
        for k in range(self.rarest, len(steps)):
            ends = _reached(shard.forms, self.constraints[k + 1].forms, ends, *steps[k], 1)
        places = [ends]
        for k in reversed(range(len(steps))):
            later = places[0][::-1].copy()
            places.insert(
                0, _reached(shard.forms, self.constraints[k].forms, later, *steps[k], -1)[::-1]
            )
        places[0] = places[0][(places[0] >= shard.start) & (places[0] < shard.stop)]
        return places


@allocating_kernel
def _reached(
    forms: np.ndarray, passes: np.ndarray, anchors: np.ndarray, least: int, most: int, sign: int
) -> np.ndarray:
    """The passing positions `least` to `most` steps from an anchor, within its document.

    `anchors` and the result run in the direction of `sign`. Times `sign`, positions only grow.
    """
    found, size = np.empty(min(len(anchors) * most, len(forms)) + 1, np.int64), 0
    seen = -len(forms)
    for i, anchor in enumerate(anchors):
        prefetch(forms, anchors[min(i + AHEAD, len(anchors) - 1)])
        # Up to `seen` there is no boundary, and each position has been taken or is too near.
        seen = max(seen, sign * anchor)
        while seen < sign * anchor + most:
            position = sign * (seen + 1)
            if not 0 <= position < len(forms) or forms[uint64(position)] == BOUNDARY:
                break
            seen += 1
            found[size] = position
            form = min(int64(forms[uint64(position)]), len(passes) - 1)
            size += passes[uint64(form)] & (seen >= sign * anchor + least)
    return found[:size]


@allocating_kernel
def hash_stretches(items: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each `items[start:end]`."""
    hashes = np.zeros(len(starts), np.uint64)
    for i in range(len(starts)):
        for item in items[starts[i] : ends[i]]:
            mixed = (hashes[i] ^ item) * uint64(0x9E3779B97F4A7C15)
            hashes[i] = mixed ^ mixed >> uint64(32)
    return hashes
