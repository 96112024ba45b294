"""The corpus index that scores are counted in."""

from ..corpus.association import MAX_LENGTH
from ..corpus.index import CorpusIndex
from ..errors import InputError
from ..files.opener import StrPath


def open_index(index: CorpusIndex | StrPath) -> CorpusIndex:
    index = index if isinstance(index, CorpusIndex) else CorpusIndex.from_disk(index)
    if index.has_words:
        raise InputError(f"{index.folder} is an index of words: scores need one of characters.")
    return index


def cpr(index: CorpusIndex, text: str) -> float | None:
    return index.cpr(text).score if 2 <= len(text) <= MAX_LENGTH else None
