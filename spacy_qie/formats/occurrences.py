"""A spreadsheet with one row for each expression found, and the text on either side of it."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ..corpus.files import Record
from .spans import DETAILS, describe, spans_of
from .spreadsheet import BOM, csv_text

CONTEXT = 20
COLUMNS = ("line", "start", "end", "left", "text", "right", "label", *DETAILS)


def convert(doc: Doc, record: Record, *, name_files: bool = False) -> str:
    text, rows = record.text, []
    for span in spans_of(doc):
        cells = describe(span, text)
        start, end = cells["start"], cells["end"]
        left, right = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        cells.update(file=record.path, line=record.line, left=left, right=right)
        rows.append([cells[name] for name in _columns(name_files)])
    return csv_text(rows) if rows else ""


def with_header(rows: Iterable[str], *, name_files: bool = False) -> Iterator[str]:
    yield BOM + csv_text([_columns(name_files)])
    yield from rows


def _columns(name_files: bool) -> tuple[str, ...]:
    return ("file", *COLUMNS) if name_files else COLUMNS
