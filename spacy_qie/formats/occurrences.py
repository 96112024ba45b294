"""A spreadsheet with a row for each expression or name, and the text on either side of it."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from operator import attrgetter
from typing import Any

from ..analysis import Analysis
from ..files.records import Record
from .spans import FIELDS, Pipeline
from .spreadsheet import BOM, csv_text
from .stream import Texts

CONTEXT = 20
COLUMNS = ("line", "start", "end", "left", "text", "right", *FIELDS[3:], "pos")


def render(pipeline: Pipeline, texts: Texts, *, ents: bool = False) -> Iterator[str]:
    columns = ("file", *COLUMNS) if texts.has_many_files else COLUMNS
    yield BOM + csv_text([columns])
    yield from texts.convert(pipeline, partial(_rows, columns=columns, ents=ents))


def _rows(analysis: Analysis, record: Record, *, columns: tuple[str, ...], ents: bool) -> str:
    text, rows, starts = record.text, [], analysis.starts
    spans: list[Any] = [*analysis.expressions, *(analysis.entities if ents else ())]
    for found in sorted(spans, key=attrgetter("start")):
        cells, start, end = found._asdict(), found.start, found.end
        left, right = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]
        pos = " ".join(analysis.classes[bisect_left(starts, start) : bisect_left(starts, end)])
        cells.update(file=record.path, line=record.line, left=left, right=right, pos=pos.strip())
        rows.append([cells.get(name) for name in columns])
    return csv_text(rows) if rows else ""
