"""`qie_detector`: idioms, prefabs and names as a group of spans."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ...detector.evidence import Evidence
from ...detector.finder import Finder, Found, Search
from ...detector.keys import NO_ROW
from ...errors import InputError
from ...files.parts import Sources, StoredAsFiles
from ...files.pipelines import DEFAULT_PIPELINE, component_folder
from ...lexicon.changes import read_changes
from ...lexicon.entries import LABELS, NONE, Entry, Lexicon, check_expression, read_entries
from ...lexicon.spellings import Script
from ...text.folding import Folding
from ..texts import text_of
from .extensions import register_extensions
from .model import load_weights, pack_weights, weights_of
from .tokens import locked_offsets, split_tokens, token_array
from .training import UNKNOWN, count, gradient, training_rows

register_extensions()


class Settings(NamedTuple):
    spans_key: str
    threshold: float
    labels: tuple[str, ...]
    misspellings: bool
    unseen: bool
    idiom_threshold: float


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


class Detector(StoredAsFiles, TrainablePipe):
    FILES = ("lexicon.npz", "evidence.npz", "model.npz")

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        settings: Settings,
        *,
        scorer: Callable[..., dict[str, Any]] | None = None,
        tokenizer: Any = None,
    ) -> None:
        """No token is split where a rule of `tokenizer` joined it."""
        for threshold in (settings.threshold, settings.idiom_threshold):
            if not 0 <= threshold <= 1:
                raise InputError(f"A threshold lies between 0 and 1, unlike {threshold}.")
        if unknown := sorted(set(settings.labels) - set(LABELS[:NONE])):
            raise InputError(f"There is no label {unknown[0]!r}: use {', '.join(LABELS[:NONE])}.")
        super().__init__(vocab, model, name)
        self.scorer, self._settings, self._tokenizer = scorer, settings, tokenizer
        self._finder: Finder | None = None
        self._search: Search | None = None
        self._rehearsal_model: Model | None = None  # spaCy sets it when training resumes
        for label in LABELS:
            vocab.strings.add(label)

    @property
    def labels(self) -> tuple[str, ...]:
        return self._settings.labels

    @property
    def threshold(self) -> float:
        return self._settings.threshold

    @property
    def spans_key(self) -> str:
        return self._settings.spans_key

    @property
    def finder(self) -> Finder:
        """Until it is trained or loaded, the detector takes the data of the installed zh_qie."""
        if self._finder is None:
            self.from_disk(component_folder(DEFAULT_PIPELINE, "qie_detector"))
        return self._finder  # type: ignore[return-value]

    @property
    def folding(self) -> Folding:
        return self.finder.evidence.alphabet.folding

    def __call__(self, doc: Doc) -> Doc:
        text = text_of(doc)
        found = self._find(doc, text)
        if found:
            return self._annotate(doc, text, found)
        _set_spans(doc, self._settings.spans_key, ())
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for doc in stream:
            try:
                yield self(doc)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        return [self._find(doc, text_of(doc)) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[list[Found]]) -> None:
        for doc, spans in zip(docs, found, strict=True):
            self._annotate(doc, text_of(doc), spans, in_place=True)

    def candidates(self, doc: Doc) -> list[Candidate]:
        """Every four characters in no list that the model judges, whatever the threshold."""
        text = text_of(doc)
        starts = self.finder.candidates(text, token_array(doc))
        inputs, rows = self.finder.describe(text, starts)
        if not len(starts):
            return []
        judged = zip(starts.tolist(), rows, self.model.predict(inputs).tolist(), strict=True)
        return [
            Candidate(
                start, start + 4, text[start : start + 4], dict(zip(LABELS, chances, strict=True))
            )
            for start, row, chances in judged
            if row == NO_ROW
        ]

    def entries(self) -> Iterator[Entry]:
        """The lexicon, the most frequent first and the user's new expressions last."""
        return iter(self.finder.lexicon)

    def lookup(self, text: str) -> Entry | None:
        """The entry of any listed spelling, in either script."""
        row = self.finder.row(text)
        entry = None if row == NO_ROW else self.finder.lexicon.entry(row)
        return entry if entry and entry.label != "NONE" else None

    def add(self, expressions: Mapping[str, str]) -> None:
        """Find each expression under its label from now on, in either script. NONE removes it."""
        if not isinstance(expressions, Mapping):
            raise InputError('Give each expression its label, as in {"脑洞大开": "IDIOM"}.')
        changes = [check_expression(text, label) for text, label in expressions.items()]
        self._set_finder(self.finder.edited(changes))

    def remove(self, expressions: Iterable[str]) -> None:
        """Never find these again. A standard form takes its other spellings with it."""
        if isinstance(expressions, str):
            raise InputError(f"Give a list, such as [{expressions[:20]!r}], and not one string.")
        self.add(dict.fromkeys(expressions, "NONE"))

    def add_file(
        self, path: str | Path, *, label: str = "IDIOM", encoding: str | None = None
    ) -> None:
        """Add the rows of a word list, table or JSONL file. `label` is for rows that have none."""
        self.add(read_changes(path, label, encoding))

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
            self._set_finder(self.finder)
            return
        entries = Lexicon.from_entries(read_entries(lexicon))
        self._set_finder(Finder(entries, Evidence.load(Path(evidence))))
        self.model.initialize()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Where a reference says nothing, a resumed model is held to its earlier opinion."""
        validate_examples(examples, "Detector.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        inputs, labels = training_rows(self.finder, examples, self.spans_key)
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
        self._search = None

    @contextlib.contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        self._search = None
        try:
            with self.model.use_params(params):
                yield
        finally:
            self._search = None

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """The scorer's figures, and `qie_model_f`: the model's F without the lexicon."""
        examples = list(examples)
        scores = (
            self.scorer(examples, **{"spans_key": self.spans_key, **kwargs}) if self.scorer else {}
        )
        inputs, labels = training_rows(self.finder, examples, self.spans_key)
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

    def _files(self) -> dict[str, bytes]:
        files = (
            self.finder.lexicon.to_bytes(),
            self.finder.evidence.to_bytes(),
            pack_weights(self.model),
        )
        return dict(zip(self.FILES, files, strict=True))

    def _load(self, sources: Sources) -> None:
        lexicon, evidence, model = (sources[name] for name in self.FILES)
        finder = Finder(Lexicon.load(lexicon), Evidence.load(evidence))
        load_weights(self.model, model)
        self._set_finder(finder)

    def _set_finder(self, finder: Finder) -> None:
        self._finder, self._search = finder, None

    def _prepare(self) -> Search:
        finder = self.finder  # this may load the model too
        self._search = finder.search(weights_of(self.model), *self._settings[1:])
        return self._search

    def _find(self, doc: Doc, text: str) -> list[Found]:
        search, tokens = self._search or self._prepare(), token_array(doc)
        found = search(text, tokens)
        if found and _inner_offsets(found):
            locked = locked_offsets(doc, text, self.spans_key, self._tokenizer)
            found = search(text, tokens, locked)
        return found

    def _annotate(self, doc: Doc, text: str, found: list[Found], in_place: bool = False) -> Doc:
        spans: list[Any]
        if offsets := _inner_offsets(found):
            doc = split_tokens(doc, text, offsets, in_place)
            spans = [
                doc.char_span(start, end, LABELS[label]) for start, end, _, _, label, *_ in found
            ]
        else:
            spans = [
                Span(doc, first, last, LABELS[label]) for _, _, first, last, label, *_ in found
            ]
        # These are the keys of spaCy's extensions: going through `span._` takes ten times as long.
        data: dict[Any, Any] = doc.user_data
        standard_form, script = self.finder.standard_form, Script(text)
        for start, end, _, _, _, match, row, confidence, _ in found:
            form = standard_form(text[start:end], row, match, script)
            data["._.", "canonical", start, end], data["._.", "match", start, end] = form
            data["._.", "confidence", start, end] = confidence
        _set_spans(doc, self._settings.spans_key, spans)
        return doc


def _set_spans(doc: Doc, key: str, spans: Iterable[Span]) -> None:
    doc.spans.data[key] = SpanGroup(doc, name=key, spans=spans)


def _inner_offsets(found: list[Found]) -> list[int]:
    """The edges of spans that lie inside tokens."""
    return [int(span[edge]) for span in found for edge in (0, 1) if span[2 + edge] < 0]
