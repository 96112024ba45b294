"""One file of an index: a stretch of the corpus, and where each item stands in it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ..files.conllu import Word
from ..kernels import allocating_kernel
from .mapped import Mapped, write_mapped
from .passages import Passage
from .vocabulary import BOUNDARY

# A document that goes on in the next shard is repeated this far on both sides of the cut,
# so that every chain and pattern lies whole in the shard where it starts.
OVERLAP = 1 << 14
LINE_FEED = 10
ShardArrays = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int, int]


class Shard:
    """`forms` and `items` begin and end with a boundary. The shard's own part is `start:stop`.

    `postings[bounds[k]:bounds[k + 1]]` are the ascending positions of the item `keys[k]`.
    """

    def __init__(self, path: Path) -> None:
        self.file = file = Mapped(path)
        self.forms, self.items = file["forms"], file["items"]
        self.keys, self.bounds, self.postings = file["keys"], file["bounds"], file["postings"]
        self.start: int = file.meta["start"]
        self.stop: int = file.meta["stop"]
        self.arrays = self.items, self.keys, self.bounds, self.postings, self.start, self.stop

    def __len__(self) -> int:
        return self.stop - self.start

    @property
    def codes(self) -> np.ndarray:
        """The items of the shard's own part."""
        return self.items[self.start : self.stop]

    @property
    def original(self) -> np.ndarray:
        """The forms of the shard's own part."""
        return self.forms[self.start : self.stop]

    def positions(self, item: int) -> np.ndarray:
        """The offsets of `item` in `codes`."""
        first, last = np.searchsorted(self.keys, np.array([item, item + 1], np.uint32))
        found = self.postings[self.bounds[first] : self.bounds[last]]
        return found[(found >= self.start) & (found < self.stop)] - self.start

    def frequencies(self) -> np.ndarray:
        """How often each of `keys` occurs in the shard's own part."""
        counts = np.diff(self.bounds).astype(np.int64)
        repeated = np.concatenate([self.items[: self.start], self.items[self.stop :]])
        np.subtract.at(counts, self.keys.searchsorted(repeated), 1)
        return counts

    def new_words(self) -> list[Word]:
        """The words that this shard adds to the vocabulary of the shards before it."""
        words = list(map(Word._make, json.loads(self.file["words"].tobytes())))
        types = [set(map(type, column)) for column in zip(*words, strict=True)]
        if words and types != [{str}, {bool}, {str}, {str}, {str}]:
            raise TypeError("These are not words.")
        return words

    def passages(self, source: int) -> Iterator[Passage]:
        """Those of one of the shard's files, as they were written."""
        file = self.file
        starts, lines = file["passage_starts"], file["passage_lines"]
        for k in range(*file["passage_sources"].searchsorted(np.array([0, 1], "u4") + source)):
            forms = self.forms[starts[k] : starts[k + 1] if k + 1 < len(starts) else self.stop]
            yield Passage(forms, int(lines[k]), bool(file["passage_multiline"][k]))

    def locate(self, position: int) -> tuple[int, int]:
        """Which of the shard's files holds a position, and on which line."""
        file = self.file
        passage = file["passage_starts"].searchsorted(position, "right") - 1
        line = file["passage_lines"][passage]
        if file["passage_multiline"][passage]:
            before = self.forms[file["passage_starts"][passage] : position]
            line += np.count_nonzero(before == LINE_FEED) + len(before) - np.count_nonzero(before)
        return int(file["passage_sources"][passage]), int(line)


def item_totals(shards: Iterable[Shard], alphabet: int) -> np.ndarray:
    totals = np.zeros(alphabet, np.int64)
    for shard in shards:
        totals[shard.keys] += shard.frequencies()
    return totals


def write_shard(
    path: Path,
    passages: Sequence[Passage],
    sources: Sequence[int],
    overlaps: tuple[np.ndarray, np.ndarray],
    item_table: np.ndarray,
    new_words: Sequence[Word],
) -> None:
    """Index `passages`, which come from the shard's files with the numbers `sources`."""
    before, after = overlaps
    edge = np.array([BOUNDARY], np.uint32)
    forms = np.concatenate([edge, before, *(passage.forms for passage in passages), after, edge])
    starts = np.cumsum([1 + len(before), *(len(passage.forms) for passage in passages)])
    items, keys, bounds, postings = _invert(forms, item_table)
    arrays = {
        "forms": forms,
        "items": items,
        "keys": keys,
        "bounds": bounds,
        "postings": postings,
        "passage_starts": starts[:-1],
        "passage_sources": np.array(sources, np.uint32),
        "passage_lines": np.array([passage.line for passage in passages], np.int64),
        "passage_multiline": np.array([passage.multiline for passage in passages], np.uint8),
        "words": np.frombuffer(json.dumps(new_words).encode(), np.uint8),
    }
    write_mapped(path, arrays, start=int(starts[0]), stop=int(starts[-1]))


def _invert(forms: np.ndarray, item_table: np.ndarray) -> tuple[np.ndarray, ...]:
    """The items of `forms`, and their positions grouped by a counting sort."""
    items, postings = np.empty_like(forms), np.empty_like(forms)
    cursors = np.zeros(len(item_table), np.uint32)
    _tally(forms, item_table, items, cursors)
    keys = np.flatnonzero(cursors).astype(np.uint32)
    bounds = np.append(0, np.cumsum(cursors[keys], dtype=np.int64)).astype(np.uint32)
    cursors[keys] = bounds[:-1]
    _scatter(items, cursors, postings)
    return items, keys, bounds, postings


@allocating_kernel
def _tally(forms: np.ndarray, table: np.ndarray, items: np.ndarray, counts: np.ndarray) -> None:
    for position, form in enumerate(forms):
        item = items[position] = table[form]
        counts[item] += 1


@allocating_kernel
def _scatter(items: np.ndarray, cursors: np.ndarray, postings: np.ndarray) -> None:
    for position, item in enumerate(items):
        postings[cursors[item]] = position
        cursors[item] += 1
