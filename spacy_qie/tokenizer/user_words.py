"""The user's words. One with a count, or a hint, is evidence that competes with its neighbours.

Its weight must pay for the cuts that it adds and removes against the model's opinion. Removing
cuts is free in a word that is news to the model: that is what a list teaches.
"""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, return-value"

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..kernels import bind, helper, kernel
from ..kernels.hashing import EMPTY_KEY, extend
from ..kernels.key_table import NO_ROW, first_row, may_hold
from ..text.batch import BY_LIST, BY_USER, MARGIN, OPEN, SOLID, Batch, records
from ..text.folding import to_codes
from ..workers import batched
from .decoders import UNIT
from .model import Model
from .phrases import ALWAYS, FIT, Phrases, apply_phrases, make_token

Step = Callable[[np.ndarray], None]
MAX_LENGTH = 200
RULE, HINT = -1, -2  # in place of a count
_SPLIT, _UNSEEN = 1, 2  # the model splits the word when it stands alone; its table lacks it
_NO_WORD = -ALWAYS  # the weight of a count of 0


class Weighting(NamedTuple):
    """A word's weight in log-odds. `benchmarks.word_lists` chooses these on development data."""

    base: float
    new: float  # more, for each inner gap of a word, times its _SPLIT + _UNSEEN
    log_count: float
    doubt: float  # the most that one character may spend on breaking off a token


WEIGHTING = Weighting(4, 3, 0.15, 2)
_HINT_COUNT = 100
_STEP = np.dtype([("total", np.int64), ("end", np.int64), ("holds", np.int64)])


def compile_words(
    counts: Mapping[str, int], model: Model, tokenize: Callable[[Sequence[str]], Batch]
) -> tuple[Step | None, Step | None]:
    """The steps before and after the decoder. Of two words that fold alike, the later counts.

    `tokenize` knows no user's words.
    """
    if not counts:
        return None, None
    words, numbers = list(counts)[::-1], np.fromiter(counts.values(), np.int64)[::-1]
    phrases, is_rule = Phrases.of(words, model.characters), numbers == RULE
    force = bind(apply_phrases, phrases, BY_USER) if is_rule.any() else None
    if is_rule.all():
        return force, None
    news = np.concatenate([_news(tokenize(part), model) for part in batched(words)])
    gaps = np.fromiter(map(len, words), np.int16) - 1
    log_counts = np.log(np.where(numbers > 0, numbers, _HINT_COUNT))
    odds = WEIGHTING.base + WEIGHTING.log_count * log_counts
    odds += WEIGHTING.new * gaps * news
    phrases.weights[:] = np.select(
        [is_rule, numbers == 0], [ALWAYS, _NO_WORD], np.rint(odds * UNIT)
    )
    weigh = bind(_weigh, phrases, news, round(WEIGHTING.doubt * UNIT))
    return force, lambda sheet: weigh(sheet, records(len(sheet) + 1, _STEP))


def check_word(word: object) -> str:
    """A user's word without the whitespace around it."""
    if not isinstance(word, str) or not 0 < len(stripped := word.strip()) <= MAX_LENGTH:
        raise InputError(f"A word has 1 to {MAX_LENGTH} characters, not {word!r:.40}.")
    if not stripped.isprintable():
        if len(stripped.splitlines()) > 1:
            raise InputError(f"A word lies on one line, unlike {word!r:.40}.")
        to_codes(word)  # refuses a surrogate
    return stripped


def _news(batch: Batch, model: Model) -> np.ndarray:
    """What each text of the batch, as a word, has to tell the model."""
    origins, cuts = np.array(batch.origins()), batch.sheet["is_cut"].cumsum()
    starts, gaps, slots = origins[:-1], np.diff(origins) - MARGIN - 1, model.slots(batch.sheet)
    is_seen = slots[gaps.clip(max=len(slots) - 1), starts] > 0
    return (_SPLIT * (cuts[starts + gaps] > cuts[starts]) + _UNSEEN * ~is_seen).astype(np.uint8)


@kernel
def _weigh(
    phrases: Phrases, news: np.ndarray, doubt: int, sheet: np.ndarray, steps: np.ndarray
) -> None:
    """Make tokens of the disjoint words that gain most together, on a settled sheet.

    A step has the highest gain from its column on, and the end of the word that starts it.
    No single character breaks off a token that `holds`: a listed one, or a long one, like a name.
    A longer word splits a token only if the model has never seen that word.
    """
    table, weights = phrases
    start, key = 0, EMPTY_KEY
    for end in range(1, len(sheet)):
        key = extend(key, np.int64(sheet[end - 1].code))
        if sheet[end].is_cut:
            if end > start + 2 or (end > start + 1 and first_row(table, key) != NO_ROW):
                for column in range(start, end):
                    steps[column].holds = True
            start, key = end, EMPTY_KEY
    for start in range(len(sheet) - 1, 0, -1):
        step, key, inner = steps[start], EMPTY_KEY, 0
        step.total = steps[start + 1].total
        for end in range(start + 1, len(sheet) if sheet[start].verdict > -SOLID else 0):
            key = extend(key, np.int64(sheet[end - 1].code))
            if not may_hold(table, key):
                break
            row = first_row(table, key)
            if row != NO_ROW and weights[row] == _NO_WORD:
                _split(sheet, start, end)
            elif row != NO_ROW and weights[row] != ALWAYS and sheet[end].verdict > -SOLID:
                edges = min(_odds(sheet, start), 0) + min(_odds(sheet, end), 0)
                may_spend = doubt * (not step.holds) if end == start + 1 else 0
                if edges < -may_spend and (end == start + 1 or news[row] < _UNSEEN):
                    continue
                gain = weights[row] + edges - (0 if news[row] else inner)
                if gain > 0 and gain + steps[end].total >= step.total:
                    step.total, step.end = gain + steps[end].total, end
            if sheet[end].verdict == BY_USER:
                break
            inner += max(_odds(sheet, end), 0)
    start = 0
    while start < len(sheet):
        if steps[start].end:
            make_token(sheet, start, steps[start].end, BY_LIST)
        start = max(start + 1, steps[start].end)


@helper
def _odds(sheet: np.ndarray, gap: int) -> int:
    """Those of a cut. A rule counts as the least that keeps an idiom from fitting."""
    column = sheet[gap]
    return np.int64(column.score) if column.verdict == OPEN else -FIT if column.is_cut else FIT


@helper
def _split(sheet: np.ndarray, start: int, end: int) -> None:
    """If `start:end` is one token, cut it where the model minds least and no rule forbids it."""
    best = 0
    for gap in range(start + 1, end):
        if sheet[gap].is_cut:
            return
        is_free = sheet[gap].verdict != -SOLID and sheet[gap].verdict != -BY_USER
        if is_free and (not best or sheet[gap].score > sheet[best].score):
            best = gap
    if best and sheet[start].is_cut and sheet[end].is_cut:
        sheet[best].is_cut, sheet[best].verdict = True, BY_LIST
