"""The third step: the disjoint candidates with the highest sum of length × confidence × rank."""

import numpy as np

from ..kernels import helper, kernel
from ..lexicon.entries import NONE


@kernel
def select(candidates: np.ndarray, threshold: float) -> int:
    """Move the chosen ones to the front, in order, and count them."""
    sure = 0
    for i in range(len(candidates)):
        if candidates[i].label != NONE and candidates[i].confidence >= threshold:
            candidates[sure] = candidates[i]
            sure += 1
    count = first = 0
    while first < sure:
        # Each chain of overlaps is settled alone, so that no rounding depends on the rest.
        stop, reach = first + 1, candidates[first].end
        while stop < sure and candidates[stop].start < reach:
            stop, reach = stop + 1, max(reach, candidates[stop].end)
        chain = candidates[first:stop]
        for i in range(len(chain) - 1, -1, -1):
            chain[i].total = max(_total_with(chain, i), _total(chain, i + 1))
        i = 0
        while i < len(chain):
            following = i + 1
            if _is_chosen(chain, i):
                following = _after(chain, i)
                candidates[count] = chain[i]
                count += 1
            i = following
        first = stop
    return count


@helper
def _is_chosen(chain: np.ndarray, i: int) -> bool:
    """Of equally good choices, that with the earlier start."""
    return _total_with(chain, i) >= _total(chain, i + 1)


@helper
def _total_with(chain: np.ndarray, i: int) -> float:
    worth = (chain[i].end - chain[i].start) * chain[i].confidence * chain[i].rank
    return _total(chain, _after(chain, i)) + worth


@helper
def _total(chain: np.ndarray, i: int) -> float:
    """The highest sum of the candidates from `i` on."""
    return chain[i].total if i < len(chain) else 0.0


@helper
def _after(chain: np.ndarray, i: int) -> int:
    following = i + 1
    while following < len(chain) and chain[following].start < chain[i].end:
        following += 1
    return following
