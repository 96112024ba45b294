"""The one analysis: a batch of texts becomes arrays, of which strings or Docs are made last."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from .analysis import Analysis, Expression
from .detector.detector import Detector
from .detector.records import Settings
from .errors import InputError
from .files.pipelines import (
    COMPONENTS,
    DEFAULT_PIPELINE,
    DETECTOR,
    RECOGNISER,
    SCORER,
    SENTENCIZER,
    TAGGER,
    read_layout,
)
from .idiomaticity.scorer import Scorer
from .tagger.classes import Tagger
from .tagger.names import Recogniser, entities_of
from .text.batch import Batch
from .text.labels import CLASSES
from .text.tokens import tokens_of, words_of
from .tokenizer.sentences import mark_sentences
from .tokenizer.tokenizer import Tokenizer
from .workers import default_threads, in_threads

if TYPE_CHECKING:
    from .expressions.new_words import NewWord

T = TypeVar("T")
_CLASSES = np.array(["SPACE", *CLASSES], object)  # by `word_class`


@dataclass(eq=False, repr=False)
class Analyzer:
    """A pipeline without spaCy, as `load` returns it. Threads can share it, and it pickles.

    `tokenizer` and `detector` have the methods of spaCy's `nlp.tokenizer` and `qie_detector` that
    need no `Doc`, such as `tokenizer.add_words_from` and `detector.add`.
    """

    tokenizer: Tokenizer
    detector: Detector | None = None
    scorer: Scorer | None = None
    marks_sentences: bool = False
    tagger: Tagger | None = None
    recogniser: Recogniser | None = None

    def cut(self, text: str, *, search: bool = False) -> list[str]:
        """The words and whitespace of `text`, which join to it again.

        `search` puts the known words inside each word before it, for a search index.
        """
        return self.tokenizer.cut(text, search=search)

    def cut_batch(
        self, texts: Iterable[str], *, search: bool = False, threads: int | None = None
    ) -> Iterator[list[str]]:
        """What `cut` gives for each text, in order, as an iterator that reads little ahead.

        By default there are as many `threads` as cores, up to 8. The caller's is one of them.
        A bad text raises an error with its index, after the results before it.
        """
        words = self.tokenizer.search_words if search else words_of
        return self._stream(words, texts, threads)

    def analyze(self, text: str) -> Analysis:
        """The words, names, expressions and sentences of `text`, as `spacy.load` gives them."""
        return self.analyses((text,))[0]

    def analyze_batch(
        self, texts: Iterable[str], *, threads: int | None = None
    ) -> Iterator[Analysis]:
        """What `analyze` gives for each text. It streams and uses `threads` as `cut_batch` does."""
        return self._stream(self._analyze, texts, threads)

    def add_words(
        self,
        words: Iterable[str],
        *,
        hint: bool = False,
        count: int | None = None,
        tag: str | None = None,
    ) -> None:
        """Make each word one token from now on, in either script and any case.

        A `hint`, or a word with a `count` as in jieba, holds only where it fits its neighbours.
        A count of 0 says that these are not words. `tag` is their class, such as NOUN or jieba's
        n, or an entity label, such as PERSON, jieba's nr, or one of your own in capitals.
        """
        self.tokenizer.add_words(words, hint=hint, count=count, tag=tag)

    def learn_words(self, texts: Iterable[str]) -> list["NewWord"]:
        """Find the names and terms of these raw texts, add them with their tags, and return them.

        The most important come first. A word needs three occurrences, so give whole works.
        """
        from .expressions.new_words import learn_words

        return learn_words(texts, self.tokenizer, self.tagger, self.recogniser)

    def analyses(self, texts: Sequence[str]) -> list[Analysis]:
        return list(self._analyze(self.tokenizer.tokenize(texts)))

    def annotate(self, batch: Batch) -> tuple[dict[int, list[Expression]], np.ndarray | None]:
        # All that follows the tokenizer, for every interface.
        if self.tagger or self.recogniser:
            self.tokenizer.write_tags(batch)
        if self.tagger:
            self.tagger.tag(batch)
        elif self.recogniser:
            batch.sheet["word_class"] = 1  # any class keeps the detector from splitting a name
        names = self.recogniser.mark(batch) if self.recogniser else None
        found = self.detector.find(batch) if self.detector else {}
        if self.marks_sentences:
            mark_sentences(batch)
        if scorer := self.scorer:
            found = {text: [_scored(each, scorer) for each in own] for text, own in found.items()}
        return found, names

    def _analyze(self, batch: Batch) -> Iterator[Analysis]:
        return _analyses(batch, *self.annotate(batch), *tokens_of(batch))

    def _stream(
        self, finish: Callable[[Batch], Iterable[T]], texts: Iterable[str], threads: int | None
    ) -> Iterator[T]:
        """The caller's thread reads texts and makes objects, while the others run kernels."""
        if isinstance(texts, str):
            raise InputError(f"Give a list of texts, such as [{texts[:20]!r}], and not one string.")
        if threads is not None and not (isinstance(threads, int | np.integer) and threads > 0):
            raise InputError(f"`threads=` is a whole number of 1 or more, unlike {threads!r}.")
        tokenizer, helpers = self.tokenizer, (threads or default_threads()) - 1
        batches = tokenizer.read_batches(texts)
        results = in_threads(lambda batch: finish(tokenizer.settle(batch)), batches, helpers)
        return chain.from_iterable(results)


