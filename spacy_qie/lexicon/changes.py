"""Users' changes to the lexicon, from a file."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files.opener import line_error
from ..files.records import file_kind, read_jsonl
from ..files.word_lists import read_word_list
from .entries import LABELS, check_expression, check_label


def read_changes(
    path: str | Path, label: str = "IDIOM", encoding: str | None = None
) -> dict[str, str]:
    """Each expression with its label, in the order of their last rows. `label` is the default."""
    changes: dict[str, str] = {}
    check_label(label)  # so that no row is blamed for it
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
            given = None if not tag or _is_word_class(tag, count) else tag
            yield line, word, given or ("NONE" if count == 0 else None)


def _is_word_class(tag: str, count: int | None) -> bool:
    """jieba's rows have one after a count, or as `i` or `nz`. A mistyped label is none."""
    is_in_place = count is not None or (tag.islower() and len(tag) <= 4)
    return is_in_place and tag.isascii() and not get_close_matches(tag.upper(), LABELS, cutoff=0.75)
