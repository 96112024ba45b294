"""A corpus as one stream of numbers, read in passages that know where they came from."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..files.opener import Progress, content_suffix, read_blocks
from ..files.records import EMPTY_LINES, Kind, file_kind, read_records
from ..text.folding import to_codes
from .vocabulary import BOUNDARY, Vocabulary

PASSAGE_LENGTH = 1 << 18
TOKENIZED_SUFFIXES = (".conllu", ".spacy")


class Text(NamedTuple):
    """Part of a file, in which a NUL starts each document.

    It begins on `line`. If `multiline`, each NUL and line feed moves on to the file's next line.
    """

    text: str
    line: int
    multiline: bool


class Passage(NamedTuple):
    """A `Text` as the numbers of its forms, which is never empty."""

    forms: np.ndarray
    line: int
    multiline: bool

    @property
    def opens_document(self) -> bool:
        return bool(self.forms[0] == BOUNDARY)


@dataclass(frozen=True, kw_only=True)
class Reader:
    """Makes passages of characters. How it reads is all in which the kinds of index differ."""

    encoding: str | None = None
    field: str = "text"
    kind: Kind | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """What must be the same for all files of an index."""
        return {"unit": "characters"}

    @property
    def options(self) -> str:
        """What may differ from file to file. With other options, a file gets a new digest."""
        return repr((self.encoding, self.field, self.kind))

    def digest(self, path: str) -> str:
        """What tells a text from any other, whatever its name, compression and encoding."""
        suffix = content_suffix(path)
        field = None if (self.kind or file_kind(path)) == "text" else self.field
        digest = hashlib.sha256(ascii((field, suffix in TOKENIZED_SUFFIXES)).encode())
        # A DocBin is no text, but any bytes are Latin-1.
        for block in read_blocks(path, "latin-1" if suffix == ".spacy" else self.encoding):
            digest.update(block.encode("utf-8", "surrogatepass"))
        return digest.hexdigest()[:32]

    def passages(
        self, path: str, vocabulary: Vocabulary, first_line: int, progress: Progress | None
    ) -> Iterator[Passage]:
        """The file from the document whose first passage has `first_line`, or all if that is 0."""
        for text, line, multiline in self.texts(path, progress):
            if first_line and line < first_line:
                text, line = _after_lines(text, first_line - line) * multiline, first_line
            for start in range(0, len(text), PASSAGE_LENGTH):
                piece = text[start : start + PASSAGE_LENGTH]
                yield Passage(to_codes(piece), line, multiline)
                line += _line_ends(piece) if multiline and len(piece) < len(text) else 0

    def texts(self, path: str, progress: Progress | None) -> Iterator[Text]:
        """The documents of plain text, JSONL or a table, with their line numbers."""
        if (self.kind or file_kind(path)) == "text":
            yield from _plain_texts(read_blocks(path, self.encoding, progress))
            return
        for record in read_records(
            path, self.encoding, self.field, kind=self.kind, progress=progress
        ):
            if record.text.strip():
                yield Text("\0" + record.text.replace("\0", "\ufffd"), record.line, False)


def _plain_texts(blocks: Iterator[str]) -> Iterator[Text]:
    # Line feeds wait for the next block, which tells whether they end a document.
    waiting, line = "\n\n", -1
    for block in blocks:
        if block.isspace():
            waiting, line = "\n\n", line + (waiting + block).count("\n") - 2
            continue
        end = block.index("\n", len(block.rstrip()))
        text = waiting + block[:end].replace("\0", "\ufffd")
        text = EMPTY_LINES.sub(lambda lines: "\0" * lines[0].count("\n"), text)
        first_document = max(text.find("\0"), 0)
        for part in filter(None, (text[:first_document], text[first_document:])):
            yield Text(part, line, True)
            line += _line_ends(part)
        waiting = block[end:]


def _after_lines(text: str, count: int) -> str:
    """`text` from the end of the line that is `count` further on."""
    if _line_ends(text) <= count:
        return ""
    rest = text.replace("\0", "\n").split("\n", count + 1)[-1]
    return text[-len(rest) - 1 :]


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count("\0")
