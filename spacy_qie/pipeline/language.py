"""spaCy's Chinese, in which our tokenizer and the components right after it are one analysis."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, tee
from operator import length_hint
from typing import Any, NamedTuple

from spacy.lang.zh import Chinese as SpacyChinese
from spacy.language import Language
from spacy.tokens import Doc

from ..analyzer import Analyzer
from ..files.pipelines import SPANS_KEY
from ..text.batch import Batch
from .detector.component import DetectorComponent
from .docs import write_expressions
from .idiomaticity import IdiomaticityScorer
from .insides import anchor, change_class
from .sentencizer import sentencize
from .tagger import RecogniserComponent, TaggerComponent
from .tokenizer import CprTokenizer


class _Plan(NamedTuple):
    analyzer: Analyzer
    spans_key: str | None
    ours: list[str]  # the components that the analyzer stands for
    rest: list[str]


class Chinese(SpacyChinese):
    spares_processes = False

    def __call__(self, text: Any, *, disable: Iterable[str] = (), component_cfg: Any = None) -> Doc:
        if not isinstance(text, str) or not (plan := self._plan(disable, component_cfg)):
            return super().__call__(_anchored(text), disable=disable, component_cfg=component_cfg)
        (doc,) = self._analyze(plan, plan.analyzer.tokenizer.tokenize((self._short(text),)))
        if not plan.rest:
            return doc
        return super().__call__(doc, disable=self._all_but(plan.rest), component_cfg=component_cfg)

    def pipe(  # type: ignore[override]
        self,
        texts: Iterable[Any],
        *,
        as_tuples: bool = False,
        batch_size: int | None = None,
        disable: Iterable[str] = (),
        component_cfg: Any = None,
        n_process: int = 1,
    ) -> Iterator[Any]:
        disable = disable if isinstance(disable, str) else list(disable)
        plan = self._plan(disable, component_cfg)
        pipe: Any = partial(
            super().pipe, as_tuples=as_tuples, batch_size=batch_size, component_cfg=component_cfg
        )
        # Receiving a Doc from a process takes several times as long as our components make one.
        if not plan or (n_process != 1 and (plan.rest or not self.spares_processes)):
            yield from pipe(map(_anchored, texts), disable=disable, n_process=n_process)
            return
        if as_tuples:
            pairs, contexts = tee(texts)
            texts = (text for text, _ in pairs)
        docs: Iterator[Any] = self._start(plan, texts, batch_size or self.batch_size)
        if as_tuples:
            docs = zip(docs, (context for _, context in contexts), strict=False)
        yield from pipe(docs, disable=self._all_but(plan.rest)) if plan.rest else docs

    __call__.__doc__, pipe.__doc__ = Language.__call__.__doc__, Language.pipe.__doc__

    def _plan(self, disable: Iterable[str], component_cfg: Any) -> _Plan | None:
        if type(self.tokenizer) is not CprTokenizer or "make_doc" in vars(self):
            return None
        running = [pair for pair in self.pipeline if pair[0] not in disable]
        parts = iter([part for _, part in running] + [None])
        analyzer, key, part = Analyzer(self.tokenizer), None, next(parts)
        if type(part) is TaggerComponent:
            analyzer.tagger, part = part, next(parts)
        if type(part) is RecogniserComponent:
            analyzer.recogniser, part = part, next(parts)
        if type(part) is DetectorComponent:
            analyzer.detector, key, part = part, part.spans_key, next(parts)
            if type(part) is IdiomaticityScorer and part.spans_key == key:
                analyzer.scorer, part = part.scorer, next(parts)
        analyzer.marks_sentences = part is sentencize
        count = len(running) - length_hint(parts) + analyzer.marks_sentences
        names = [name for name, _ in running]
        if component_cfg and not component_cfg.keys().isdisjoint(names[:count]):
            return None
        return _Plan(analyzer, key, names[:count], names[count:])

    def _start(self, plan: _Plan, inputs: Iterable[Any], batch_size: int) -> Iterator[Doc]:
        """The Docs as our leading components leave them. Some inputs may be Docs already."""
        tokenizer, others = plan.analyzer.tokenizer, self._all_but(plan.ours)
        for is_text, run in groupby(inputs, str.__instancecheck__):
            if not is_text:
                yield from super().pipe(map(_anchored, run), batch_size=batch_size, disable=others)
                continue
            for batch in tokenizer.read_batches(map(self._short, run), batch_size):
                yield from self._analyze(plan, tokenizer.settle(batch))

    def _short(self, text: str) -> str:
        if len(text) > self.max_length:
            self.make_doc(text)  # raises spaCy's own error
        return text

    def _analyze(self, plan: _Plan, batch: Batch) -> Iterator[Doc]:
        found, _ = plan.analyzer.annotate(batch)
        docs = self.tokenizer.make_docs(batch)  # type: ignore[union-attr]
        return docs if plan.spans_key is None else _with_spans(docs, plan.spans_key, found)

    def _all_but(self, names: list[str]) -> list[str]:
        return [name for name in self.pipe_names if name not in names]


def _anchored(given: Any) -> Any:
    """A Doc that was stored or copied has forgotten that its spans stay on their characters."""
    if isinstance(given, Doc) and SPANS_KEY in given.spans:
        anchor(given.spans, SPANS_KEY)
    return given


def _with_spans(docs: Iterator[Doc], key: str, found: dict[int, Any]) -> Iterator[Doc]:
    for number, doc in enumerate(docs):
        write_expressions(doc, key, found.get(number, ()))
        yield doc


def make_tokenizer(nlp: Language, mode: str) -> CprTokenizer:
    if type(nlp) is SpacyChinese:
        change_class(nlp, Chinese)
    return CprTokenizer(nlp.vocab, mode)


def spare_processes(nlp: Language) -> Language:
    """For `[nlp.after_creation]`."""
    if isinstance(nlp, Chinese):
        nlp.spares_processes = True
    return nlp
