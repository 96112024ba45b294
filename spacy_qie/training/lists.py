"""Word lists as evidence for the models."""

from pathlib import Path
from typing import NamedTuple

from ..files.records import find_files
from ..files.word_lists import read_word_list


class WordList(NamedTuple):
    """`counts` and `tags` are 0 and empty where the list gives none."""

    words: list[str]
    counts: list[int]
    tags: list[str]


def read_word_lists(path: str | Path | None) -> list[WordList]:
    """A word list, or each in a folder. A row may have a count and a tag, as in jieba."""
    lists = []
    for file in find_files(path or [], (".txt", ".csv", ".tsv"), field=None):
        rows = list(read_word_list(file))
        counts, tags = [row.count or 0 for row in rows], [row.tag or "" for row in rows]
        lists.append(WordList([row.word for row in rows], counts, tags))
    return lists
