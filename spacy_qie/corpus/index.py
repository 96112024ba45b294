"""A corpus index, and the questions that it answers about n-grams."""

import functools
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from ..errors import InputError, MissingError
from ..files.opener import StrPath, display_name
from .association import GAP, MAX_LENGTH, WINDOW, Association
from .chains import occurrences
from .concordance import Context
from .manifest import MANIFEST, Manifest
from .ngrams import NgramTable
from .queries import Query, QueryResult
from .shard import Shard, item_totals
from .sources import by_digest
from .text import Corpus
from .verification import verify
from .vocabulary import Words

Ngram = str | Sequence[str]
SPELLING_SAMPLE = 15
_PASSAGE = 2_000


class CorpusIndex:
    """The memory-mapped index of a corpus of characters or words.

    Make one with `build_index`, or open one with `from_disk`. An n-gram is a string, in either
    script unless the index was built with `fold=False`. In an index of words it is words with
    spaces between, or a list of them. An item is one character, or one word.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.folding = manifest.folding
        self.vocabulary = manifest.vocabulary(folder)
        verify(folder, manifest, self.vocabulary)
        self.shards = [Shard(folder / entry.file) for entry in manifest.shards]
        table = NgramTable(folder, manifest.table) if manifest.table else None
        files = by_digest(manifest.sources)
        names = [[display_name(files[d].name) for d in entry.digests] for entry in manifest.shards]
        self.corpus = Corpus(self.shards, names, self.vocabulary, table)

    @classmethod
    def from_disk(cls, path: StrPath) -> "CorpusIndex":
        """Open the index in the folder `path`. A damaged one raises a `StorageError`."""
        return cls(Path(path).absolute(), Manifest.read(Path(path) / MANIFEST))

    def __reduce__(self) -> tuple[object, tuple[Path]]:
        return CorpusIndex.from_disk, (self.folder,)

    def __len__(self) -> int:
        """The number of positions, including those between documents."""
        return self.corpus.ends[-1]

    @property
    def has_words(self) -> bool:
        """Whether the items are words rather than characters."""
        return isinstance(self.vocabulary, Words)

    @property
    def ngrams(self) -> NgramTable:
        """The table of frequent n-grams: `ngrams[n]` has the arrays for those of `n` items."""
        if self.corpus.table is None:
            raise MissingError(
                f"The index in {self.folder} has no n-gram table: "
                "build it again without `table=False`."
            )
        return self.corpus.table

    @functools.cached_property
    def totals(self) -> np.ndarray:
        """The frequency of each item, by the number that `encode` gives it."""
        return item_totals(self.shards, self.vocabulary.size)

    @functools.cached_property
    def lexical_total(self) -> int:
        """The number of Han characters, or of words with a letter."""
        return int(self.totals[self.vocabulary.lexical()].sum())

    def paths(self) -> list[StrPath]:
        """The index's own files and those of its corpus, none of which an output may replace."""
        own = (self.folder / name for name in [MANIFEST, *self.manifest.files])
        return [*own, *(source.path for source in self.manifest.sources if source.path)]

    def sample(self, size: int) -> tuple[str, float]:
        """Evenly spaced passages of about `size` items in all, and their share of the corpus."""
        step = max(_PASSAGE, _PASSAGE * len(self) // size)
        passages = [
            shard.forms[start : min(start + _PASSAGE, shard.stop)]
            for shard in self.shards
            for start in range(shard.start, shard.stop, step)
        ]
        return "".join(map(self.vocabulary.text, passages)), _PASSAGE / step

    def summary(self) -> str:
        """One line that says how many items the index holds, and from how many files."""
        units, files = self.totals[1:].sum(), len(self.manifest.digests)
        return f"{units:,} {self.manifest.settings['unit']} from {files:,} file{'s' * (files > 1)}"

    def encode(self, ngram: Ngram) -> np.ndarray:
        """The numbers that stand for the items of `ngram`."""
        units = ngram.split() if self.has_words and isinstance(ngram, str) else ngram
        if not len(items := self.vocabulary.encode(units)):
            raise InputError("The query is empty: give some characters or words.")
        return items

    def frequency(self, ngram: Ngram) -> int:
        """How often `ngram` occurs. Occurrences may overlap."""
        items = self.encode(ngram)
        return sum(len(occurrences(shard.arrays, items)) for shard in self.shards)

    def frequencies(self, ngrams: Iterable[Ngram]) -> np.ndarray:
        """How often each of `ngrams` occurs."""
        return np.array([self.frequency(ngram) for ngram in ngrams], np.int64)

    def cpr(self, ngram: Ngram, window: int = WINDOW) -> Association:
        """The frequency, window frequency, cpr `score` and `strength` of `ngram`, of 2 to 12 items.

        The window frequency counts its items in order, each at most `window` positions further on.
        """
        items = self.encode(ngram)
        if not 2 <= len(items) <= MAX_LENGTH:
            raise InputError(f"cpr needs 2 to {MAX_LENGTH} items, and {ngram!r} has {len(items)}.")
        return self.corpus.association(items, window)

    def positions(self, ngram: Ngram, limit: int | None = None) -> np.ndarray:
        """Where `ngram` starts, in order. With a `limit`, an even sample of at most so many."""
        return self.corpus.starts(self.encode(ngram), limit)

    def contexts(self, ngram: Ngram, limit: int | None = 20, width: int = 30) -> list[Context]:
        """An even sample of `limit` concordance lines for `ngram`, or all if that is None.

        Each has up to `width` items on each side, and the name and line of its file.
        """
        items = self.encode(ngram)
        starts = self.corpus.starts(items, limit).tolist()
        return [self.corpus.context(start, start + len(items), width) for start in starts]

    def spelling(self, items: np.ndarray) -> str:
        """How the corpus mostly writes `items`, the numbers from `encode` or from `ngrams`."""
        if not (starts := self.corpus.starts(items, SPELLING_SAMPLE).tolist()):
            raise InputError(f"The corpus in {self.folder} does not hold this n-gram.")
        return statistics.mode(self.corpus.text(start, start + len(items)) for start in starts)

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
        """Count and score `pattern`, an n-gram or a construction such as `越 … 越`.

        `window` is as in `cpr`, and `gap` is the most items in a gap that gives no number. The
        result has the commonest `fillers` of each slot, and so many concordance `lines`, with up
        to `width` items on each side.
        """
        return Query(self.corpus, pattern, window, gap).run(fillers, lines, width)
