"""spaCy's Chinese, in which our tokenizer and the components right after it are one analysis."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, tee
from typing import Any, NamedTuple

from spacy.lang.zh import Chinese as SpacyChinese
from spacy.language import Language
from spacy.tokens import Doc

from ..analyzer import Analyzer
from ..workers import batched
from .detector.component import DetectorComponent
from .docs import write_expressions
from .idiomaticity import IdiomaticityScorer
from .insides import change_class
from .sentencizer import sentencize
from .tokenizer import CprTokenizer


class _Plan(NamedTuple):
    analyzer: Analyzer
    spans_key: str | None
    ours: list[str]  # the components that the analyzer stands for
    rest: list[str]


class Chinese(SpacyChinese):
    spares_processes = False

    def __call__(self, text: Any, *, disable: Iterable[str] = (), **options: Any) -> Doc:
        if not isinstance(text, str) or not (plan := self._plan(disable)):
            return super().__call__(text, disable=disable, **options)
        (doc,) = self._analyze(plan, (text,))
        return self._finish(super().__call__, doc, plan, options) if plan.rest else doc

    def pipe(  # type: ignore[override]
        self,
        texts: Iterable[Any],
        *,
        as_tuples: bool = False,
        disable: Iterable[str] = (),
        n_process: int = 1,
        **options: Any,
    ) -> Iterator[Any]:
        """Receiving a Doc from a process takes several times as long as our components make one."""
        disable = disable if isinstance(disable, str) else list(disable)
        plan, pipe = self._plan(disable), super().pipe
        if not plan or (n_process != 1 and (plan.rest or not self.spares_processes)):
            options |= {"as_tuples": as_tuples, "disable": disable, "n_process": n_process}
            yield from pipe(texts, **options)
            return
        if as_tuples:
            pairs, contexts = tee(texts)
            texts = (text for text, _ in pairs)
        docs: Iterator[Any] = self._start(plan, texts, options.get("batch_size") or self.batch_size)
        if as_tuples:
            docs = zip(docs, (context for _, context in contexts), strict=False)
        options["as_tuples"] = as_tuples
        yield from self._finish(pipe, docs, plan, options) if plan.rest else docs

    def _plan(self, disable: Iterable[str]) -> _Plan | None:
        if type(self.tokenizer) is not CprTokenizer or "make_doc" in vars(self):
            return None
        running = [pair for pair in self.pipeline if pair[0] not in disable]
        parts = iter([part for _, part in running] + [None])
        analyzer, key, part = Analyzer(self.tokenizer), None, next(parts)
        if type(part) is DetectorComponent:
            analyzer.detector, key, part = part, part.spans_key, next(parts)
            if type(part) is IdiomaticityScorer and part.spans_key == key:
                analyzer.scorer, part = part.scorer, next(parts)
        analyzer.marks_sentences = part is sentencize
        count = (key is not None) + (analyzer.scorer is not None) + analyzer.marks_sentences
        names = [name for name, _ in running]
        return _Plan(analyzer, key, names[:count], names[count:])

    def _start(self, plan: _Plan, inputs: Iterable[Any], batch_size: int) -> Iterator[Doc]:
        """The Docs as our leading components leave them. Some inputs may be Docs already."""
        for is_text, run in groupby(inputs, str.__instancecheck__):
            if not is_text:
                yield from super().pipe(run, disable=self._all_but(plan.ours))
            for texts in batched(run, most=batch_size) if is_text else ():
                yield from self._analyze(plan, texts)

    def _analyze(self, plan: _Plan, texts: Sequence[str]) -> Iterator[Doc]:
        if len(longest := max(texts, key=len)) > self.max_length:
            self.make_doc(longest)  # raises spaCy's own error
        found = plan.analyzer.annotate(batch := plan.analyzer.tokenizer.tokenize(texts))
        docs = self.tokenizer.make_docs(batch, plan.analyzer.marks_sentences)  # type: ignore[union-attr]
        return docs if plan.spans_key is None else _with_spans(docs, plan.spans_key, found)

    def _finish(self, run: Any, docs: Any, plan: _Plan, options: dict[str, Any]) -> Any:
        return run(docs, disable=self._all_but(plan.rest), **options)

    def _all_but(self, names: list[str]) -> list[str]:
        return [name for name in self.pipe_names if name not in names]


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
