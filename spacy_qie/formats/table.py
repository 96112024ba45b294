"""A table to read in a terminal: each text's words, and under them its names and expressions."""

from collections.abc import Iterable, Iterator
from functools import partial

from ..analysis import Analysis, Expression
from ..files.records import Record
from ..idiomaticity.scores import SCORES, show_score
from .spans import Pipeline
from .stream import Texts
from .terminal import padded, visible
from .words import tagged_words

_EXPRESSION_WIDTH = 10
_SCORE_WIDTHS = [max(len(name), 4) for name in SCORES]


def render(pipeline: Pipeline, texts: Texts) -> Iterator[str]:
    yield _row("expression", "label", SCORES, "")
    yield from texts.convert(pipeline, partial(_block, name_files=texts.has_many_files))


def _block(analysis: Analysis, record: Record, *, name_files: bool) -> str:
    words = " ".join(" ".join(tagged_words(analysis)).split())
    if not words:
        return ""
    place = f"{record.path}:{record.line}" if name_files else f"{record.line}"
    rows = [(span.start, _span_row(span)) for span in analysis.expressions]
    rows += [
        (name.start, _row(visible(name.text), name.label, [], "")) for name in analysis.entities
    ]
    return "".join([f"\n{visible(f'{place:<3} {words}')}\n", *(row for _, row in sorted(rows))])


def _span_row(span: Expression) -> str:
    scores = [show_score(name, getattr(span, name)) or "-" for name in SCORES]
    note = "" if span.match in ("exact", None) else span.match
    if span.canonical not in (span.text, None):
        note = f"{note} → {span.canonical}"
    return _row(visible(span.text), span.label, scores, visible(note.strip()))


def _row(expression: str, label: str, scores: Iterable[str], note: str) -> str:
    first = f"    {padded(expression, _EXPRESSION_WIDTH)}"
    cells = map(str.rjust, scores, _SCORE_WIDTHS)
    return "  ".join([first, f"{label:<6}", *cells, note]).rstrip() + "\n"
