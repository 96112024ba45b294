"""Sentences with known words, and with their classes and names where a file gives them."""

import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..text.labels import CLASSES, ENTITY_NAMES
from .conllu import read_conllu
from .opener import StrPath, content_suffix, line_error, read_lines

SUFFIXES = ".txt", ".utf8", ".conllu", ".iob2", ".spacy"
_TOKEN = re.compile(r"(\[(?=.+/))?(.+)/([A-Z]+|_)(?:\]([\w-]+))?")
_LOOKS_TAGGED = re.compile(r".+[/_][A-Za-z\]]+")
_IOB = re.compile("O|[BI]-(.+)")
_CLASSES = {name: name for name in CLASSES} | {"_": ""}


class Name(NamedTuple):
    """An entity, from word `first` up to word `stop`. Without a label, those words are unjudged."""

    first: int
    stop: int
    label: str


class Tagged(NamedTuple):
    """An unknown class is empty. `classes` and `names` are None if the source has none at all."""

    words: list[str]
    classes: list[str] | None = None
    names: list[Name] | None = None

    @property
    def text(self) -> str:
        return "".join(self.words)

    @property
    def offsets(self) -> list[int]:
        """Where each word starts in `text`, and where the last one ends."""
        return list(itertools.accumulate(map(len, self.words), initial=0))

    def line(self, separator: str = " ") -> str:
        """As in 他/PRON 考上/VERB [北京/PROPN 大学/NOUN]ORG. Each part of Nova 7 gets the class."""
        if self.classes is None and self.names is None:
            return separator.join(self.words)
        classes = self.classes or [""] * len(self.words)
        tokens = [
            separator.join([f"{part}/{name or '_'}" for part in word.split()])
            for word, name in zip(self.words, classes, strict=True)
        ]
        for first, stop, label in [Name(0, len(tokens), "")] if self.names is None else self.names:
            tokens[first] = f"[{tokens[first]}"
            tokens[stop - 1] += f"]{label or '_'}"
        return separator.join(tokens)


def read_tagged(path: StrPath, encoding: str | None = None) -> Iterator[Tagged]:
    """The sentences of a CoNLL-U or IOB2 file, or lines of words with or without our tags."""
    read = {".conllu": _treebank, ".iob2": _iob2}.get(content_suffix(path), _lines)
    return (sentence for sentence in read(path, encoding) if sentence.words)


def _treebank(path: StrPath, encoding: str | None) -> Iterator[Tagged]:
    for sentence in read_conllu(path, encoding):
        pairs = [(part, word.pos) for word in sentence.words for part in word.text.split()]
        classes = [_CLASSES.get(name, "") for _, name in pairs]
        yield Tagged([word for word, _ in pairs], classes if any(classes) else None)


def _iob2(path: StrPath, encoding: str | None) -> Iterator[Tagged]:
    """A row starts with its word and ends with its tag, or is a number, a word, a tag and more."""
    words: list[str] = []
    names: list[Name] = []
    for number, line in enumerate(itertools.chain(read_lines(path, encoding), [""]), 1):
        cells = line.split("\t") if "\t" in line else line.split()
        is_numbered = len(cells) > 2 and cells[0].isdecimal() and _IOB.fullmatch(cells[2])
        word, tag = cells[1:3] if is_numbered else (cells[0], cells[-1]) if cells[1:] else ("", "")
        if not line.strip():
            yield Tagged(words, None, names)
            words, names = [], []
        elif match := _IOB.fullmatch(tag.strip()):
            first, label = len(words), ENTITY_NAMES.get(match[1], match[1])
            words += word.split()
            if tag[0] == "I" and names and names[-1][1:] == (first, label):
                first = names.pop().first
            if label and len(words) > first:
                names.append(Name(first, len(words), label))
        elif not line.startswith("#"):
            raise line_error(path, number, "a row has a word and a tag such as O, B-ORG or I-ORG.")


def _lines(path: StrPath, encoding: str | None) -> Iterator[Tagged]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            yield parse_line(line)
        except ValueError as error:
            raise line_error(path, number, str(error)) from None


def parse_line(line: str) -> Tagged:
    tokens = line.split()
    matches = map(_TOKEN.fullmatch, tokens) if "/" in line else ()
    rows = [match.groups() for match in matches if match and match[3] in _CLASSES]
    if rows and len(rows) == len(tokens):
        words, classes = [sys.intern(row[1]) for row in rows], [_CLASSES[row[2]] for row in rows]
        return Tagged(words, classes, list(_bracketed(rows)))
    if rows or (len(tokens) > 2 and all(map(_LOOKS_TAGGED.fullmatch, tokens))):
        raise ValueError("give all words UPOS tags, as in 词/NOUN, or remove the tags.")
    return Tagged(tokens)


def _bracketed(rows: Iterable[tuple[str, ...]]) -> Iterator[Name]:
    first = None
    for number, (opens, _, _, label) in enumerate(rows):
        if (opens and first is not None) or (label and not opens and first is None):
            break
        first = number if opens else first
        if label and first is not None:
            yield Name(first, number + 1, label.strip("_"))
            first = None
    else:
        if first is None:
            return
    raise ValueError("its brackets do not pair up, as in [北京/PROPN 大学/NOUN]ORG.")
