"""The most fixed constructions around a word.

Patterns grow outwards from the word, one word or tag at a time, for as long as the addition is
far likelier there than in the corpus at large. The survivors are scored like any query.
"""

import heapq
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..corpus.association import GAP, MAX_LENGTH, require_range
from ..corpus.concordance import sample_evenly
from ..corpus.index import CorpusIndex
from ..corpus.queries import Query, quote
from ..corpus.vocabulary import Words
from ..errors import InputError
from .multiword import NESTED_SHARE

SAMPLE = 20_000  # occurrences of the word
ADDITIONS = 4
BEAM = 150  # patterns that grow on in each round
MIN_LIKELIHOOD = 15.13  # G² at p = 0.0001
CONFIDENCE = 2.58  # standard deviations, for 99%
MIN_LIFT = 2.0
MIN_GAPPED_LIFT = 3.0  # a gap offers chance more places
WORD_WEIGHT, TAG_WEIGHT, GAP_WEIGHT = 4, 2, -1  # how much each says


class Construction(NamedTuple):
    pattern: str
    frequency: int
    cpr: float
    example: str


class _Layer(NamedTuple):
    """The words or the tags around each occurrence, as numbers. 0 is none that may be added."""

    values: np.ndarray
    shares: np.ndarray
    names: dict[int, str] | None


class _Pattern(NamedTuple):
    """A pattern, the occurrences that it fits, and the columns of its two ends in each."""

    parts: tuple[str, ...]
    rows: np.ndarray
    ends: np.ndarray
    filled: np.ndarray  # in which occurrences its gap holds something
    likelihood: float = 0.0
    weight: int = 0
    has_word: bool = False
    completes: bool = False  # without its last addition, it is only a fragment


def find_constructions(
    index: CorpusIndex,
    around: str,
    *,
    limit: int = 100,
    min_frequency: int = 5,
    min_cpr: float = 0.0,
    gap: int = GAP,
) -> list[Construction]:
    """`around` is a pattern without gaps, such as `take`, `[take]<VERB>` or `越`."""
    require_range("The limit", limit, 1, 10**9)
    centre = Query(index.corpus, around, gap=gap)
    if any(element.gap for element in centre.elements):
        raise InputError(f"Constructions grow around words without a gap, and {around} has one.")
    spans = sample_evenly(centre.spans(), SAMPLE)
    search = _BeamSearch(index, spans, len(centre.elements), gap, max(min_frequency, 3))
    grown = [pattern for pattern in search.run(around) if pattern.has_word]
    found = []
    for pattern in _unnested(grown, len(spans)):
        text = " ".join(pattern.parts)
        if not index.has_words and "|" not in around:
            text = "".join(" … " if part == "…" else part for part in pattern.parts)
        counts = Query(index.corpus, text, gap=gap).association()
        if counts.score is not None and counts.score >= min_cpr:
            middle = len(pattern.rows) // 2
            start, last = spans[pattern.rows[middle], 0] + pattern.ends[middle] - search.reach
            example = index.corpus.text(start, last + 1)
            found.append(Construction(text, counts.frequency, counts.score, example))
    return heapq.nlargest(limit, found, key=_least_cpr)


def _least_cpr(found: Construction) -> float:
    """The lower end of Wilson's interval: of so many patterns, some rare ones score 1 by luck."""
    doubt = CONFIDENCE**2 * found.cpr / found.frequency
    spread = math.sqrt(doubt * found.cpr * (1 - found.cpr) + doubt**2 / 4)
    return (found.cpr + doubt / 2 - spread) / (1 + doubt)


