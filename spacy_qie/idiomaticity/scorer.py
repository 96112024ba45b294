"""Scores for any expression: from the lexicon's table, the character vectors and a user's index."""

import copy
import itertools
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files.opener import StrPath
from ..files.parts import Sources
from ..text.scripts import lean, to_traditional
from .compoundness import CharacterVectors, han_characters
from .scores import SCORES, ScoreReport, Scores, Variation
from .table import Distribution, ScoreTable

if TYPE_CHECKING:
    from ..corpus.index import CorpusIndex

CACHE_SIZE = 8192  # a month of news has about 4,000 distinct expressions
_Rating = tuple[Scores, dict[str, float]]


class Scorer:
    FILES = "scores.npz", "characters.npz"

    def __init__(
        self, table: ScoreTable, characters: CharacterVectors, index: "CorpusIndex | None" = None
    ) -> None:
        self.table, self.characters, self.index = table, characters, index
        self._ratings: dict[str, _Rating] = {}

    @classmethod
    def load(cls, sources: Sources) -> "Scorer":
        table, characters = map(sources.__getitem__, Scorer.FILES)
        return Scorer(ScoreTable.load(table), CharacterVectors.load(characters))

    def with_index(self, index: "CorpusIndex | StrPath | None") -> "Scorer":
        """A copy, so that other threads never see ratings of two corpora mixed."""
        if index is not None:
            from .counts import open_index

            index = open_index(index)
        scorer = copy.copy(self)
        scorer.index, scorer._ratings = index, {}
        return scorer

    def rate(self, text: str) -> _Rating:
        """The scores and their percentiles. The result is shared: copy it to change it."""
        if (rating := self._ratings.get(text)) is None:
            if len(self._ratings) >= CACHE_SIZE:
                self._ratings.clear()
            scores = self._scores(text, self._count(text))
            rating = self._ratings[text] = scores, self._percentiles(scores)
        return rating

    def distribution(self, name: str) -> Distribution:
        if name not in SCORES:
            raise InputError(f"There is no score {name!r}: choose from {', '.join(SCORES)}.")
        return self.table.distributions[name]

    def _percentiles(self, scores: Scores) -> dict[str, float]:
        return {
            name: percentile
            for (name, among), value in zip(self.table.distributions.items(), scores, strict=True)
            if (percentile := among.percentile(value)) is not None
        }

    def evidence(self, text: str, variants: int) -> ScoreReport:
        folded = self.table.folding(text)
        row = self.table.find(folded)
        variation = self._count(text, variants)
        scores = self._scores(text, variation)
        if self.index is None and row is not None:
            variation = self.table.variation(row)
            in_script = to_traditional if lean(text) > 0 else str
            listed = [(in_script(form), count) for form, count in variation.variants[:variants]]
            variation = variation._replace(variants=listed)
        characters = han_characters(text)
        terms = self.characters.terms(folded) or []
        pairs = zip(map("".join, itertools.pairwise(characters)), terms, strict=False)
        senses = zip(characters, [] if row is None else self.table.senses(row), strict=False)
        percentiles = self._percentiles(scores)
        return ScoreReport(text, scores, percentiles, variation, list(pairs), list(senses))

    def _scores(self, text: str, variation: Variation | None) -> Scores:
        """`variation` is as counted in the index, if there is one."""
        folded = self.table.folding(text)
        if (row := self.table.find(folded)) is not None:
            scores = self.table.scores(row)
        else:
            scores = Scores().updated(compoundness=self.characters.compoundness(folded))
        if self.index is None:
            return scores
        from .counts import cpr

        return scores.updated(variation=variation and variation.score, cpr=cpr(self.index, text))

    def _count(self, text: str, variants: int = 0) -> Variation | None:
        if self.index is None:
            return None
        from .variation import count_variation

        return count_variation(self.index, [text], variants=variants)[0]
