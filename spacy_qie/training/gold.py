"""What gold sentences say of each column of their sheet, however that is cut."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..files.tagged import Tagged
from ..tagger.paths import UNKNOWN
from ..text.batch import MARGIN
from ..text.labels import CLASSES

_NUMBERS = {name: number for number, name in enumerate(CLASSES)}


class GoldColumns(NamedTuple):
    """`names` has a row of a start, a stop and a label's number for each name.

    The number is UNKNOWN for a stretch that nobody judged.
    """

    cuts: np.ndarray
    classes: np.ndarray  # a place in CLASSES, or UNKNOWN
    names: np.ndarray
    labels: list[str]

    @classmethod
    def of(cls, sentences: Sequence[Tagged]) -> "GoldColumns":
        # A margin counts as a word.
        lengths, classes, names, labels = [MARGIN], [""], [], {"": UNKNOWN}
        for words, own_classes, own_names in sentences:
            for first, stop, label in [(0, len(words), "")] if own_names is None else own_names:
                number = labels.setdefault(label, len(labels) - 1)
                names.append((len(lengths) + first, len(lengths) + stop, number))
            lengths += chain(map(len, words), [MARGIN])
            classes += chain(own_classes or [""] * len(words), [""])
        offsets, table = np.cumsum([0, *lengths]), np.array(names, np.int64).reshape(-1, 3)
        cuts = np.zeros(offsets[-1], np.bool_)
        cuts[offsets[:-1]] = True
        table[:, :2] = offsets[table[:, :2]]
        numbers = np.array([_NUMBERS.get(name, UNKNOWN) for name in classes], np.int8)
        return cls(cuts, np.repeat(numbers, lengths), table, list(labels)[1:])

    def named(self, label: str) -> np.ndarray:
        """The start and stop of each name with this label."""
        number = self.labels.index(label) if label in self.labels else len(self.labels)
        return self.names[self.names[:, 2] == number, :2]

    def rows(self) -> np.ndarray:
        """For each column, the row of `names` that covers it, or -1."""
        steps = np.zeros(len(self.cuts) + 1, np.int32)
        numbers = np.arange(1, len(self.names) + 1)
        np.add.at(steps, self.names[:, 0], numbers)
        np.subtract.at(steps, self.names[:, 1], numbers)
        return steps.cumsum(dtype=np.int32)[:-1] - 1


def ranked(codes: np.ndarray, size: int) -> np.ndarray:
    """For each code point below `size`, 2 plus its rank by frequency in `codes`, or 1 if absent."""
    counts = np.bincount(codes.clip(max=size - 1), minlength=size)
    ranks = np.ones(size, np.uint16)
    seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    ranks[seen] = 2 + np.arange(len(seen))
    return ranks
