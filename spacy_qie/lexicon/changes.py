"""Users' changes to the lexicon, from a file."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files.opener import line_error
from ..files.records import file_kind, read_jsonl
from ..files.word_lists import read_word_list
from .entries import LABELS, check_expression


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
    if file_kind(path) == "jsonl":
        for line, record in read_jsonl(path, encoding):
            yield line, record.get("text"), record.get("label")
    else:
        for line, word, count, tag in read_word_list(path, encoding):
            # A row in jieba's format has a part of speech instead, after a count or as `i` or `nz`.
            is_class = count is not None or (tag and tag.islower() and len(tag) <= 2)
            yield line, word, None if is_class and str(tag).upper() not in LABELS else tag
