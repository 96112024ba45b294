"""Scores that need BERT at run time: of unlisted expressions, and of single occurrences."""

from collections.abc import Sequence

import numpy as np

from .compositeness import FORMAT, SenseVectors
from .compoundness import han_characters
from .encoder import Encoder
from .opacity import OpacityModel
from .scorer import Scorer
from .scores import DIGITS, MAX_LENGTH, ScoreReport, Scores, Variation
from .snippets import CONTEXTS, Snippet, corpus_snippets
from .table import Distribution

SENTENCE_REACH = 60  # characters on each side, so that any length of text fits the model


class ContextualScorer(Scorer):
    def __init__(
        self, base: Scorer, senses: SenseVectors, opacity: OpacityModel, encoder: Encoder
    ) -> None:
        super().__init__(base.table, base.characters, base.index)
        FORMAT.require(senses.vectors.shape[1] == encoder.width, "sizes differ")
        self.senses, self.opacity, self.encoder = senses, opacity, encoder
        # One occurrence lies further from the senses than a mean of several, so it is ranked
        # among single occurrences.
        self.single = Distribution(self.table.arrays["single"])

    def in_context(
        self, text: str, occurrences: Sequence[tuple[int, int, str]]
    ) -> list[float | None]:
        """The compositeness of each (start, end, standard form) of `text`, in its own sentence."""
        snippets = [
            Snippet.around(text, start, min(end, start + MAX_LENGTH), SENTENCE_REACH)
            for start, end, _ in occurrences
        ]
        forms = (form for _, _, form in occurrences)
        return list(map(self._compositeness, forms, self.encoder.vectors(snippets)))

    def evidence(self, text: str, variants: int) -> ScoreReport:
        ids = self.senses.ids[self.senses.choose(self.table.folding(text)) or []].tolist()
        senses = list(zip(han_characters(text), ids, strict=False))
        return super().evidence(text, variants)._replace(senses=senses)

    def _scores(self, text: str, variation: Variation | None) -> Scores:
        scores = super()._scores(text, variation)
        if len(text) > MAX_LENGTH or not han_characters(text):
            return scores
        if scores.compositeness is None:
            snippets = [] if self.index is None else corpus_snippets(self.index, text, CONTEXTS)
            (vector,) = self.encoder.means([snippets or [Snippet.alone(text)]])
            scores = scores.updated(compositeness=self._compositeness(text, vector))
        if scores.opacity is None:
            scores = scores.updated(opacity=self.opacity.opacities([text], self.encoder)[0])
        return scores

    def _compositeness(self, text: str, vector: np.ndarray) -> float | None:
        rows = self.senses.choose(self.table.folding(text))
        return (
            None if rows is None else round(float(self.senses.compositeness(rows, vector)), DIGITS)
        )
