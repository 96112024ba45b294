"""`qie_tagger` and `qie_ner`: word classes and names as components."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from spacy.attrs import ENT_IOB, POS
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.scorer import Scorer, get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example, validate_examples

from ..errors import InputError
from ..files.opener import log
from ..files.pipelines import component_folder
from ..files.tagged import Tagged
from ..tagger.classes import Tagger
from ..tagger.model import WordLabeller
from ..tagger.names import Recogniser, entities_of
from ..text.batch import KEPT_NAME, Batch
from ..tokenizer.tokenizer import Tokenizer
from ..workers import batched
from .docs import read_docs, token_edges
from .gold import read_all_gold, tagged
from .insides import BEGINS, INSIDE, PARTS_OF_SPEECH

if TYPE_CHECKING:
    from ..training.tagger import Learner


class _Component(WordLabeller, Pipe):
    """It trains itself, so an optimizer's settings mean nothing to it."""

    OF_NAMES: ClassVar[bool]

    def __init__(self, nlp: Language, name: str) -> None:
        WordLabeller.__init__(self)
        self.name, self.vocab, self._tokenizer = name, nlp.vocab, nlp.tokenizer
        self._learner: Learner | None = None

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in batched(stream, most=batch_size):
            try:
                self._annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
        base: str | None = None,
        gold: str | list[str] | None = None,
        word_lists: str | None = None,
        epochs: int = 4,
    ) -> None:
        """Start from the pipeline `base`, then learn from `gold`. Gold alone starts from nothing.

        With neither, it keeps what it has, or takes the model of the installed zh_qie.
        """
        if base:
            self.from_disk(component_folder(base, self.COMPONENT))
        if not gold:
            return
        from ..training.lists import read_word_lists
        from ..training.tagger import Learner

        sentences = [each for each in read_all_gold(gold) if self._teaches(each)]
        if not sentences:
            if base:
                log.warning("%s has nothing for %s to learn.", gold, self.COMPONENT)
                return
            raise InputError(f"{gold} has nothing for {self.COMPONENT} to learn: add its labels.")
        if base:
            learner = Learner(self.word_model, self.OF_NAMES)
        else:
            learner = Learner.untrained(self.OF_NAMES, sentences, read_word_lists(word_lists))
        tokenizer = self._tokenizer if isinstance(self._tokenizer, Tokenizer) else None
        learner.fit(sentences, tokenizer, epochs)
        self.word_model, self._learner = learner.model, None

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        """Learn from each example at once. A new word or label is added."""
        from ..training.tagger import Learner

        validate_examples(examples, f"{type(self).__name__}.update")
        self._learner = learner = self._learner or Learner(self.word_model, self.OF_NAMES)
        loss = learner.update(list(filter(self._teaches, map(tagged, examples))))
        self.word_model, losses = learner.model, {} if losses is None else losses
        losses[self.name] = losses.get(self.name, 0.0) + loss
        return losses

    def _load(self, sources: Any) -> None:
        super()._load(sources)
        self._learner = None

    def _teaches(self, sentence: Tagged) -> bool:
        return sentence.names is not None if self.OF_NAMES else any(sentence.classes or ())

    def _read(self, docs: Sequence[Doc]) -> Batch:
        if not (isinstance(self._tokenizer, Tokenizer) and self._tokenizer.has_tags):
            return read_docs(docs)
        self._tokenizer.write_tags(batch := read_docs(docs, self._tokenizer))
        return batch

    def _annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError


class TaggerComponent(Tagger, _Component):
    OF_NAMES = False

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return Scorer.score_token_attr(examples, "pos", **kwargs)

    def _annotate(self, docs: Sequence[Doc]) -> None:
        """A class that an earlier component set is kept."""
        self.tag(batch := self._read(docs))
        for doc, origin in zip(docs, batch.origins(), strict=False):
            ours = PARTS_OF_SPEECH[batch.sheet["word_class"][origin + token_edges(doc)[0]]]
            for token, earlier, pos in zip(doc, doc.to_array(POS), ours.tolist(), strict=True):
                token.pos = earlier or pos


class RecogniserComponent(Recogniser, _Component):
    OF_NAMES = True

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return get_ner_prf(examples)

    def _annotate(self, docs: Sequence[Doc]) -> None:
        """Entities that an earlier component set are kept, and so are blocked tokens."""
        batch = self._read(docs)
        for doc, origin in zip(docs, batch.origins(), strict=False):
            states = doc.to_array(ENT_IOB)
            for start, end in token_edges(doc).T[(states == BEGINS) | (states == INSIDE)].tolist():
                batch.sheet["name"][origin + start : origin + end] = KEPT_NAME
        found = entities_of(batch, self.mark(batch))
        for number, doc in enumerate(docs):
            spans = [
                doc.char_span(start, end, label) for _, start, end, label in found.get(number, ())
            ]
            unset = doc.to_array(ENT_IOB) == 0
            edges = np.flatnonzero(np.diff(unset, prepend=False, append=False)).reshape(-1, 2)
            doc.set_ents([], outside=[doc[a:b] for a, b in edges.tolist()], default="unmodified")
            doc.set_ents(list(filter(None, spans)), default="unmodified")