class _BeamSearch:
    def __init__(
        self, index: CorpusIndex, spans: np.ndarray, length: int, gap: int, minimum: int
    ) -> None:
        self.index, self.length, self.gap, self.minimum = index, length, gap, minimum
        self.reach = ADDITIONS + gap
        self.forms = index.corpus.surroundings(spans[:, 0], self.reach, self.reach + length)
        vocabulary = index.vocabulary
        items = vocabulary.item_table()[self.forms]
        self.layers = [_Layer(items * vocabulary.lexical()[items], index.totals / len(index), None)]
        if isinstance(vocabulary, Words) and vocabulary.tags():
            self.layers.append(self._tag_layer(vocabulary))
        # A gap stops at punctuation, beyond which a word is too often there by accident.
        self.open = self.layers[0].values > 0

    def _tag_layer(self, vocabulary: Words) -> _Layer:
        numbers, ids = vocabulary.values("pos" if any(vocabulary.values("pos")[0]) else "tag")
        ids = ids * vocabulary.lexical()[vocabulary.item_table()]
        sample = np.concatenate(
            [sample_evenly(shard.forms, 100_000) for shard in self.index.shards]
        )
        shares = (np.bincount(ids[sample], minlength=len(numbers)) + 1) / len(sample)
        return _Layer(ids[self.forms], shares, {n: f"<{name}>" for name, n in numbers.items()})

    def run(self, around: str) -> list[_Pattern]:
        ends = np.tile([self.reach, self.reach + self.length - 1], (len(self.forms), 1))
        beam = [_Pattern((around,), np.arange(len(ends)), ends, np.zeros(len(ends), np.bool_))]
        grown = []
        for _ in range(min(ADDITIONS, MAX_LENGTH - self.length)):
            longer = {new.parts: new for pattern in beam for new in self._additions(pattern)}
            ranking = sorted(longer.values(), key=lambda pattern: -pattern.likelihood)
            beam = ranking[:BEAM] + [pattern for pattern in ranking[BEAM:] if pattern.completes]
            grown += beam
        return grown

    def _additions(self, pattern: _Pattern) -> Iterator[_Pattern]:
        for side in (0, 1):
            for layer in self.layers:
                yield from self._attracted(pattern, side, layer, 1)
            if len(pattern.parts) == 1:
                yield from self._attracted(pattern, side, self.layers[0], self.gap + 1)

    def _attracted(
        self, pattern: _Pattern, side: int, layer: _Layer, places: int
    ) -> Iterator[_Pattern]:
        """The pattern with each value that is drawn to the `places` on one side of it."""
        columns = pattern.ends[:, [side]] + (2 * side - 1) * np.arange(1, places + 1)
        rows = pattern.rows[:, None]
        reachable = np.logical_and.accumulate(self.open[rows, columns], axis=1)
        values = layer.values[rows, columns] * reachable
        distinct = np.sort(values, axis=1)
        distinct[:, 1:] *= distinct[:, 1:] != distinct[:, :-1]
        kinds, observed = np.unique(distinct[distinct > 0], return_counts=True)
        chance = 1 - (1 - layer.shares[kinds]) ** max(reachable.sum() / max(len(rows), 1), 1)
        likelihood = _log_likelihood(observed, len(rows), chance)
        lift = MIN_LIFT if places == 1 else MIN_GAPPED_LIFT
        drawn = (observed >= self.minimum) & (observed >= lift * chance * len(rows))
        likelihood *= drawn
        for k in np.argsort(-likelihood, kind="stable")[:BEAM]:
            if likelihood[k] < MIN_LIKELIHOOD:
                break
            fits, nearest = (values == kinds[k]).any(axis=1), (values == kinds[k]).argmax(axis=1)
            ends = pattern.ends[fits]
            ends[:, side] = columns[fits, nearest[fits]]
            added = (self._name(layer, kinds[k], pattern.rows[fits], ends[:, side]),)
            gap, filled = ("…",) * (places > 1), pattern.filled[fits] | (nearest[fits] > 0)
            if "…" in pattern.parts + gap and 1 - filled.mean() >= NESTED_SHARE:
                continue
            yield _Pattern(
                pattern.parts + gap + added if side else added + gap + pattern.parts,
                pattern.rows[fits],
                ends,
                filled,
                pattern.likelihood + likelihood[k],
                pattern.weight
                + (TAG_WEIGHT if layer.names else WORD_WEIGHT)
                + GAP_WEIGHT * len(gap),
                pattern.has_word or not layer.names,
                not layer.names and observed[k] >= NESTED_SHARE * len(rows),
            )

    def _name(self, layer: _Layer, value: int, rows: np.ndarray, columns: np.ndarray) -> str:
        if layer.names:
            return layer.names[value]
        forms, counts = np.unique(self.forms[rows, columns], return_counts=True)
        return quote(self.index.vocabulary.text(forms[[counts.argmax()]]))


def _log_likelihood(observed: np.ndarray, trials: int, chance: np.ndarray) -> np.ndarray:
    """G² of a binomial count against its chance."""
    counts = np.stack([observed, trials - observed])
    expected = np.stack([chance, 1 - chance]) * trials
    return 2 * (counts * np.log(np.maximum(counts, 1) / np.maximum(expected, 1e-12))).sum(axis=0)


def _unnested(patterns: list[_Pattern], occurrences: int) -> list[_Pattern]:
    """Drop each pattern whose occurrences mostly belong to one that says more."""
    kept: list[_Pattern] = []
    members = np.zeros((len(patterns), occurrences), np.bool_)
    for pattern in sorted(patterns, key=lambda p: (-p.weight, -len(p.rows))):
        shared = members[: len(kept), pattern.rows].sum(axis=1)
        if not (shared >= NESTED_SHARE * len(pattern.rows)).any():
            members[len(kept), pattern.rows] = True
            kept.append(pattern)
    return kept
