"""Users' changes to the lexicon, from a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files.opener import content_suffix, line_error
from ..files.records import KINDS, read_jsonl, read_rows
from .entries import check_expression


def read_changes(
    path: str | Path, label: str = "IDIOM", encoding: str | None = None
) -> dict[str, str]:
    """Each expression with its label, in the order of their last rows. `label` is the default."""
    changes: dict[str, str] = {}
    for line, text, given in _rows(path, encoding):
        try:
            text, given = check_expression(text, given or label)
        except InputError as error:
            raise line_error(path, line, str(error)) from None
        changes.pop(text, None)
        changes[text] = given
    return changes


def _rows(path: str | Path, encoding: str | None) -> Iterator[tuple[int, Any, Any]]:
    if KINDS.get(content_suffix(path)) == "jsonl":
        for line, record in read_jsonl(path, encoding):
            yield line, record.get("text"), record.get("label")
    else:
        for line, cells in read_rows(path, encoding):
            # A row in jieba's format has a count and a part of speech instead.
            label = cells[1] if len(cells) > 1 and not cells[1].isdecimal() else None
            yield line, cells[0], label
