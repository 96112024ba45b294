"""The n-grams that a tokenizer knows, with their statistics in the corpus."""

from dataclasses import dataclass, fields

import numpy as np

from ..files.storage import Format
from ..kernels.hashing import keys_of
from .decoders import NO_WORD
from .table import MAX_LENGTH

FORMAT = Format("tokenizer's n-gram table", 1)
_STATISTICS = {
    "frequency": (np.uint32, 1),
    "cpr": (np.uint16, 1),
    "fitness": (np.int16, 1),
    "is_word": (np.bool_, 1),
}


@dataclass(eq=False)
class Ngrams:
    """Every array has a row for each n-gram. The prefixes of each n-gram are there too."""

    symbols: np.ndarray  # rows of MAX_LENGTH, padded with zeros, in lexicographic order
    frequency: np.ndarray  # 0 where the corpus table lacks the n-gram
    cpr: np.ndarray  # times CPR_SCALE
    fitness: np.ndarray  # as a word of the lattice, or NO_WORD
    is_word: np.ndarray  # by a word list or the gold

    @classmethod
    def blank(cls, *groups: np.ndarray) -> "Ngrams":
        """The rows of `groups` and their prefixes, with no statistics yet."""
        rows = _distinct(np.concatenate(groups))
        rows = rows[rows[:, 0] > 0]
        closed = [rows]
        for n in range(MAX_LENGTH - 1, 0, -1):
            longer = np.concatenate([group[group[:, n] > 0] for group in closed])
            longer[:, n:] = 0
            closed.append(_distinct(longer))
        rows = _distinct(np.concatenate(closed))
        ngrams = cls(
            rows[np.lexsort(rows.T[::-1])],
            **{name: np.zeros(len(rows), dtype) for name, (dtype, _) in _STATISTICS.items()},
        )
        ngrams.fitness[:] = NO_WORD
        return ngrams

    def __len__(self) -> int:
        return len(self.symbols)

    @property
    def lengths(self) -> np.ndarray:
        return np.count_nonzero(self.symbols, axis=1)

    def find(self, symbols: np.ndarray) -> np.ndarray:
        """The row of each of `symbols`, or -1."""
        keys, wanted = keys_of(self.symbols), keys_of(symbols)
        order = np.argsort(keys)
        rows = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
        return np.where(keys[rows] == wanted, rows, -1)

    def extended(self, *groups: np.ndarray) -> "Ngrams":
        """These n-grams with their statistics, and the rows of `groups`."""
        more = Ngrams.blank(self.symbols, *groups)
        rows = more.find(self.symbols)
        for name in _STATISTICS:
            getattr(more, name)[rows] = getattr(self, name)
        return more

    def subset(self, chosen: np.ndarray) -> "Ngrams":
        """The chosen n-grams and their prefixes."""
        rows = self.find(Ngrams.blank(self.symbols[chosen]).symbols)
        return Ngrams(*(getattr(self, field.name)[rows] for field in fields(self)))

    def to_bytes(self) -> bytes:
        # In this order an n-gram is the last one that was shorter, plus one symbol.
        lengths = self.lengths.astype(np.uint8)
        arrays = {name: getattr(self, name) for name in _STATISTICS}
        last = self.symbols[np.arange(len(self)), lengths - 1]
        return FORMAT.pack({**arrays, "lengths": lengths, "last": last})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Ngrams":
        schema = {**_STATISTICS, "lengths": (np.uint8, 1), "last": (np.uint32, 1)}
        arrays, _ = FORMAT.unpack(data, schema)
        FORMAT.require(len({len(array) for array in arrays.values()}) == 1, "its arrays differ")
        lengths, last = arrays.pop("lengths"), arrays.pop("last")
        symbols = np.zeros((len(last), MAX_LENGTH), np.uint32)
        for n in range(1, MAX_LENGTH + 1):
            latest = np.maximum.accumulate(np.where(lengths == n, np.arange(len(last)), 0))
            symbols[:, n - 1] = np.where(lengths >= n, last[latest], 0)
        return cls(symbols, **arrays)


def padded(symbols: np.ndarray) -> np.ndarray:
    """Rows of one length as rows of MAX_LENGTH."""
    return np.pad(symbols.astype(np.uint32), ((0, 0), (0, MAX_LENGTH - symbols.shape[1])))


def _distinct(rows: np.ndarray) -> np.ndarray:
    return rows[np.unique(keys_of(rows), return_index=True)[1]]
