"""The sentences of a CoNLL-U file, with their words, lemmas and tags."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from .files import line_error, read_lines
from .opener import Progress, StrPath
from .vocabulary import Word

COLUMNS = 10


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
            if len(cells) != COLUMNS or not _is_id(cells[0]) or not cells[1]:
                problem = "a CoNLL-U row has ten columns between tabs, the first a word's number."
                raise line_error(path, number, problem)
            first_line = first_line if rows else number
            rows.append(cells)


def _is_id(cell: str) -> bool:
    return all(map(str.isdecimal, cell.replace(".", "-").split("-", 1)))


def _words(rows: list[list[str]]) -> Iterator[Word]:
    """A token is split where its words spell it (do n't), and otherwise stays as written (del)."""
    remaining = (row for row in rows if "." not in row[0])  # empty nodes are not in the text
    for row in remaining:
        first, _, last = row[0].partition("-")
        count = min(max(int(last or 0) - int(first) + 1, 0), len(rows)) if last else 0
        parts = list(itertools.islice(remaining, count)) or [row]
        if "".join(part[1] for part in parts) != row[1]:
            parts = [[row[0], row[1], *parts[0][2:]]]
        for part in parts:
            space = part is parts[-1] and "SpaceAfter=No" not in row[-1]
            yield Word(part[1], space, *("" if cell == "_" else cell for cell in part[2:5]))
