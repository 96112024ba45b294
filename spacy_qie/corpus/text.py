"""The shards of an index as one text, whose positions run on from each shard to the next."""

import bisect
import itertools

import numpy as np

from .association import MAX_WINDOW, Association, require_range
from .chains import count_chains, occurrences
from .concordance import Context, cut_out, sample_evenly
from .ngrams import NgramTable
from .shard import Shard
from .vocabulary import Vocabulary


class Corpus:
    """`names` are those of each shard's files. Adding `shifts[k]` places shard k in the whole."""

    def __init__(
        self,
        shards: list[Shard],
        names: list[list[str]],
        vocabulary: Vocabulary,
        table: NgramTable | None,
    ) -> None:
        self.shards, self.names, self.vocabulary, self.table = shards, names, vocabulary, table
        self.ends = list(itertools.accumulate(map(len, shards)))
        self.shifts = [end - shard.stop for shard, end in zip(shards, self.ends, strict=True)]

    def association(self, items: np.ndarray, window: int) -> Association:
        require_range("The window", window, 1, MAX_WINDOW)
        table = self.table
        if table and table.window == window and (row := table.find(items[None])[0]) >= 0:
            level = table[len(items)]
            return Association(int(level.frequency[row]), int(level.window_frequency[row]))
        counts = [count_chains(shard.arrays, items, int(window)) for shard in self.shards]
        return Association(*map(sum, zip(*counts, strict=True)))

    def starts(self, items: np.ndarray, limit: int | None = None) -> np.ndarray:
        """Where some items stand side by side, in order. With a `limit`, an even sample."""
        placed = zip(self.shards, self.shifts, strict=True)
        found = [occurrences(shard.arrays, items) + shift for shard, shift in placed]
        return sample_evenly(np.concatenate(found), limit)

    def context(self, start: int, end: int, width: int) -> Context:
        """The text between two positions, and what surrounds it on its line."""
        require_range("The width", width, 0, MAX_WINDOW)
        k = bisect.bisect_right(self.ends, start)
        shard, shift = self.shards[k], self.shifts[k]
        source, line = shard.locate(start - shift)
        texts = cut_out(shard.forms, start - shift, end - shift, width, self.vocabulary)
        return Context(*texts, self.names[k][source], line)

    def text(self, start: int, end: int) -> str:
        """The text between two nearby positions of one document."""
        k = bisect.bisect_right(self.ends, start)
        return self.vocabulary.text(self.shards[k].forms[start - self.shifts[k] :][: end - start])

    def surroundings(self, positions: np.ndarray, before: int, after: int) -> np.ndarray:
        """A row of forms for each of the ascending `positions`, from `-before` up to `after`."""
        parts = np.split(positions[:, None], positions.searchsorted(self.ends[:-1]))
        placed, steps = zip(parts, self.shards, self.shifts, strict=True), np.arange(-before, after)
        rows = [
            shard.forms.take(part - shift + steps, mode="clip") for part, shard, shift in placed
        ]
        return np.concatenate(rows)
