"""The results of queries and extractions, for a terminal, a program or a spreadsheet."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from ..corpus.concordance import Context
from ..corpus.queries import QueryResult
from ..files.opener import StrPath, content_suffix
from ..files.records import json_line
from .spreadsheet import BOM, csv_text
from .terminal import aligned, visible

Layout = Literal["table", "jsonl", "csv", "words"]
DIGITS = 4


def layout_of(path: StrPath | None) -> Layout | None:
    suffixes: dict[str, Layout] = {".csv": "csv", ".jsonl": "jsonl"}
    return suffixes.get(content_suffix(path or ""))


def rows_text(columns: Sequence[str], rows: Sequence[Sequence[Any]], layout: Layout) -> str:
    """`words` is the first column alone."""
    if layout == "words":
        return "".join(f"{row[0]}\n" for row in rows)
    if layout == "table":
        right = [isinstance(cell, int | float) for cell in (rows[0] if rows else columns)]
        return "".join(aligned([list(map(_cell, row)) for row in (columns, *rows)], right, "  "))
    rows = [[round(c, DIGITS) if isinstance(c, float) else c for c in row] for row in rows]
    if layout == "csv":
        return BOM + csv_text([columns, *rows])
    return "".join(json_line(dict(zip(columns, row, strict=True))) for row in rows)


def queries_text(results: Sequence[QueryResult], layout: Layout) -> str:
    """CSV has a row for each concordance line, or for each pattern that has none."""
    if layout == "jsonl":
        return "".join(json_line(result.to_dict()) for result in results)
    if layout == "table":
        return "\n".join("".join(_report(result)) for result in results)
    counts = "pattern", "frequency", "window_frequency", "score", "strength"
    rows = [
        [*(getattr(result, name) for name in counts), *line]
        for result in results
        for line in [*map(tuple, result.lines)] or [(None,) * len(Context._fields)]
    ]
    return rows_text([*counts, *Context._fields], rows, layout)


def _report(result: QueryResult) -> Iterator[str]:
    score = "none" if result.score is None else f"{result.score:.3f} ({result.strength})"
    yield f"{_cell(result.pattern)}\n"
    yield f"  frequency {result.frequency:,}  window frequency {result.window_frequency:,}"
    yield f"  cpr {score}\n"
    if result.absent:
        yield f"  no such word in the index: {_cell(', '.join(result.absent))}\n"
    for number, (name, fillers) in enumerate(result.slots if result.frequency else [], 1):
        listed = " | ".join(f"{_cell(text) or '∅'} ×{count:,}" for text, count in fillers)
        yield f"  slot {number} {_cell(name)}: {listed}\n"
    lines = [
        list(map(_cell, (left, f"[{match}]{right}", f"{source}:{line}")))
        for left, match, right, source, line in result.lines
    ]
    yield from ("  " + line for line in aligned(lines, [True, False, False], " "))


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else visible(str(value).replace("\n", "↵"))
