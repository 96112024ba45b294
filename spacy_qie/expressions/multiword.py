"""Ranking the multiword expressions of an index's n-gram table."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ..corpus.association import pmi, require_range
from ..corpus.index import CorpusIndex
from ..corpus.ngrams import NgramTable
from ..errors import InputError

Measure = Literal["cpr", "pmi", "logdice", "frequency"]
FIRST_BATCH = 1024  # candidates that are sorted before any more are asked for
NESTED_SHARE = 2 / 3  # of a fragment's occurrences lie in one longer n-gram
# What that share leaves of the branching entropy when two other neighbours split the rest.
NESTED_ENTROPY = 0.87


class Multiword(NamedTuple):
    expression: str
    frequency: int
    cpr: float
    pmi: float
    logdice: float


@dataclass(frozen=True)
class Candidates:
    """Some rows of one level of the table. Each measure is computed only if it is asked for."""

    index: CorpusIndex
    length: int
    rows: np.ndarray

    @cached_property
    def codes(self) -> np.ndarray:
        return self.index.ngrams[self.length].codes_of(self.rows)

    @cached_property
    def frequency(self) -> np.ndarray:
        return self.index.ngrams[self.length].frequency[self.rows]

    @property
    def cpr(self) -> np.ndarray:
        return self.frequency / self.index.ngrams[self.length].window_frequency[self.rows]

    @property
    def pmi(self) -> np.ndarray:
        """In bits, against the n-gram's items taken as independent."""
        parts = self.index.totals[self.codes.T]
        return pmi(self.frequency, parts, self.index.lexical_total) / np.log(2)

    @property
    def logdice(self) -> np.ndarray:
        """14 + log2 of the n-gram's frequency over the mean frequency of its items."""
        return 14 + np.log2(self.frequency / self.index.totals[self.codes].mean(axis=1))


def extract_expressions(
    index: CorpusIndex,
    *,
    lengths: Iterable[int] | None = None,
    rank: Measure = "cpr",
    limit: int = 100,
    min_frequency: int = 3,
    min_cpr: float = 0.0,
    nested: bool = False,
) -> list[Multiword]:
    """The best `limit` multiword expressions of `index`, each with its frequency and measures.

    `rank` names the measure that orders them: cpr, pmi, logdice or frequency. `lengths` are the
    numbers of items to take, by default from two words or from four characters. An expression
    occurs at least `min_frequency` times and has a cpr of at least `min_cpr`. One that mostly
    stands inside a longer one is left out, unless `nested` is set.
    """
    table = index.ngrams
    levels = (
        Candidates(index, length, select(table, length, min_frequency, min_cpr, nested))
        for length in chosen_lengths(index, lengths)
    )
    return ranked(index, levels, rank, limit)


def chosen_lengths(index: CorpusIndex, lengths: Iterable[int] | None) -> list[int]:
    """By default from two words, or from four characters: fewer are mostly one word."""
    longest = index.ngrams.max_length
    chosen = sorted(set(lengths or range(2 if index.has_words else min(4, longest), longest + 1)))
    for length in chosen:
        require_range("For this index's table, the length", length, 2, longest)
    return chosen


def select(
    table: NgramTable, length: int, min_frequency: int, min_cpr: float, nested: bool = False
) -> np.ndarray:
    level = table[length]
    chosen = (level.frequency >= min_frequency) & (level.cpr >= min_cpr)
    return np.flatnonzero(chosen if nested else chosen & ~is_fragment(table, length))


def is_fragment(table: NgramTable, length: int) -> np.ndarray:
    """Which n-grams mostly stand inside one longer n-gram, as 民共和国 does."""
    level = table[length]
    if length == table.max_length:  # the table has no longer ones, so their entropy must tell
        return np.minimum(level.left_entropy, level.right_entropy) <= NESTED_ENTROPY
    return table.extension(length) >= NESTED_SHARE


def ranked(
    index: CorpusIndex,
    levels: Iterable[Candidates],
    rank: Measure,
    limit: int,
    accept: Callable[[str], bool] | None = None,
) -> list[Multiword]:
    """The best accepted ones of all levels, each spelt as the corpus mostly spells it."""
    if rank not in get_args(Measure):
        raise InputError(f"There is no measure {rank!r}: use {', '.join(get_args(Measure))}.")
    require_range("The limit", limit, 1, 10**9)
    merged = heapq.merge(*(_in_order(level, rank) for level in levels), key=itemgetter(0))
    spelt = (Multiword(index.spelling(codes), *measures) for _, codes, measures in merged)
    return list(islice((e for e in spelt if not accept or accept(e.expression)), limit))


def _in_order(level: Candidates, rank: Measure) -> Iterator[tuple[Any, np.ndarray, list[Any]]]:
    """Each candidate's sort key, items and measures. Of equals, the more frequent comes first."""
    # NumPy orders complex numbers by their real part, and then by the imaginary one.
    keys, rows = -(getattr(level, rank) + 1j * level.frequency), level.rows
    size = FIRST_BATCH
    while size := min(size, len(rows)):
        is_next = keys <= np.partition(keys, size - 1)[size - 1]
        order = np.argsort(keys[is_next], kind="stable")
        batch = replace(level, rows=rows[is_next][order])
        columns = [getattr(batch, name) for name in Multiword._fields[1:]]
        for k, key in enumerate(keys[is_next][order]):
            yield (key.real, key.imag), batch.codes[k], [column[k].item() for column in columns]
        keys, rows, size = keys[~is_next], rows[~is_next], 8 * size
