"""Gold sentences from any file that the models can learn from."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

from ..errors import InputError
from ..files.records import find_files
from ..files.tagged import SUFFIXES, Name, Tagged, read_tagged


def read_docbin(path: str) -> Iterator[Doc]:
    try:
        return DocBin().from_disk(path).get_docs(Vocab())
    except (ValueError, KeyError, TypeError, zlib.error):
        raise InputError(f"{path} is not a DocBin: write it with spaCy's DocBin.to_disk.") from None


def read_any_gold(path: str, encoding: str | None = None) -> list[Tagged]:
    """The sentences of a .spacy file, or of any that `read_tagged` knows."""
    if path.endswith(".spacy"):
        sentences = [tagged(Example(doc, doc), spaces=False) for doc in read_docbin(path)]
    else:
        sentences = list(read_tagged(path, encoding))
    if not any(len(sentence.words) > 1 for sentence in sentences):
        raise InputError(f"{path} has no word boundaries: put spaces between the words.")
    return [sentence for sentence in sentences if sentence.words]


def read_all_gold(paths: str | Path | list[str] | None) -> list[Tagged]:
    return [each for path in find_files(paths or [], SUFFIXES) for each in read_any_gold(path)]


def tagged(example: Example, spaces: bool = True) -> Tagged:
    """The predicted tokens with what the reference says of them. `spaces` keeps those as words."""
    words: list[str] = []
    classes: list[str] = []
    names: list[Name] = []
    pos = example.get_aligned("POS", as_string=True)
    for token, name, tag in zip(example.predicted, pos, example.get_aligned_ner(), strict=True):
        first = len(words)
        words += filter(None, [token.text, token.whitespace_]) if spaces else token.text.split()
        classes += [name or ""] * (len(words) - first)
        label = tag[2:] if tag else ""
        if tag and tag[0] in "IL" and names and names[-1].label == label:
            first = names.pop().first
        stop = len(words) - (spaces and bool(token.whitespace_))
        if tag != "O" and stop > first:
            names.append(Name(first, stop, label))
    has_names = example.reference.has_annotation("ENT_IOB")
    return Tagged(words, classes if any(classes) else None, names if has_names else None)
