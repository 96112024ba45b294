"""Scoring words, classes and names against gold."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from .analysis import Analysis
from .files.tagged import Name, Tagged

_RUN_TOGETHER = re.compile("(?<=[A-Za-z0-9])( )(?=[A-Za-z0-9])| ")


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


def raw_text(sentence: Tagged) -> str:
    """With a space only where two words would run together, as in New York."""
    return _RUN_TOGETHER.sub(lambda match: match[1] or "", " ".join(sentence.words))


def as_tagged(analysis: Analysis) -> Tagged:
    """Without whitespace, like a gold sentence."""
    words = [word for word in analysis.words if not word.text.isspace()]
    starts = [word.start for word in words]
    names = [
        Name(bisect_left(starts, start), bisect_left(starts, end), label)
        for _, start, end, label in analysis.entities
    ]
    return Tagged([word.text for word in words], [word.pos for word in words], names)


def class_accuracy(gold: Iterable[Tagged], found: Iterable[Tagged]) -> float | None:
    """Among the words that are cut as in the gold, and have a class there."""
    hits = []
    for wanted, given in zip(gold, found, strict=True):
        classes = dict(zip(_spans(given.words), given.classes or (), strict=False))
        pairs = zip(_spans(wanted.words), wanted.classes or (), strict=False)
        hits += [classes[span] == name for span, name in pairs if name and classes.get(span)]
    return sum(hits) / len(hits) if hits else None


def name_f1(
    gold: Iterable[Tagged], found: Iterable[Tagged], labels: Container[str] | None = None
) -> float | None:
    """By exact spans and labels, wherever the gold has judged the names."""
    right = total = 0
    for sentence, answer in zip(gold, found, strict=True):
        if sentence.names is not None:
            wanted, given = (name_spans(own) for own in (sentence, answer))
            unjudged = [(start, end) for start, end, label in wanted if not label]
            wanted, given = (
                {
                    (start, end, label)
                    for start, end, label in spans
                    if (labels is None or label in labels)
                    and not any(start < last and first < end for first, last in unjudged)
                }
                for spans in (wanted, given)
            )
            right, total = right + len(wanted & given), total + len(wanted) + len(given)
    return 2 * right / total if total else None


def name_spans(sentence: Tagged) -> set[tuple[int, int, str]]:
    """Each name's offsets in the words joined, and its label."""
    offsets = sentence.offsets
    return {(offsets[first], offsets[stop], label) for first, stop, label in sentence.names or ()}
