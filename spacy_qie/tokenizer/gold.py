"""Text with known word boundaries."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..files.conllu import read_conllu
from ..files.opener import StrPath, content_suffix, line_error
from ..files.records import read_lines

SUFFIXES = ".txt", ".utf8", ".conllu", ".spacy"
_TAGGED = re.compile(r".+[/_][A-Za-z\]]+")


def read_gold(path: StrPath, encoding: str | None = None) -> Iterator[list[str]]:
    """The words of each sentence of a CoNLL-U file, or of each line of space-separated text."""
    if content_suffix(path) == ".conllu":
        sentences = read_conllu(path, encoding)
        lines = (" ".join(word.text for word in sentence.words) for sentence in sentences)
        return filter(None, map(str.split, lines))
    return _spaced_words(path, encoding)


def _spaced_words(path: StrPath, encoding: str | None) -> Iterator[list[str]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        words = line.split()
        if len(words) > 2 and all(map(_TAGGED.fullmatch, words)):
            raise line_error(path, number, "its words have tags, as in 词/n. Remove them.")
        if words:
            yield words


def cuts_of(words: Iterable[str]) -> np.ndarray:
    """Whether a word starts or ends at each offset of the words joined."""
    offsets = list(accumulate(map(len, words), initial=0))
    cuts = np.zeros(offsets[-1] + 1, np.bool_)
    cuts[offsets] = True
    return cuts


class WordScores(NamedTuple):
    precision: float
    recall: float
    f1: float
    oov_recall: float | None


def word_scores(
    gold: Iterable[list[str]], found: Iterable[list[str]], known: set[str] | None = None
) -> WordScores:
    """Exact matches of word spans. Words outside `known` are out of vocabulary."""
    right = wanted = given = unknown = unknown_right = 0
    for gold_words, found_words in zip(gold, found, strict=True):
        spans = set(_spans(found_words))
        matched = [span in spans for span in _spans(gold_words)]
        right, wanted, given = right + sum(matched), wanted + len(matched), given + len(spans)
        if known is not None:
            hits = [hit for word, hit in zip(gold_words, matched, strict=True) if word not in known]
            unknown, unknown_right = unknown + len(hits), unknown_right + sum(hits)
    oov_recall = unknown_right / unknown if unknown else None
    return WordScores(right / given, right / wanted, 2 * right / (given + wanted), oov_recall)


def _spans(words: list[str]) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate(map(len, words), initial=0))
