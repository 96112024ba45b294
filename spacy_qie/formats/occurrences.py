"""A spreadsheet with one row for each expression found, and the text on either side of it."""

from collections.abc import Iterator
from functools import partial

from ..analysis import Analysis
from ..files.records import Record
from .spans import FIELDS, Pipeline
from .spreadsheet import BOM, csv_text
from .stream import Texts

CONTEXT = 20
COLUMNS = ("line", "start", "end", "left", "text", "right", *FIELDS[3:])


def render(pipeline: Pipeline, texts: Texts) -> Iterator[str]:
    columns = ("file", *COLUMNS) if texts.has_many_files else COLUMNS
    yield BOM + csv_text([columns])
    yield from texts.convert(pipeline, partial(_rows, columns=columns))


def _rows(analysis: Analysis, record: Record, *, columns: tuple[str, ...]) -> str:
    text, rows = record.text, []
    for found in analysis.expressions:
        cells, start, end = found._asdict(), found.start, found.end
        left, right = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        cells.update(file=record.path, line=record.line, left=left, right=right)
        rows.append([cells[name] for name in columns])
    return csv_text(rows) if rows else ""
