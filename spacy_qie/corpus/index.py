"""A corpus index, and the questions that it answers about n-grams."""

import bisect
import functools
import itertools
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..errors import InputError, MissingError
from ..files.opener import StrPath, display_name
from .association import GAP, MAX_LENGTH, MAX_WINDOW, WINDOW, Association, require_range
from .chains import count_chains, occurrences
from .concordance import Context, cut_out, sample_evenly
from .manifest import MANIFEST, Manifest
from .ngrams import NgramTable
from .queries import Query, QueryResult
from .shard import Shard, item_totals
from .verification import verify
from .vocabulary import Words

Ngram = str | Sequence[str]
SPELLING_SAMPLE = 15


class CorpusIndex:
    """The memory-mapped index of a corpus of characters or words.

    An n-gram is a string. In an index of words it is words with spaces between, or a list.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.folding = manifest.folding
        self.vocabulary = manifest.vocabulary(folder)
        verify(folder, manifest, self.vocabulary)
        self.shards = [Shard(folder / entry.file) for entry in manifest.shards]
        self._table = NgramTable(folder, manifest.table) if manifest.table else None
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

    @property
    def ngrams(self) -> NgramTable:
        if self._table is None:
            raise MissingError(
                f"The index in {self.folder} has no n-gram table: "
                "run `qie index` again without --no-table."
            )
        return self._table

    @functools.cached_property
    def totals(self) -> np.ndarray:
        """The frequency of each item."""
        return item_totals(self.shards, self.vocabulary.size)

    @functools.cached_property
    def lexical_total(self) -> int:
        """The number of Han characters, or of words with a letter."""
        return int(self.totals[self.vocabulary.lexical()].sum())

    def paths(self) -> list[StrPath]:
        """The index's own files and those of its corpus, none of which an output may replace."""
        own = (self.folder / name for name in [MANIFEST, *self.manifest.files])
        return [*own, *self.manifest.sources]

    def summary(self) -> str:
        units, files = self.totals[1:].sum(), len(self.manifest.sources)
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
        table = self._table
        if (
            table is not None
            and table.window == window
            and (row := table.find(items[None])[0]) >= 0
        ):
            level = table[len(items)]
            return Association(int(level.frequency[row]), int(level.window_frequency[row]))
        counts = [count_chains(shard.arrays, items, int(window)) for shard in self.shards]
        return Association(*map(sum, zip(*counts, strict=True)))

    def positions(self, ngram: Ngram, limit: int | None = None) -> np.ndarray:
        """Where the n-gram starts, in order. With a `limit`, an even sample."""
        return self._starts(self.encode(ngram), limit)

    def contexts(self, ngram: Ngram, limit: int | None = 20, width: int = 30) -> list[Context]:
        """An even sample of concordance lines, with up to `width` positions on each side."""
        length = len(self.encode(ngram))
        starts = self.positions(ngram, limit).tolist()
        return [self.context(start, start + length, width) for start in starts]

    def spelling(self, items: np.ndarray) -> str:
        """How the corpus mostly writes some items. Folded text itself is not fit to be shown."""
        starts = self._starts(items, SPELLING_SAMPLE).tolist()
        if not starts:
            raise InputError(f"The corpus in {self.folder} does not hold this n-gram.")
        return statistics.mode(self.text(start, start + len(items)) for start in starts)

    def query(
        self,
        pattern: str,
        *,
        window: int = WINDOW,
        gap: int = GAP,
        fillers: int = 5,
        lines: int = 10,
        width: int = 30,
    ) -> QueryResult:
        """Count an n-gram or a construction, and show what fills its slots and where it stands."""
        return Query(self, pattern, window, gap).run(fillers, lines, width)

    def context(self, start: int, end: int, width: int = 30) -> Context:
        """The text between two positions, and what surrounds it on its line."""
        require_range("The width", width, 0, MAX_WINDOW)
        number, shift = self._shard_at(start)
        shard = self.shards[number]
        source, line = shard.locate(start + shift)
        name = display_name(self.manifest.shards[number].sources[source].name)
        texts = cut_out(shard.forms, start + shift, end + shift, width, self.vocabulary)
        return Context(*texts, name, line)

    def text(self, start: int, end: int) -> str:
        """The text between two nearby positions of one document."""
        number, shift = self._shard_at(start)
        return self.vocabulary.text(self.shards[number].forms[start + shift : end + shift])

    def surroundings(self, positions: np.ndarray, before: int, after: int) -> np.ndarray:
        """A row of forms for each of the ascending `positions`, from `-before` up to `after`."""
        parts = np.split(positions, positions.searchsorted(self.offsets[1:-1]))
        steps = np.arange(-before, after)
        return np.concatenate(
            [
                shard.forms.take(part[:, None] - offset + shard.start + steps, mode="clip")
                for part, shard, offset in zip(parts, self.shards, self.offsets, strict=False)
            ]
        )

    def _shard_at(self, position: int) -> tuple[int, int]:
        """A position's shard, and what to add to get the offset in that shard's arrays."""
        number = bisect.bisect_right(self.offsets, position) - 1
        return number, self.shards[number].start - self.offsets[number]

    def _starts(self, items: np.ndarray, limit: int | None) -> np.ndarray:
        found = zip(self._occurrences(items), self.shards, self.offsets, strict=False)
        starts = np.concatenate([own + (offset - shard.start) for own, shard, offset in found])
        return sample_evenly(starts, limit)

    def _occurrences(self, items: np.ndarray) -> list[np.ndarray]:
        return [occurrences(shard.arrays, items) for shard in self.shards]
