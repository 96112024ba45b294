"""An index's multiword expressions, in a form that is small to store and quick to match."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus.association import Association
from ..corpus.index import CorpusIndex
from ..corpus.vocabulary import Vocabulary, Words, word_key
from ..files.storage import Format, pack_strings, unpack_strings
from ..text.folding import Folding, from_codes
from .multiword import chosen_lengths, select

FORMAT = Format("list of multiword expressions", 1, "give qie_multiword its index again")
_SCHEMA = {"keys": (np.uint8, 1), "counts": (np.uint32, 2), "folding": (np.uint32, 2)}


class Match(NamedTuple):
    """Tokens `start:end` of a text."""

    start: int
    end: int
    counts: Association


class MultiwordMatcher:
    """A key is an expression's folded items, joined by `separator`: a space, or nothing."""

    def __init__(self, keys: list[str], counts: np.ndarray, folding: Folding, separator: str):
        self.keys, self.counts, self.folding, self.separator = keys, counts, folding, separator
        # Each key's row, and -1 for what only begins a key.
        self._rows = {
            key[:end]: -1
            for key in keys
            for end in range(1, len(key))
            if key.startswith(separator, end)
        } | {key: row for row, key in enumerate(keys)}

    @classmethod
    def from_index(
        cls, index: CorpusIndex, min_cpr: float, min_frequency: int, limit: int
    ) -> "MultiwordMatcher":
        """The `limit` most frequent expressions that are fixed enough, without fragments."""
        table = index.ngrams
        found: list[tuple[int, int, str]] = []
        for length in chosen_lengths(index, None):
            level, rows = table[length], select(table, length, min_frequency, min_cpr)
            rows = rows[np.argsort(level.frequency[rows], kind="stable")[::-1][:limit]]
            counts = level.frequency[rows].tolist(), level.window_frequency[rows].tolist()
            found += zip(*counts, _keys(index.vocabulary, level.codes_of(rows)), strict=True)
        found = sorted(found, reverse=True)[:limit]
        pairs = np.array([row[:2] for row in found], np.uint32).reshape(-1, 2)
        return cls([row[2] for row in found], pairs, index.folding, " " * index.has_words)

    def key(self, token: str) -> str:
        return word_key(self.folding, token)

    def find(self, keys: Sequence[str], min_cpr: float, min_frequency: int) -> list[Match]:
        """Expressions over whole tokens. Of two that overlap, the longer or more fixed one wins."""
        matches = [
            match
            for match in self._all(keys)
            if match.counts.frequency >= min_frequency and (match.counts.score or 0) >= min_cpr
        ]
        matches.sort(key=lambda match: (match.start - match.end, -(match.counts.score or 0)))
        taken: set[int] = set()
        kept = []
        for match in matches:
            if taken.isdisjoint(covered := range(match.start, match.end)):
                taken.update(covered)
                kept.append(match)
        return sorted(kept)

    def _all(self, keys: Sequence[str]) -> Iterator[Match]:
        rows = self._rows
        for start, key in enumerate(keys):
            end = start + 1
            while (row := rows.get(key)) is not None:
                if row >= 0:
                    yield Match(start, end, Association(*self.counts[row].tolist()))
                if end == len(keys):
                    break
                key, end = key + self.separator + keys[end], end + 1

    def to_bytes(self) -> bytes:
        arrays = {"keys": pack_strings(self.keys), "counts": self.counts}
        return FORMAT.pack(
            arrays | {"folding": self.folding.pairs}, {"spaced": bool(self.separator)}
        )

    @classmethod
    def load(cls, source: bytes | Path) -> "MultiwordMatcher":
        arrays, meta = FORMAT.unpack(source, _SCHEMA)
        keys, counts = unpack_strings(arrays["keys"]), arrays["counts"]
        FORMAT.require(counts.shape == (len(keys), 2), "its counts do not fit")
        FORMAT.require(counts.all() and (counts[:, 0] <= counts[:, 1]).all(), "a count is wrong")
        return cls(keys, counts, Folding(arrays["folding"]), " " * bool(meta.get("spaced")))


def _keys(vocabulary: Vocabulary, codes: np.ndarray) -> list[str]:
    if isinstance(vocabulary, Words):
        return [" ".join(map(vocabulary.keys.__getitem__, row)) for row in codes.tolist()]
    text, length = from_codes(codes), codes.shape[1]
    return [text[start : start + length] for start in range(0, len(text), length)]
