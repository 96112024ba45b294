"""Ranking the multiword expressions of an index's n-gram table."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ..corpus.association import require_range
from ..corpus.index import CorpusIndex
from ..corpus.ngrams import NgramTable
from ..errors import InputError

Measure = Literal["cpr", "pmi", "logdice", "frequency"]
DEFAULT_MEASURE: Measure = "cpr"
NESTED_SHARE = 2 / 3  # of a fragment's occurrences lie in one longer n-gram
# What that share leaves of the branching entropy when two other neighbours split the rest.
NESTED_ENTROPY = 0.87


class Expression(NamedTuple):
    expression: str
    frequency: int
    cpr: float
    pmi: float
    logdice: float


class Candidates(NamedTuple):
    """Some rows of one level of the table, with their measures."""

    codes: np.ndarray
    frequency: np.ndarray
    cpr: np.ndarray
    pmi: np.ndarray
    logdice: np.ndarray


def extract_expressions(
    index: CorpusIndex,
    *,
    lengths: Iterable[int] | None = None,
    rank: Measure = DEFAULT_MEASURE,
    limit: int = 100,
    min_frequency: int = 3,
    min_cpr: float = 0.0,
    nested: bool = False,
) -> list[Expression]:
    """The best n-grams by one measure. `nested` keeps the fragments of longer ones."""
    table = index.ngrams
    levels = (
        measure(index, length, select(table, length, min_frequency, min_cpr, nested))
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
    longer, inside = table[length + 1], np.zeros(len(level), np.uint32)
    np.maximum.at(inside, longer.prefix, longer.frequency)
    np.maximum.at(inside, longer.suffix, longer.frequency)
    return inside >= NESTED_SHARE * level.frequency


def measure(index: CorpusIndex, length: int, rows: np.ndarray) -> Candidates:
    """PMI, in bits, compares an n-gram with its items taken as independent.

    logDice is 14 + log2 of the n-gram's frequency over the mean frequency of its items.
    """
    level = index.ngrams[length]
    codes, frequency = level.codes_of(rows), level.frequency[rows]
    parts, total = index.totals[codes], index.lexical_total
    pmi = np.log2(frequency / total) - np.log2(parts / total).sum(axis=1)
    return Candidates(
        codes,
        frequency,
        frequency / level.window_frequency[rows],
        pmi,
        14 + np.log2(frequency / parts.mean(1)),
    )


def ranked(
    index: CorpusIndex,
    levels: Iterable[Candidates],
    rank: Measure,
    limit: int,
    accept: Callable[[str], bool] | None = None,
) -> list[Expression]:
    """The best accepted ones of all levels, each spelt as the corpus mostly spells it."""
    if rank not in get_args(Measure):
        raise InputError(f"There is no measure {rank!r}: use {', '.join(get_args(Measure))}.")
    require_range("The limit", limit, 1, 10**9)
    merged = heapq.merge(*(_in_order(level, rank) for level in levels), key=itemgetter(0))
    spelt = (Expression(index.spelling(codes), *measures) for _, codes, measures in merged)
    return list(islice((e for e in spelt if not accept or accept(e.expression)), limit))


def _in_order(level: Candidates, rank: Measure) -> Iterator[tuple[Any, np.ndarray, list[Any]]]:
    """Of equals, the more frequent comes first."""
    keys = -level.frequency.astype(np.int64), -getattr(level, rank).astype(np.float64)
    for row in np.lexsort(keys):
        yield (keys[1][row], keys[0][row]), level.codes[row], [c[row].item() for c in level[1:]]
