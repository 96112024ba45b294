"""Names as a path of tags. Tag 0 is outside, and each label then has four: B, I, L and U.

B begins a name of several words, I is inside it, L is its last word, and U is a name of one word.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..files.tagged import Name
from ..kernels import helper, kernel

BEGIN, INSIDE, LAST, UNIT = range(4)
UNKNOWN = -1
NEVER = np.float32(-1e9)  # the score of a tag that a word cannot have


def tags_of(names: Iterable[Name], length: int, labels: Sequence[str]) -> np.ndarray:
    """A name with another label counts as none, and one without a label as UNKNOWN."""
    tags = np.zeros(length, np.int16)
    for first, stop, label in names:
        if not label:
            tags[first:stop] = UNKNOWN
        elif label in labels:
            base = 1 + 4 * labels.index(label)
            tags[first:stop] = base + INSIDE
            tags[first], tags[stop - 1] = base + BEGIN, base + (LAST if stop > first + 1 else UNIT)
    return tags


def best_names(scores: np.ndarray, labels: Sequence[str]) -> Iterator[Name]:
    """Those of the best path through `scores`, which has a row for each word."""
    tags = np.empty(len(scores), np.int64)
    _best_path(scores.astype(np.float32), tags)
    first = 0
    for word in np.flatnonzero(tags).tolist():
        label, place = divmod(int(tags[word]) - 1, 4)
        first = word if place in (BEGIN, UNIT) else first
        if place >= LAST:
            yield Name(first, word + 1, labels[label])


def may_follow(labels: int) -> np.ndarray:
    """At [a, b], whether tag b can come after tag a. A text starts and ends with tag 0."""
    label, place = np.divmod(np.arange(-1, 4 * labels), 4)
    is_open, goes_on = place <= INSIDE, (place == INSIDE) | (place == LAST)
    return np.where(is_open[:, None], goes_on & (label[:, None] == label), ~goes_on)


@kernel
def _best_path(scores: np.ndarray, tags: np.ndarray) -> None:
    for tag in range(1, scores.shape[1], 4):
        scores[0, tag + INSIDE] = scores[0, tag + LAST] = NEVER
    for word in range(1, len(scores)):
        extend_paths(scores, word)
    for word in range(len(scores) - 1, -1, -1):
        tags[word] = best_before(scores, word, tags[word + 1] if word + 1 < len(scores) else 0)


@helper
def extend_paths(scores: np.ndarray, word: int) -> None:
    """Viterbi's step: add to each score of `word` that of the best path up to it."""
    closed = scores[word - 1, best_before(scores, word - 1, 0)]
    for base in range(1, scores.shape[1], 4):
        # Less `closed`, so that the sums stay small however long the text is.
        opened = max(scores[word - 1, base + BEGIN], scores[word - 1, base + INSIDE]) - closed
        scores[word, base + INSIDE] += opened
        scores[word, base + LAST] += opened


@helper
def best_before(scores: np.ndarray, word: int, following: int) -> int:
    """The best tag of `word` that the tag `following` can come after."""
    place = (following - 1) & 3
    if place == INSIDE or place == LAST:
        base = following - place
        return base + (scores[word, base + INSIDE] > scores[word, base + BEGIN])
    best = 0
    for base in range(1, scores.shape[1], 4):
        for tag in range(base + LAST, base + UNIT + 1):
            best = tag if scores[word, tag] > scores[word, best] else best
    return best
