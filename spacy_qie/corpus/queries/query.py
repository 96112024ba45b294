"""Answering a pattern: its counts, its score, the fillers of its slots, and concordance lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..association import GAP, MAX_WINDOW, WIDENING, WINDOW, Association, require_range
from ..concordance import Context, sample_evenly
from ..text import Corpus
from ..vocabulary import BOUNDARY, UNKNOWN, Vocabulary, Words
from .patterns import Element, Option, PatternError, parse
from .search import Constraint, Search, Steps, hash_stretches

UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB".split()  # noqa: SIM905
)


class Slot(NamedTuple):
    """A gap, wildcard, tag or choice, with its commonest fillers and their counts."""

    name: str
    fillers: list[tuple[str, int]]


@dataclass(frozen=True)
class QueryResult:
    """`score` and `strength` are None below three occurrences, and below two items besides `?`.

    `absent` lists the pattern's words that the corpus lacks, often because they are cut otherwise.
    """

    pattern: str
    frequency: int
    window_frequency: int
    score: float | None
    strength: str | None
    slots: list[Slot]
    lines: list[Context]
    absent: list[str]

    def to_dict(self) -> dict[str, Any]:
        slots = [{"slot": name, "fillers": fillers} for name, fillers in self.slots]
        return vars(self) | {"slots": slots, "lines": [line._asdict() for line in self.lines]}


class Query:
    """A pattern, resolved against the vocabulary of one index."""

    def __init__(self, corpus: Corpus, pattern: str, window: int = WINDOW, gap: int = GAP) -> None:
        require_range("The window", window, 1, MAX_WINDOW)
        self.corpus, self.pattern, self.window = corpus, pattern, window
        self.elements = parse(pattern, words=isinstance(corpus.vocabulary, Words), gap=gap)
        self.choices = [self._resolve(element) for element in self.elements]
        gaps = [element.gap or (0, 0) for element in self.elements[1:]]
        self.narrow: Steps = [(low + 1, high + 1) for low, high in gaps]
        self.wide: Steps = [(low + 1, WIDENING * high + 1) for low, high in gaps]
        if self.wide == self.narrow:
            self.wide = [(1, window)] * len(gaps)

    def association(self) -> Association:
        if len(literal := self._literal()) > 1:
            return self.corpus.association(literal, self.window)
        counts = [
            (search.count(self.narrow), search.count(self.wide)) for search, _ in self._searches()
        ]
        return Association(*map(sum, zip(*counts, strict=True)))

    def spans(self) -> np.ndarray:
        """The start and the end of each match, as positions in the corpus."""
        if len(literal := self._literal()):
            return self.corpus.starts(literal)[:, None] + [0, len(literal)]
        return np.concatenate([self._match(*found, {}) for found in self._searches()])

    def run(self, fillers: int = 5, lines: int = 10, width: int = 30) -> QueryResult:
        require_range("The number of fillers", fillers, 0, 10**9)
        require_range("The number of lines", lines, 0, 10**9)
        require_range("The width", width, 0, MAX_WINDOW)
        tallies = {slot: _Tally() for slot in self._slots()} if fillers else {}
        counts, spans = self._count_and_match(tallies)
        texts = [option.text for options in self.choices for option in options if option.text]
        shown = sample_evenly(spans, lines).tolist()
        is_scored, slots = sum(map(bool, self.choices)) > 1, tallies.items()
        return QueryResult(
            self.pattern,
            *counts,
            counts.score if is_scored else None,
            counts.strength if is_scored else None,
            [Slot(name, tally.commonest(fillers, self.corpus)) for (name, *_), tally in slots],
            [self.corpus.context(start, end, width) for start, end in shown],
            [text for text in texts if self.corpus.vocabulary.encode([text])[0] == UNKNOWN],
        )

    def _resolve(self, element: Element) -> list[Option]:
        """An element's options, with each text in capitals read as a tag if there is such a tag."""
        vocabulary, options = self.corpus.vocabulary, []
        for option in element.options:
            if isinstance(vocabulary, Words):
                if option.may_be_tag and option.text and _is_tag(vocabulary, option.text):
                    option = Option(tag=option.text)
                if option.tag and not vocabulary.tags():
                    problem = "This index has no tags. Build it with a tagger, or from CoNLL-U"
                    raise PatternError(self.pattern, element.offset, problem)
                if option.tag and not _is_tag(vocabulary, option.tag):
                    problem = f"Use a tag of this index ({' '.join(vocabulary.tags()[:40])})"
                    raise PatternError(self.pattern, element.offset, problem)
                if option.lemma and not vocabulary.has_lemmas():
                    problem = "This index has no lemmas. List the forms, as in take|took"
                    raise PatternError(self.pattern, element.offset, problem)
            options.append(option)
        return options

    def _literal(self) -> np.ndarray:
        """The pattern's items if it is a plain n-gram, and else nothing."""
        texts = [_fixed_text(options) for options in self.choices]
        is_plain = all(texts) and not any(element.gap for element in self.elements)
        return self.corpus.vocabulary.encode(texts if is_plain else [])

    def _searches(self) -> Iterator[tuple[Search, int]]:
        """The search of each shard, and what turns its positions into those of the corpus."""
        constraints = [_constraint(self.corpus.vocabulary, options) for options in self.choices]
        for shard, shift in zip(self.corpus.shards, self.corpus.shifts, strict=True):
            yield Search(shard, constraints), shift

    def _slots(self) -> Iterator[tuple[str, int, bool]]:
        """Each slot's name, its element, and whether it is the gap before that element."""
        for k, (element, options) in enumerate(zip(self.elements, self.choices, strict=True)):
            if element.gap:
                yield "…", k, True
            if not _fixed_text(options):
                yield element.source, k, False

    def _count_and_match(self, tallies: "Tallies") -> tuple[Association, np.ndarray]:
        if len(self._literal()):
            return self.association(), self.spans()
        parts, widely = [], 0
        for search, shift in self._searches():
            parts.append(self._match(search, shift, tallies))
            widely += search.count(self.wide)
        spans = np.concatenate(parts)
        return Association(len(spans), widely), spans

    def _match(self, search: Search, shift: int, tallies: "Tallies") -> np.ndarray:
        """The spans of one shard's matches, whose fillers go into `tallies`."""
        places = search.matches(self.narrow)
        for (_, k, is_gap), tally in tallies.items():
            starts, ends = (places[k - 1] + 1, places[k]) if is_gap else (places[k], places[k] + 1)
            hashes = hash_stretches(search.shard.items, starts, ends)
            tally.add(hashes, starts + shift, ends + shift)
        return np.stack([places[0], places[-1] + 1], axis=1) + shift


