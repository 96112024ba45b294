"""What an older table still says about a corpus that has gained shards.

New text lifts some n-grams over the minimum frequency. Only they have to be counted in the old
shards, with the suffixes that lead to them: the others keep their old window frequency there.
"""

from itertools import pairwise
from pathlib import Path

import numpy as np

from ..mapped import Mapped, write_mapped
from ..ngrams import find_children


def carry_over(old: Mapped, old_windows: Mapped, new: Mapped, totals: np.ndarray) -> np.ndarray:
    """Copy old counts into `totals`, and return which of the new trie's rows lack them."""
    old_first, first = old["first"], new["first"]
    lacking = np.ones(len(first), np.bool_)
    old_levels, levels = _levels(old), _levels(new)
    rows = first[levels[0]].searchsorted(old_first[old_levels[0]])
    lacking[levels[0]] = False
    for above, level in pairwise(old_levels):
        parents = np.repeat(rows, _widths(old, above))
        rows = find_children(first, new["children"], parents, old_first[level])
        totals[rows], lacking[rows] = old_windows["window_frequency"][level], False
    for above, level in reversed(list(pairwise(levels))):
        parents = np.repeat(np.arange(above.start, above.stop), _widths(new, above))
        lacking[parents[lacking[level]]] = True
    totals[levels[0].stop :][lacking[levels[0].stop :]] = 0
    return lacking


def write_subtrie(path: Path, trie: Mapped, kept: np.ndarray) -> None:
    """The `kept` rows, which include their parents, as a trie of their own."""
    before = np.concatenate([np.zeros(1, np.uint32), np.cumsum(kept, dtype=np.uint32)])
    arrays = {
        "first": trie["first"][kept],
        "children": before[trie["children"][np.append(kept, True)]],
    }
    write_mapped(path, arrays, sizes=[int(kept[level].sum()) for level in _levels(trie)])


def _levels(trie: Mapped) -> list[slice]:
    ends = np.cumsum(trie.meta["sizes"]).tolist()
    return list(map(slice, [0, *ends], ends))


def _widths(trie: Mapped, level: slice) -> np.ndarray:
    return np.diff(trie["children"][level.start : level.stop + 1])