def load(pipeline: str | Path = DEFAULT_PIPELINE, *, exclude: Iterable[str] = ()) -> Analyzer:
    """Load an installed pipeline or a pipeline's folder, without importing spaCy.

    `exclude` names components to leave out. One that only spaCy can run has to be among them.
    """
    layout = read_layout(pipeline, [exclude] if isinstance(exclude, str) else exclude)
    if not layout.is_ours:
        names = ", ".join(layout.names) or "none"
        raise InputError(
            f"Only spaCy can run {pipeline} (components: {names}): use spacy.load, or our "
            f"tokenizer and `exclude=` all but {', '.join(COMPONENTS)}, in this order."
        )
    analyzer = Analyzer(Tokenizer(layout.mode).from_disk(layout.folder / "tokenizer"))
    for name, settings in zip(layout.names, layout.components, strict=True):
        if settings["factory"] == TAGGER:
            analyzer.tagger = Tagger().from_disk(layout.folder / name)
        elif settings["factory"] == RECOGNISER:
            analyzer.recogniser = Recogniser().from_disk(layout.folder / name)
        elif settings["factory"] == DETECTOR:
            analyzer.detector = _detector(settings).from_disk(layout.folder / name)
        elif settings["factory"] == SCORER:
            files = {file: layout.folder / name / file for file in Scorer.FILES}
            analyzer.scorer = Scorer.load(files).with_index(settings.get("index"))
        analyzer.marks_sentences |= settings["factory"] == SENTENCIZER
    return analyzer


def _detector(config: dict[str, Any]) -> Detector:
    return Detector(Settings(*map(config.__getitem__, Settings._fields)), config["labels"])


def _scored(found: Expression, scorer: Scorer) -> Expression:
    scores, percentiles = scorer.rate(found.canonical)
    return Expression(*found[:7], *scores, percentiles.copy())


def _analyses(
    batch: Batch,
    found: dict[int, list[Expression]],
    names: np.ndarray | None,
    tokens: np.ndarray,
    bounds: list[int],
) -> Iterator[Analysis]:
    entities = {} if names is None else entities_of(batch, names)
    starts, ends, opens = (tokens[name].tolist() for name in ("start", "end", "opens_sentence"))
    classes = (
        _CLASSES.take(tokens["word_class"]).tolist() if batch.has_classes else [""] * len(ends)
    )
    for k, (a, b) in enumerate(pairwise(bounds)):
        own = classes[a:b], starts[a:b], ends[a:b], opens[a:b]
        yield Analysis(batch.texts[k], found.get(k, []), entities.get(k, []), *own)
