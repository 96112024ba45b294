"""The three ways to score gaps, from the n-grams of a sheet."""

import threading
from typing import Any, NamedTuple

import numpy as np

from ..kernels import allocating_kernel, helper, kernel
from ..network import ROOM
from ..text.batch import BY_IDIOM, BY_USER, COLUMN, MARGIN, OPEN, records
from ..text.characters import BOUNDARY, DIGIT
from .phrases import Phrases, apply_phrases
from .reviser import (
    UNIT,
    WINDOW,
    Reviser,
    is_doubtful,
    join_name,
    judge_gap,
    may_open_name,
    write_window,
)
from .table import IDIOM_FLAG, write_slots

SURE = 8 * UNIT  # what greedy and lattice, which do not weigh single gaps, give to each

TRAINED_LENGTH = 4
# The first gap that an n-gram of each length has a weight for, counted from its start.
FIRST_GAP = (-2, -2, -1, -1)
_LANES = np.uint64(0x00FF_00FF_00FF)
_OFFSETS = np.uint64(0x8080_8080_8080)  # adds 128 to each weight, so that no lane borrows
_NOTHING = 128 * TRAINED_LENGTH  # the sum of one column's offsets
# The sums of the first gaps start as if empty columns came before the sheet.
_FIRST_NEAR, _FIRST_FAR = np.uint64(0x1_0003_0005 * _NOTHING), np.uint64(0x2_0004 * _NOTHING)
_INNER_WEIGHT = np.uint64(8 * (1 - FIRST_GAP[1]))  # of a pair, in its entry
_BLOCK = 512  # columns that are looked up together, so that their entries stay in the cache
_AHEAD = 5  # columns past a gap that its score depends on

CPR_SCALE = 10_000
FIRST_BIGRAM = 0.2  # the least cpr with which `greedy` starts a word

NO_WORD = -(2**15)
FITNESS_SCALE = 100
NUMBER_FITNESS = 20 * FITNESS_SCALE
UNKNOWN_FITNESS = -20 * FITNESS_SCALE
_NUMERALS = np.zeros(0x10000, np.bool_)
_NUMERALS[[ord(numeral) for numeral in "第〇零一二两三四五六七八九十百千万亿"]] = True
_YEAR, _MONTH, _DAY = map(ord, "年月日")


class Room(threading.local):
    """Each thread's arrays for `trained` to work in."""

    def __init__(self) -> None:
        slots, keys = (
            np.empty((TRAINED_LENGTH, _BLOCK + _AHEAD), np.uint32),
            np.empty(_BLOCK + _AHEAD, np.uint64),
        )
        fresh = records(2 * MARGIN + _AHEAD + 1, COLUMN)
        fresh["symbol"][MARGIN - 1] = BOUNDARY
        self.arrays = slots, keys, fresh, np.empty(WINDOW, np.uint32), ROOM.starts, ROOM.numbers


class Table(NamedTuple):
    pilots: np.ndarray
    entries: np.ndarray
    singles: np.ndarray
    bias: int


@kernel
def trained(
    table: Table,
    idioms: Phrases,
    reviser: Reviser,
    sheet: np.ndarray,
    slots: np.ndarray,
    keys: np.ndarray,
    fresh: np.ndarray,
    window: np.ndarray,
    starts: np.ndarray,
    numbers: np.ndarray,
) -> None:
    """The n-grams' scores, then idioms, and then names and doubtful gaps from left to right."""
    _score_gaps(table, sheet, slots, keys)
    apply_phrases(idioms, np.int64(BY_IDIOM), sheet)
    name_end = sure = np.int64(0)
    gap = _next_notable(reviser.hints, sheet, np.int64(MARGIN))
    while gap < len(sheet) - MARGIN:
        column, length = sheet[np.uint64(gap)], 0
        is_forced = column.verdict >= BY_USER or gap == name_end
        if is_forced and column.score < 0:
            _start_afresh(table, sheet, gap, fresh, slots, keys)
        if gap == name_end:
            column.score = max(column.score, sure)
        may_be_name = may_open_name(reviser.hints, sheet, gap)
        doubtful = not is_forced and is_doubtful(sheet, gap) and len(reviser.gaps.templates) > 0
        if may_be_name or doubtful:
            write_window(reviser.letters, sheet, gap, window)
        if may_be_name:
            length, sure = join_name(reviser.names, sheet, gap, window, starts, numbers)
        if doubtful and not length:
            column.score = judge_gap(reviser.gaps, window, starts, numbers)
        for inner in range(gap, gap + max(length, 1)):
            _settle_gap(sheet[np.uint64(inner)])
        name_end = gap + length
        gap = name_end if length else _next_notable(reviser.hints, sheet, gap + 1)
    for margin in range(MARGIN):
        sheet[margin].is_cut = sheet[len(sheet) - 1 - margin].is_cut = True


