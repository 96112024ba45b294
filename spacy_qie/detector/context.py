"""Whether a stretch of text is a unit, by the likeliest ways to read it as ordinary words.

A cost is minus the logarithm of a probability, under a unigram model of words.
"""

import numpy as np

from ..kernels import helper
from .alphabet import NOT_HAN
from .evidence import NATS_PER_LEVEL, WORD_COUNT, NgramLevels, level, look_up

REACH = 3  # the length of the longest word
IMPOSSIBLE = 1e4


@helper
def word_cost(sheet: np.ndarray, start: int, end: int, ngrams: NgramLevels) -> float:
    packed = 0
    for i in range(start, end):
        if sheet[i].number == NOT_HAN:
            return 0.0 if end - start == 1 else IMPOSSIBLE
        packed = packed << 16 | sheet[i].number
    count = level(look_up(ngrams, packed), WORD_COUNT)
    is_word = count or end - start == 1
    return ngrams.unknown_cost - count * NATS_PER_LEVEL if is_word else IMPOSSIBLE


@helper
def readings(sheet: np.ndarray, start: int, end: int, ngrams: NgramLevels) -> tuple[float, float]:
    """The lowest costs of `start:end` as words that respect both edges, and that straddle one.

    Both are net of the cost of the neighbouring characters.
    """
    low, high = start - REACH, end + REACH  # at most in the margins
    # The best costs of the text up to each of the last three offsets, the nearest first.
    respecting = (0.0, IMPOSSIBLE, IMPOSSIBLE)
    straddling = (IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE)
    before = inside = 0.0
    for stop in range(low + 1, high + 1):
        respect = straddle = IMPOSSIBLE
        for length in range(1, min(REACH, stop - low) + 1):
            first = stop - length
            cost = word_cost(sheet, first, stop, ngrams)
            straddle = min(straddle, straddling[length - 1] + cost)
            if first < start < stop or first < end < stop:
                straddle = min(straddle, respecting[length - 1] + cost)
            else:
                respect = min(respect, respecting[length - 1] + cost)
        respecting = (respect, respecting[0], respecting[1])
        straddling = (straddle, straddling[0], straddling[1])
        if stop == start:
            before = respect
        elif stop == end:
            inside = respect - before
    return inside, straddling[0] - respecting[0] + inside
