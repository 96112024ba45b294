"""The table of frequent n-grams: a trie that grows to the left, stored level after level."""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ..kernels import allocating_kernel
from .association import pmi
from .mapped import INDEX, Mapped

MISSING = -1


class NgramTable:
    """`table[n]` holds the n-grams of `n` items."""

    def __init__(self, folder: Path, entry: dict[str, Any]) -> None:
        self.max_length: int = entry["max_length"]
        self.min_frequency: int = entry["min_frequency"]
        self.window: int = entry["window"]
        self.ngrams, self.windows = (Mapped(folder / entry[n]) for n in ("ngrams", "windows"))
        self.first, self.children = self.ngrams["first"], self.ngrams["children"]
        self.offsets = np.cumsum([0, *self.ngrams.meta["sizes"]])
        self._levels: dict[int, Level] = {}
        for length in range(1, self.max_length + 1):
            self._levels[length] = Level(self, length)

    def __getitem__(self, length: int) -> "Level":
        return self._levels[length]

    def __len__(self) -> int:
        return len(self.first)

    @property
    def total(self) -> int:
        """The occurrences of the table's single items, and at least 1."""
        return max(int(self[1].frequency.sum(dtype=np.int64)), 1)

    def extension(self, length: int) -> np.ndarray:
        """The share of each n-gram's occurrences that the commonest longer n-gram holds."""
        longer, most = self[length + 1], np.zeros(len(self[length]), np.uint32)
        for rows in longer.prefix, longer.suffix:
            np.maximum.at(most, rows, longer.frequency)
        return most / self[length].frequency

    def find(self, codes: np.ndarray) -> np.ndarray:
        """For each row of `n` items, its row in `self[n]`, or -1."""
        codes = np.array(codes, np.uint32, order="C")
        if not 1 <= codes.shape[1] <= self.max_length:
            return np.full(len(codes), MISSING)
        return _find(self.first, self.children, self.offsets, codes)

    def scan(self, codes: np.ndarray) -> np.ndarray:
        """`[n - 1, i]` is the row in `self[n]` of the n-gram that starts at `codes[i]`, or -1."""
        return _scan(self.first, self.children, self.offsets, np.asarray(codes, np.uint32))


class Level:
    """The n-grams of one length, sorted from their last item to their first. Entropy is in nats."""

    def __init__(self, table: NgramTable, length: int) -> None:
        # No level refers back to the table, so that the files are unmapped with their last user.
        self.trie, self.length = table.ngrams, length
        self.shorter: list[Level] = [table[n] for n in range(1, length)]
        self.rows = rows = slice(*table.offsets[length - 1 : length + 1].tolist())
        self.first = table.first[rows]
        self.frequency = table.ngrams["frequency"][rows]
        self.window_frequency = table.windows["window_frequency"][rows]
        self.left_entropy = table.ngrams["left_entropy"][rows]
        self.right_entropy = table.ngrams["right_entropy"][rows]

    def __len__(self) -> int:
        return len(self.first)

    @functools.cached_property
    def cpr(self) -> np.ndarray:
        return (self.frequency / self.window_frequency).astype(np.float32)

    @functools.cached_property
    def suffix(self) -> np.ndarray:
        """The row of each n-gram without its first item, one level up."""
        shorter = self.shorter[-1].rows
        counts = np.diff(self.trie["children"][shorter.start : shorter.stop + 1])
        return np.repeat(np.arange(len(counts), dtype=np.int32), counts)

    @functools.cached_property
    def prefix(self) -> np.ndarray:
        """The row of each n-gram without its last item, one level up."""
        trie, shorter = self.trie, self.shorter[-1]
        if self.length == 2:
            rows = shorter.first.searchsorted(self.first)
            rows[shorter.first.take(rows, mode="clip") != self.first] = MISSING
        else:
            middles = shorter.prefix[self.suffix] + np.int64(self.shorter[-2].rows.start)
            rows = find_children(trie["first"], trie["children"], middles, self.first)
            rows -= shorter.rows.start
        INDEX.require((rows >= 0).all(), f"{trie.path} lacks a part of an n-gram")
        return rows.astype(np.int32)

    @functools.cached_property
    def codes(self) -> np.ndarray:
        return self.codes_of(np.arange(len(self)))

    def codes_of(self, rows: np.ndarray) -> np.ndarray:
        """The items of some rows."""
        codes = np.empty((len(rows), self.length), np.uint32)
        for column, level in enumerate([self, *reversed(self.shorter)]):
            codes[:, column] = level.first[rows]
            rows = level.suffix[rows] if level.length > 1 else rows
        return codes

    def weakest_pmi(self, total: int, splits: Iterable[int] = (), rows: Any = ...) -> np.ndarray:
        """The lowest PMI of each n-gram's two parts, split after any or one of `splits` items."""
        splits, n = splits or range(1, self.length), self.length
        parts = ((self._part(k, "prefix", rows), self._part(n - k, "suffix", rows)) for k in splits)
        return functools.reduce(np.minimum, (pmi(self.frequency[rows], p, total) for p in parts))

    def _part(self, length: int, side: str, rows: Any) -> np.ndarray:
        """The frequency of the prefix or the suffix of some rows that has `length` items."""
        if length == self.length:
            return self.frequency[rows]
        return self.shorter[-1]._part(length, side, getattr(self, side)[rows])


@allocating_kernel(forceinline=True)
def search(first: np.ndarray, low: int, high: int, item: int) -> int:
    """The row of `item` in the sorted `first[low:high]`, or -1."""
    row, size = np.int64(low), np.int64(high) - np.int64(low)
    while size > 1:
        half = size >> 1
        row += half * (first[np.uint64(row + half)] <= item)
        size -= half
    return int(row) if size and first[row] == item else MISSING


@allocating_kernel
def find_children(
    first: np.ndarray, children: np.ndarray, parents: np.ndarray, items: np.ndarray
) -> np.ndarray:
    """The row of each parent's child for an item. Rows count from the start of the trie."""
    rows = np.empty(len(parents), np.int64)
    for i, parent in enumerate(parents):
        rows[i] = search(first, children[parent], children[parent + 1], items[i])
    return rows


@allocating_kernel
def _find(
    first: np.ndarray, children: np.ndarray, offsets: np.ndarray, codes: np.ndarray
) -> np.ndarray:
    rows, length = np.empty(len(codes), np.int64), codes.shape[1]
    for i in range(len(codes)):
        row = search(first, 0, offsets[1], codes[i, -1])
        for column in range(length - 2, -1, -1):
            if row != MISSING:
                row = search(first, children[row], children[row + 1], codes[i, column])
        rows[i] = MISSING if row == MISSING else row - offsets[length - 1]
    return rows


@allocating_kernel
def _scan(
    first: np.ndarray, children: np.ndarray, offsets: np.ndarray, codes: np.ndarray
) -> np.ndarray:
    rows = np.full((len(offsets) - 1, len(codes)), MISSING, np.int32)
    for i, item in enumerate(codes):
        rows[0, i] = search(first, 0, offsets[1], item)
    for level in range(1, len(rows)):
        for i in range(len(codes) - level):
            if rows[level - 1, i] != MISSING and rows[level - 1, i + 1] != MISSING:
                suffix = rows[level - 1, i + 1] + offsets[level - 1]
                row = search(first, children[suffix], children[suffix + 1], codes[i])
                if row != MISSING:
                    rows[level, i] = row - offsets[level]
    return rows
