"""`qie_idiomaticity`: the scores of each span that the detector found."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..files.opener import StrPath
from ..files.parts import Sources, StoredAsFiles
from ..files.pipelines import DEFAULT_PIPELINE, SCORER, component_folder
from ..idiomaticity.scorer import Scorer
from ..idiomaticity.scores import SCORES, ScoreReport, Scores
from .docs import set_values, standard_form

if TYPE_CHECKING:
    from ..corpus.index import CorpusIndex

_EXTENSIONS = (*SCORES, "percentiles")
for _name in _EXTENSIONS:
    if not Span.has_extension(_name):
        Span.set_extension(_name, default=None)


class IdiomaticityScorer(StoredAsFiles):
    FILES: tuple[str, ...] = Scorer.FILES

    def __init__(self, spans_key: str = "qie", index: StrPath | None = None) -> None:
        self.spans_key = spans_key
        self._scorer: Scorer | None = None
        self.use_index(index)

    @property
    def scorer(self) -> Scorer:
        """Until it is initialised or loaded, the component takes the installed zh_qie's data."""
        if self._scorer is None:
            self._load_default()
        return cast(Scorer, self._scorer)

    def _load_default(self) -> None:
        self.from_disk(component_folder(DEFAULT_PIPELINE, SCORER))

    def __call__(self, doc: Doc) -> Doc:
        for span in doc.spans.get(self.spans_key, ()):
            scores, percentiles = self.scorer.rate(standard_form(span))
            set_values(span, _EXTENSIONS, (*scores, percentiles.copy()))
        return doc

    def scores(self, text: str) -> Scores:
        """The scores of an expression in either script."""
        return self.scorer.rate(text)[0]

    def evidence(self, text: str, variants: int = 10) -> ScoreReport:
        """The scores with their percentiles, counts, commonest variants, pairs and senses."""
        return self.scorer.evidence(text, variants)

    def percentile(self, name: str, value: float | None) -> float | None:
        """Where a value of the named score stands among the lexicon's idioms, from 0 to 100."""
        return self.scorer.distribution(name).percentile(value)

    def distribution(self, name: str) -> np.ndarray:
        """The sorted values of the named score over the lexicon's idioms."""
        return self.scorer.distribution(name).sorted()

    def use_index(self, index: "CorpusIndex | StrPath | None") -> None:
        """Take variation and cpr from this corpus. None goes back to the stored scores."""
        if index is not None:
            from ..idiomaticity.counts import open_index

            index = open_index(index)
        self._index = index
        self._scorer = self._scorer and self._scorer.with_index(index)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Any]] | None = None,
        *,
        nlp: Language | None = None,
        path: str | Path | None = None,
    ) -> None:
        """`path` is the output of `qie train scores`."""
        if path is not None:
            self.from_disk(path)

    def _files(self) -> dict[str, bytes]:
        return {
            "scores.npz": self.scorer.table.to_bytes(),
            "characters.npz": self.scorer.characters.to_bytes(),
        }

    def _load(self, sources: Sources) -> None:
        self._scorer = self._read(sources)

    def _read(self, sources: Sources) -> Scorer:
        return Scorer.load(sources).with_index(self._index)
