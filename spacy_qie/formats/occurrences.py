"""A spreadsheet with one row for each expression found, and the text on either side of it."""

from collections.abc import Iterator
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc

from ..files.records import Record
from .spans import DETAILS, describe, spans_of
from .spreadsheet import BOM, csv_text
from .stream import Texts

CONTEXT = 20
COLUMNS = ("line", "start", "end", "left", "text", "right", "label", *DETAILS)


def render(nlp: Language, texts: Texts) -> Iterator[str]:
    columns = ("file", *COLUMNS) if texts.has_many_files else COLUMNS
    yield BOM + csv_text([columns])
    yield from texts.convert(nlp, partial(_rows, columns=columns))


def _rows(doc: Doc, record: Record, *, columns: tuple[str, ...]) -> str:
    text, rows = record.text, []
    for span in spans_of(doc):
        cells = describe(span, text)
        start, end = cells["start"], cells["end"]
        left, right = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        cells.update(file=record.path, line=record.line, left=left, right=right)
        rows.append([cells[name] for name in columns])
    return csv_text(rows) if rows else ""
