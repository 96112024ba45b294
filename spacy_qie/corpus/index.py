"""A corpus index, and the questions that it answers about n-grams."""

import bisect
import functools
import itertools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import InputError, MissingError
from .association import MAX_LENGTH, MAX_WINDOW, WINDOW, Association, require_range
from .chains import count_chains, occurrences
from .manifest import MANIFEST, Manifest
from .ngrams import NgramTable
from .opener import StrPath, display_name
from .shard import Shard
from .vocabulary import BOUNDARY, Words

Ngram = str | Sequence[str]


class Context(NamedTuple):
    """A concordance line, as the corpus writes it."""

    left: str
    match: str
    right: str
    source: str
    line: int


class CorpusIndex:
    """The memory-mapped index of a corpus of characters or words.

    An n-gram is a string. In an index of words it is words with spaces between, or a list.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.folding = manifest.folding
        self.shards = [Shard(folder / entry.file) for entry in manifest.shards]
        self.vocabulary = manifest.vocabulary(folder)
        self.offsets = [0, *itertools.accumulate(map(len, self.shards))]

    @classmethod
    def from_disk(cls, path: StrPath) -> "CorpusIndex":
        return cls(Path(path).absolute(), Manifest.read(Path(path) / MANIFEST))

    def __reduce__(self) -> tuple[object, tuple[Path]]:
        return CorpusIndex.from_disk, (self.folder,)

    def __len__(self) -> int:
        """The number of positions, including those between documents."""
        return self.offsets[-1]

    @property
    def has_words(self) -> bool:
        return isinstance(self.vocabulary, Words)

    @functools.cached_property
    def ngrams(self) -> NgramTable:
        if self.manifest.table is None:
            raise MissingError(
                f"The index in {self.folder} has no n-gram table: "
                "run `qie index` again without --no-table."
            )
        return NgramTable(self.folder, self.manifest.table)

    def summary(self) -> str:
        units = sum(int(shard.frequencies()[1:].sum()) for shard in self.shards)
        files = len(self.manifest.sources)
        return f"{units:,} {self.manifest.settings['unit']} from {files:,} file{'s' * (files > 1)}"

    def encode(self, ngram: Ngram) -> np.ndarray:
        """The items of an n-gram."""
        units = ngram.split() if self.has_words and isinstance(ngram, str) else ngram
        if not len(items := self.vocabulary.encode(units)):
            raise InputError("The query is empty: give some characters or words.")
        return items

    def frequency(self, ngram: Ngram) -> int:
        return sum(map(len, self._occurrences(self.encode(ngram))))

    def frequencies(self, ngrams: Iterable[Ngram]) -> np.ndarray:
        return np.array([self.frequency(ngram) for ngram in ngrams], np.int64)

    def cpr(self, ngram: Ngram, window: int = WINDOW) -> Association:
        """The cpr-score of 2 to 12 items, with steps of up to `window` positions."""
        items = self.encode(ngram)
        if not 2 <= len(items) <= MAX_LENGTH:
            raise InputError(f"cpr needs 2 to {MAX_LENGTH} items, and {ngram!r} has {len(items)}.")
        require_range("The window", window, 1, MAX_WINDOW)
        counts = [count_chains(shard.arrays, items, int(window)) for shard in self.shards]
        return Association(*map(sum, zip(*counts, strict=True)))

    def positions(self, ngram: Ngram, limit: int | None = None) -> np.ndarray:
        """Where the n-gram starts, in order. With a `limit`, an even sample."""
        found = zip(self._occurrences(self.encode(ngram)), self.shards, self.offsets, strict=False)
        starts = np.concatenate([own + (offset - shard.start) for own, shard, offset in found])
        return sample_evenly(starts, limit)

    def contexts(self, ngram: Ngram, limit: int | None = 20, width: int = 30) -> list[Context]:
        """An even sample of concordance lines, with up to `width` positions on each side."""
        length = len(self.encode(ngram))
        starts = self.positions(ngram, limit).tolist()
        return [self.context(start, start + length, width) for start in starts]

    def context(self, start: int, end: int, width: int = 30) -> Context:
        """The text between two positions, and what surrounds it on its line."""
        number = bisect.bisect_right(self.offsets, start) - 1
        shard, text = self.shards[number], self.vocabulary.text
        shift = shard.start - self.offsets[number]
        start, end = start + shift, end + shift
        left, right = shard.forms[max(start - width, 0) : start], shard.forms[end : end + width]
        left = left[max(np.flatnonzero(left == BOUNDARY), default=-1) + 1 :]
        right = right[: min(np.flatnonzero(right == BOUNDARY), default=width)]
        source, line = shard.locate(start)
        return Context(
            text(left).rpartition("\n")[2],
            text(shard.forms[start:end]),
            text(right).partition("\n")[0],
            display_name(self.manifest.shards[number].sources[source].name),
            line,
        )

    def _occurrences(self, items: np.ndarray) -> list[np.ndarray]:
        return [occurrences(shard.arrays, items) for shard in self.shards]


def sample_evenly(values: np.ndarray, limit: int | None) -> np.ndarray:
    """The middle one of each of `limit` equal stretches."""
    if limit is None or len(values) <= limit:
        return values
    return values[(2 * np.arange(limit) + 1) * len(values) // (2 * limit or 1)]
