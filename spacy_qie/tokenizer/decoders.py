"""The three ways to score gaps. Each reads the slots from `find_ngrams` and fills the SCORE row."""

import numpy as np

from ..kernels.compiler import allocating_kernel, helper, kernel
from ..text.characters import DIGIT
from ..text.sheet import CODE, IDIOM_START, KIND, MARGIN, SCORE, VERDICT
from .table import IDIOM_FLAG, REACH

UNIT = 12  # the score of one unit of log-odds
SURE = 8 * UNIT  # what greedy and lattice, which do not weigh single gaps, give to each

TRAINED_LENGTH = 4
# The first gap that an n-gram of each length has a weight for, counted from its start.
FIRST_GAP = (-2, -2, -1, -1)
_LANES = np.uint64(0x00FF_00FF_00FF)
_OFFSETS = np.uint64(0x8080_8080_8080)  # adds 128 to each weight, so that no lane borrows

CPR_SCALE = 10_000
FIRST_BIGRAM = 0.2  # the least cpr with which `greedy` starts a word

NO_WORD = -(2**15)
FITNESS_SCALE = 100
NUMBER_FITNESS = 20 * FITNESS_SCALE
UNKNOWN_FITNESS = -20 * FITNESS_SCALE
_NUMERALS = np.zeros(0x10000, np.bool_)
_NUMERALS[[ord(numeral) for numeral in "第〇零一二两三四五六七八九十百千万亿"]] = True
_YEAR, _MONTH, _DAY = map(ord, "年月日")


@helper
def trained(sheet: np.ndarray, slots: np.ndarray, entries: np.ndarray, bias: int) -> None:
    """The log-odds of a cut: the bias plus the weights of all n-grams around the gap."""
    # Two integers hold the running sums of the next REACH gaps, in alternate 16-bit lanes.
    near = far = np.uint64(0)
    for i in range(MARGIN - 2, sheet.shape[1] - MARGIN + 1):
        here, after = np.uint64(i), np.uint64(i + 1)
        # By FIRST_GAP, these four all have their first weight at gap i - 1.
        four = entries[np.uint32(slots[3, here])]
        for entry in (
            entries[np.uint32(slots[0, after])],
            entries[np.uint32(slots[1, after])],
            entries[np.uint32(slots[2, here])],
            four,
        ):
            near += (entry ^ _OFFSETS) & _LANES
            far += (entry ^ _OFFSETS) >> np.uint64(8) & _LANES
        summed = i - MARGIN + 3 if i - MARGIN + 3 < REACH else REACH
        total = np.int64(near & np.uint64(0xFFFF)) - 128 * TRAINED_LENGTH * summed
        sheet[SCORE, np.uint64(i - 1)] = bias + total
        sheet[IDIOM_START, here] = four >= IDIOM_FLAG
        near, far = far, near >> np.uint64(16)


@kernel
def greedy(sheet: np.ndarray, slots: np.ndarray, cpr: np.ndarray) -> None:
    """Colson's rule: add characters to a word while its cpr does not fall."""
    start, least = MARGIN, FIRST_BIGRAM * CPR_SCALE
    for gap in range(MARGIN + 1, sheet.shape[1] - MARGIN):
        n = gap - start
        if n < len(slots) and sheet[VERDICT, gap] <= 0 and cpr[slots[n, start]] >= least:
            sheet[SCORE, gap], least = -SURE, cpr[slots[n, start]]
        else:
            sheet[SCORE, gap], start, least = SURE, gap, FIRST_BIGRAM * CPR_SCALE


@allocating_kernel
def lattice(sheet: np.ndarray, slots: np.ndarray, fitness: np.ndarray) -> np.ndarray:
    """Cut along the path of words with the greatest total fitness, and return their slots.

    `fitness[0]` is that of an unknown character. Any number or date is a word too.
    """
    stop = sheet.shape[1] - MARGIN
    best = np.full(stop + 1, -(2**62))  # of the text from each column on
    best[stop] = 0
    ends, words = np.zeros(stop, np.int64), np.zeros(stop, np.uint32)
    number_end = stop
    for start in range(stop - 1, MARGIN - 1, -1):
        for n in range(min(len(slots), stop - start)):
            slot = slots[n, start]
            if n and (slot == 0 or sheet[VERDICT, start + n] > 0):
                break
            total = best[start + n + 1] + fitness[slot]
            if total > best[start] and (n == 0 or fitness[slot] != NO_WORD):
                best[start], ends[start], words[start] = total, start + n + 1, slot
        if sheet[KIND, start] != DIGIT and not _NUMERALS[min(sheet[CODE, start], 0xFFFF)]:
            number_end = start
            continue
        unit = sheet[CODE, number_end]
        end = number_end + (unit in (_MONTH, _DAY) or (unit == _YEAR and number_end - start >= 4))
        if end > start + 1 and best[end] + NUMBER_FITNESS > best[start]:
            best[start], ends[start], words[start] = best[end] + NUMBER_FITNESS, end, 0
    sheet[SCORE] = -SURE
    start, count = MARGIN, 0
    while start < stop:
        words[count], start, count = words[start], ends[start], count + 1
        sheet[SCORE, start] = SURE
    return words[:count]