@helper(forceinline=True)
def _next_notable(hints: np.ndarray, sheet: np.ndarray, gap: int) -> int:
    """The first gap from `gap` on that needs a second look. Those before it are settled."""
    while gap < len(sheet) - MARGIN:
        column = sheet[np.uint64(gap)]
        is_overruled = (column.verdict >= BY_USER) & (column.score < 0)
        if may_open_name(hints, sheet, gap) | is_doubtful(sheet, gap) | is_overruled:
            break
        _settle_gap(column)
        gap += 1
    return gap


@helper
def _start_afresh(
    table: Table,
    sheet: np.ndarray,
    gap: int,
    fresh: np.ndarray,
    slots: np.ndarray,
    keys: np.ndarray,
) -> None:
    """A word has ended where the n-grams saw none end, so they misread what follows it too."""
    for at in range(MARGIN, len(fresh)):
        fresh[at].symbol = sheet[min(gap + at - MARGIN, len(sheet) - 2)].symbol
    _score_gaps(table, fresh, slots, keys)
    for ahead in range(1, MARGIN + 1):
        sheet[gap + ahead].score = fresh[MARGIN + ahead].score


@helper
def _score_gaps(table: Table, sheet: np.ndarray, slots: np.ndarray, keys: np.ndarray) -> None:
    """The log-odds of a cut are the bias plus the weights of all n-grams around the gap."""
    pilots, entries, singles, bias = table
    # Two integers hold the running sums of the next six gaps, in alternate 16-bit lanes.
    near, far = _FIRST_NEAR, _FIRST_FAR
    for first in range(0, len(sheet), _BLOCK):
        block = sheet[first : first + _BLOCK + _AHEAD]
        write_slots(block, pilots, entries, singles, slots, keys)
        for gap in range(np.uint64(0), np.uint64(max(min(_BLOCK, len(block) - MARGIN), 0))):
            here, after = gap + np.uint64(1), gap + np.uint64(2)
            # By FIRST_GAP, these four all have their first weight at this gap.
            two, three = entries[slots[1, after]], entries[slots[2, here]]
            four = entries[slots[3, here]]
            for entry in (entries[slots[0, after]], two, three, four):
                near += (entry ^ _OFFSETS) & _LANES
                far += (entry ^ _OFFSETS) >> np.uint64(8) & _LANES
            block[gap].score = bias + np.int64(near & np.uint64(0xFFFF)) - 6 * _NOTHING
            block[here].opens_idiom |= (three | four) >= IDIOM_FLAG
            block[after].opens_idiom, block[after].pair = two >= IDIOM_FLAG, two >> _INNER_WEIGHT
            near, far = far, near >> np.uint64(16)


@kernel
def greedy(sheet: np.ndarray, slots: np.ndarray, cpr: np.ndarray) -> None:
    """Colson's rule: add characters to a word while its cpr does not fall."""
    start, least = 0, FIRST_BIGRAM * CPR_SCALE
    for gap in range(1, len(sheet)):
        n = gap - start
        if n < len(slots) and sheet[gap].verdict <= 0 and cpr[slots[n, start]] >= least:
            sheet[gap].score, least = -SURE, cpr[slots[n, start]]
        else:
            sheet[gap].score, start, least = SURE, gap, FIRST_BIGRAM * CPR_SCALE
    _settle(sheet)


@allocating_kernel
def lattice(sheet: np.ndarray, slots: np.ndarray, fitness: np.ndarray) -> np.ndarray:
    """Cut along the path of words with the greatest total fitness, and return their slots.

    `fitness[0]` is that of an unknown character. Any number or date is a word too.
    """
    stop = len(sheet) - 1
    best = np.full(stop + 1, -(2**62))  # of the text from each column on
    best[stop] = 0
    ends, words = np.zeros(stop, np.int64), np.zeros(stop, np.uint32)
    number_end = stop
    for start in range(stop - 1, -1, -1):
        for n in range(min(len(slots), stop - start)):
            slot = slots[n, start]
            if n and (slot == 0 or sheet[start + n].verdict > 0):
                break
            total = best[start + n + 1] + fitness[slot]
            if total > best[start] and (n == 0 or fitness[slot] != NO_WORD):
                best[start], ends[start], words[start] = total, start + n + 1, slot
        if sheet[start].kind != DIGIT and not _NUMERALS[min(sheet[start].code, 0xFFFF)]:
            number_end = start
            continue
        unit = sheet[number_end].code
        end = number_end + (unit in (_MONTH, _DAY) or (unit == _YEAR and number_end - start >= 4))
        if end > start + 1 and best[end] + NUMBER_FITNESS > best[start]:
            best[start], ends[start], words[start] = best[end] + NUMBER_FITNESS, end, 0
    start = count = 0
    while start < stop:
        for gap in range(start, ends[start]):
            sheet[gap].score = SURE if gap == start else -SURE
        words[count], start, count = words[start], ends[start], count + 1
    _settle(sheet)
    return words[:count]


@helper
def _settle(sheet: np.ndarray) -> None:
    for gap in range(len(sheet)):
        _settle_gap(sheet[np.uint64(gap)])


@helper(forceinline=True)
def _settle_gap(column: Any) -> None:
    column.is_cut = (column.verdict > 0) | ((column.verdict == OPEN) & (column.score > 0))
