"""The sentences of a CoNLL-U file, with their words, lemmas and tags."""

import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from .opener import Progress, StrPath, line_error, read_lines

COLUMNS = 10
MAX_SENTENCE = 500_000  # rows
_ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")


class Word(NamedTuple):
    text: str
    space: bool = True
    lemma: str = ""
    pos: str = ""
    tag: str = ""


class Sentence(NamedTuple):
    words: list[Word]
    line: int
    opens_document: bool


def read_conllu(
    path: StrPath, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[Sentence]:
    """A document starts at the top of the file and at each `# newdoc`."""
    rows: list[list[str]] = []
    first_line, opens_document = 0, True
    for number, line in enumerate(itertools.chain(read_lines(path, encoding, progress), [""]), 1):
        if not (line := line.strip()):
            if words := list(_words(rows)):
                yield Sentence(words, first_line, opens_document)
                opens_document = False
            rows = []
        elif line.startswith("#"):
            opens_document |= line[1:].lstrip().startswith("newdoc")
        else:
            cells = line.split("\t")
            if len(cells) != COLUMNS or not _ID.fullmatch(cells[0]) or not cells[1]:
                problem = "a CoNLL-U row has ten columns between tabs, the first a word's number."
                raise line_error(path, number, problem)
            if len(rows) == MAX_SENTENCE:
                problem = (
                    f"a sentence has at most {MAX_SENTENCE:,} rows. End it with an empty line."
                )
                raise line_error(path, number, problem)
            first_line = first_line if rows else number
            rows.append(cells)


def _words(rows: list[list[str]]) -> Iterator[Word]:
    """A token is split where its words spell it (do n't), and otherwise stays as written (del)."""
    remaining = (row for row in rows if "." not in row[0])  # empty nodes are not in the text
    for row in remaining:
        space = "SpaceAfter=No" not in row[-1]
        if "-" not in row[0]:
            yield _word(row[1], space, *row[2:5])
            continue
        first, last = map(int, row[0].split("-"))
        parts = list(itertools.islice(remaining, max(last - first + 1, 0))) or [row]
        if "".join(part[1] for part in parts) == row[1]:
            yield from (_word(part[1], space and part is parts[-1], *part[2:5]) for part in parts)
        else:
            yield _word(row[1], space, *parts[0][2:5])


@functools.lru_cache(1 << 16)
def _word(text: str, space: bool, *annotations: str) -> Word:
    return Word(text, space, *("" if cell == "_" else cell for cell in annotations))
