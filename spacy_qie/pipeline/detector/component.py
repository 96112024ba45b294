"""`qie_detector`: idioms, prefabs and names as a group of spans."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer, set_dropout_rate

from ...analysis import Expression
from ...detector.detector import Detector
from ...detector.evidence import Evidence
from ...detector.lookup import Lookup
from ...detector.records import Settings
from ...errors import InputError
from ...files.parts import Sources
from ...lexicon.entries import LABELS, NONE, Lexicon, read_entries
from ...tokenizer.tokenizer import Tokenizer
from ...workers import batched
from ..docs import guard_tokens, read_docs, split_tokens, write_expressions
from .extensions import register_extensions
from .model import network_of, set_network
from .training import UNKNOWN, Reference, count, gradient

register_extensions()


class Candidate(NamedTuple):
    """Four characters in no list, with the model's probability of each label and of NONE."""

    start_char: int
    end_char: int
    text: str
    probabilities: dict[str, float]

    @property
    def uncertainty(self) -> float:
        second, best = sorted(self.probabilities.values())[-2:]
        return 1 - (best - second)


class DetectorComponent(Detector, TrainablePipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        spans_key: str,
        settings: Settings,
        labels: Iterable[str],
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        Detector.__init__(self, settings, labels)
        TrainablePipe.__init__(self, nlp.vocab, model, name)
        self.scorer, self.spans_key, self._tokenizer = scorer, spans_key, nlp.tokenizer
        self._rehearsal_model: Model | None = None  # spaCy sets it when training resumes
        for label in LABELS:
            nlp.vocab.strings.add(label)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.predict([doc])[0])

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in batched(stream, most=batch_size):
            try:
                docs = list(map(self._annotate, docs, self.predict(docs)))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> list[list[Expression]]:
        batch = read_docs(docs := list(docs), self._tokenizer)
        guard_tokens(batch, docs, self.spans_key, isinstance(self._tokenizer, Tokenizer))
        found = self.find(batch)
        return [found.get(number, []) for number in range(len(batch.texts))]

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[list[Expression]]) -> None:
        for doc, matches in zip(docs, found, strict=True):
            self._annotate(doc, matches, in_place=True)

    def candidates(self, doc: Doc) -> list[Candidate]:
        """Every four characters in no list that the model judges, whatever the threshold."""
        batch = read_docs([doc])
        starts = self.unlisted(batch).tolist()
        texts = [batch.texts[0][start : start + 4] for start in starts]
        judged = zip(
            starts, texts, self.model.predict(self.data.features(texts)).tolist(), strict=True
        )
        return [
            Candidate(start, start + 4, text, dict(zip(LABELS, chances, strict=True)))
            for start, text, chances in judged
        ]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        lexicon: str | Path | None = None,
        evidence: str | Path | None = None,
    ) -> None:
        """Start an untrained model on the two outputs of `qie train lexicon`.

        Without them, the detector keeps what it has, or takes all from the installed zh_qie.
        """
        if (lexicon is None) != (evidence is None):
            raise InputError("Give the detector both a lexicon and its evidence, or neither.")
        if lexicon is None or evidence is None:
            self._follow_model()
            return
        entries = Lexicon.from_entries(read_entries(lexicon))
        self._set(
            Lookup(entries, Evidence.load(Path(evidence))), network_of(self.model.initialize())
        )

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Where a reference says nothing, a resumed model is held to its earlier opinion."""
        validate_examples(examples, "DetectorComponent.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        inputs, labels = self._training_rows(examples)
        if not len(labels):
            return losses
        set_dropout_rate(self.model, drop)
        guesses, backprop = self.model.begin_update(inputs)
        earlier = self._rehearsal_model.predict(inputs) if self._rehearsal_model else guesses
        errors = gradient(guesses, labels, earlier)
        backprop(errors / len(labels))
        losses[self.name] += float((errors**2).sum())
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)
        self._follow_model()

    @contextlib.contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        self._follow_model()
        try:
            with self.model.use_params(params):
                self._follow_model()
                yield
        finally:
            self._follow_model()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """The scorer's figures, and `qie_model_f`: the model's F without the lexicon."""
        examples = list(examples)
        scores = (
            self.scorer(examples, **{"spans_key": self.spans_key, **kwargs}) if self.scorer else {}
        )
        inputs, labels = self._training_rows(examples)
        counts: dict[str, PRFScore] = defaultdict(PRFScore)
        if (known := labels != UNKNOWN).any():
            for guess, truth in zip(
                self.model.predict(inputs[known]).argmax(1), labels[known], strict=True
            ):
                count(counts, LABELS[guess], LABELS[min(truth, NONE)])
        return {
            **scores,
            "qie_model_f": sum(counts.values(), PRFScore()).fscore if counts else None,
        }

    def _load(self, sources: Sources) -> None:
        super()._load(sources)
        set_network(self.model, self._network)

    def _follow_model(self) -> None:
        self._set(self.data, network_of(self.model))

    def _annotate(self, doc: Doc, matches: Sequence[Expression], in_place: bool = False) -> Doc:
        if matches:
            edges = [edge for match in matches for edge in (match.start, match.end)]
            doc = split_tokens(doc, edges, in_place)
        write_expressions(doc, self.spans_key, matches)
        return doc

    def _training_rows(self, examples: Iterable[Example]) -> tuple[np.ndarray, np.ndarray]:
        """The model's inputs and their labels: the candidates, and each span of four characters.

        Offsets are the text's, so a span is used wherever the predicted tokens fall.
        """
        texts, labels = [], []
        for example in examples:
            text, reference = (
                example.reference.text,
                Reference.of(example.reference, self.spans_key),
            )
            starts = set(self.unlisted(read_docs([example.predicted]), also_listed=True).tolist())
            starts.update(start for start, end in reference.labels if end - start == 4)
            starts -= {start for (start, _), label in reference.labels.items() if label == UNKNOWN}
            ordered = sorted(start for start in starts if start + 4 <= len(text))
            texts += [text[start : start + 4] for start in ordered]
            labels += [reference.label(start, start + 4) for start in ordered]
        return self.data.features(texts), np.array(labels, np.int64)