class _Tally:
    """Counts of stretches of the corpus by their hashes, with the first example of each."""

    def __init__(self) -> None:
        self.parts: list[tuple[np.ndarray, ...]] = []

    def add(self, hashes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
        distinct, first, counts = np.unique(hashes, return_index=True, return_counts=True)
        self.parts.append((distinct, starts[first], ends[first], counts))

    def commonest(self, limit: int, corpus: Corpus) -> list[tuple[str, int]]:
        hashes, starts, ends, counts = map(np.concatenate, zip(*self.parts, strict=True))
        _, first, kinds = np.unique(hashes, return_index=True, return_inverse=True)
        totals = np.bincount(kinds, counts).astype(np.int64)
        best = np.lexsort((starts[first], -totals))[:limit]
        return [(corpus.text(starts[first[k]], ends[first[k]]), int(totals[k])) for k in best]


Tallies = dict[tuple[str, int, bool], _Tally]  # by slot


def _is_tag(vocabulary: Words, name: str) -> bool:
    return name in UNIVERSAL_TAGS or bool(vocabulary.tagged(name).any())


def _fixed_text(options: list[Option]) -> str:
    return options[0].text or "" if len(options) == 1 and not options[0].tag else ""


def _constraint(vocabulary: Vocabulary, options: list[Option]) -> Constraint:
    table = vocabulary.item_table()
    forms = np.full(len(table), not options)
    for text, lemma, tag, _ in options:
        passing = table == vocabulary.encode([text])[0] if text else np.ones(len(table), np.bool_)
        if isinstance(vocabulary, Words):
            passing &= vocabulary.inflecting(lemma) if lemma else True
            passing &= vocabulary.tagged(tag) if tag else True
        forms |= passing
    forms[BOUNDARY] = False
    items = np.zeros(vocabulary.size, np.bool_)
    items[table[forms]] = True
    return Constraint(forms, items)
