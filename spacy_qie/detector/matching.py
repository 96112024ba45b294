"""One compiled pass over a text: listed, misspelt and unseen expressions, with overlaps settled."""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment"

import math

import numpy as np

from ..kernels.compiler import helper, kernel
from ..kernels.hashing import EMPTY_KEY, extend
from ..lexicon.entries import (
    COUNT,
    IDIOM,
    IS_USERS,
    LABEL,
    MATCH,
    MISSPELT,
    NONE,
    PREFAB,
    PROPER,
    STANDARD,
    UNSEEN,
)
from .alphabet import NOT_HAN
from .context import IMPOSSIBLE, readings
from .evidence import FREQUENCY, NOTE, ask_for_pilot, ask_for_slot, level, look_up
from .features import MEASURES, SYMBOLS, describe, is_candidate, judge
from .keys import NEAR_KEYS, NO_ROW, ask_for_bits, may_hold, near_key, next_row
from .misspellings import context_odds, likeliest_meant
from .sheet import EDGE, FOLDED, FOUR, LOCKED, NUMBER, ONSETS, write_characters, write_edges

# A token is negative where the span's edge splits one. The total is that of `_offer`.
SPAN = np.dtype(
    [(name, np.int32) for name in ("start", "end", "first", "last", "label", "match", "row")]
    + [("chance", np.float64), ("total", np.float64)],
    align=True,
)
# The items of `settings`. The last is followed by whether each label is wanted.
THRESHOLD, IDIOM_THRESHOLD, UNKNOWN_COST, FIND_MISSPELT, FIND_UNSEEN, WANTED = range(6)

# Log-odds, set on development data.
_SPLIT_COST = 4.0  # against each edge that falls inside a token
_ACCIDENTS = 1.2  # a count of strings overstates how often they are the expression
_MAX_ODDS = 6.0
# Most rare phrases in the shape of an idiom are a writer's own, so they must look very like one.
_CONVENTIONAL, _SURE_OF_RARE = 5, 0.9  # the level of ten occurrences in the corpus; a probability
_USERS_COUNT = 1000  # how frequent we take a user's expression to be, at least
_AHEAD = 8  # characters, about as long as a read from memory takes


@kernel
def find_expressions(
    settings: np.ndarray,
    characters: np.ndarray,
    likeness: np.ndarray,
    sounds: np.ndarray,
    pilots: np.ndarray,
    slots: np.ndarray,
    bits: np.ndarray,
    table: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    spelled: np.ndarray,
    embeddings: np.ndarray,
    hidden: np.ndarray,
    output: np.ndarray,
    codes: np.ndarray,
    tokens: np.ndarray,
    locked: np.ndarray,
    sheet: np.ndarray,
    features: np.ndarray,
    spans: np.ndarray,
) -> int:
    """How many spans there are. They come first in `spans`, which has room for each character.

    `spelled` holds the lexicon's numbers. `sheet` and `features` are to work in.
    """
    folded, numbers, edges = sheet[FOLDED], sheet[NUMBER], sheet[EDGE]
    write_characters(sheet, codes, characters, likeness)
    write_edges(sheet, tokens, locked)
    unknown, threshold = settings[UNKNOWN_COST], settings[THRESHOLD]
    work, top = features[SYMBOLS + MEASURES :], len(spans)
    for start in range(len(codes) + _AHEAD - 1, -1, -1):
        _ask_ahead(sheet, start, bits, pilots, slots)
        if start >= len(codes) or edges[start] == LOCKED:
            continue
        packed, onsets = sheet[FOUR, start], sheet[ONSETS, start]
        unlisted = packed != 0 and edges[start + 4] != LOCKED
        key = extend(EMPTY_KEY, folded[start])
        for end in range(start + 2, len(codes) + 1):
            key = extend(key, folded[end - 1])
            if not may_hold(bits, key):
                break
            row = next_row(table, key, 0)[0]
            if row == NO_ROW or edges[end] == LOCKED:
                continue
            unlisted &= end != start + 4
            standard = np.int64(rows[row, STANDARD])
            label, users = np.int64(rows[standard, LABEL]), rows[standard, IS_USERS]
            count = max(rows[standard, COUNT] + 1, _USERS_COUNT * users)
            inside, across = readings(numbers, start, end, pilots, slots, unknown)
            split = _split_edges(edges, start, end)
            odds = across - min(inside, unknown - math.log(count) + _ACCIDENTS)
            odds -= _SPLIT_COST * split
            if label == IDIOM or users or not split or _spills(edges, start, end, label):
                rank = (8.0 if users else 4.0 if label == IDIOM else 1.5) + math.log(count) / 100
                span = start, end, label, np.int64(rows[row, MATCH]), standard
                top = _offer(spans, top, span, _chance(odds), rank, threshold)
        if not unlisted:
            continue
        meant, odds = NO_ROW, -np.inf
        for choice in range(NEAR_KEYS if settings[FIND_MISSPELT] else 0):
            key = near_key(packed, onsets, choice)
            if may_hold(bits, key):
                row, row_odds = likeliest_meant(
                    key, packed, table, rows, offsets, spelled, likeness, sounds, pilots, slots
                )
                meant, odds = (row, row_odds) if row_odds > odds else (meant, odds)
        end = start + 4
        split = _split_edges(edges, start, end)
        at_best = odds + context_odds(IMPOSSIBLE, IMPOSSIBLE, split, True)
        if meant != NO_ROW and _chance(at_best) >= threshold:
            inside, across = readings(numbers, start, end, pilots, slots, unknown)
            pause = end == len(codes) or numbers[end] == NOT_HAN
            odds += context_odds(inside, across, split, pause)
            label = np.int64(rows[meant, LABEL])
            span = start, end, label, MISSPELT, meant
            top = _offer(spans, top, span, _chance(odds), 2.0 - label, threshold)
        if not split and settings[FIND_UNSEEN] and is_candidate(packed, pilots, slots):
            describe(packed, False, pilots, slots, features)
            judge(features, embeddings, hidden, output, work)
            if 1 - work[NONE] < threshold or look_up(pilots, slots, packed | NOTE):
                continue
            attested = level(look_up(pilots, slots, packed), FREQUENCY) >= _CONVENTIONAL
            sure = max(settings[IDIOM_THRESHOLD], 0.0 if attested else _SURE_OF_RARE)
            label, chance = _verdict(work, sure)
            span = start, end, label, UNSEEN, NO_ROW
            top = _offer(spans, top, span, chance, 1.0, threshold)
    return _settle(spans, top, edges, settings)


@helper(forceinline=True)
def _ask_ahead(
    sheet: np.ndarray, start: int, bits: np.ndarray, pilots: np.ndarray, slots: np.ndarray
) -> None:
    """Start loading what the search will read when it has come further left than `start`."""
    if start >= _AHEAD:
        at = np.uint64(start - _AHEAD)
        packed, first = sheet[FOUR, at], extend(EMPTY_KEY, sheet[FOLDED, at])
        ask_for_bits(bits, extend(first, sheet[FOLDED, at + np.uint64(1)]))
        if packed:
            for choice in range(NEAR_KEYS):
                ask_for_bits(bits, near_key(packed, sheet[ONSETS, at], choice))
            ask_for_pilot(pilots, packed)
            ask_for_pilot(pilots, packed & 0xFFFFFFFF)
    at = start - _AHEAD // 2
    if 0 <= at < sheet.shape[1] and sheet[FOUR, at]:
        packed = sheet[FOUR, at]
        ask_for_slot(pilots, slots, packed * ((sheet[EDGE, at] | sheet[EDGE, at + 4]) >= 0))
        ask_for_slot(pilots, slots, packed & 0xFFFFFFFF)


@helper
def _split_edges(edges: np.ndarray, start: int, end: int) -> int:
    return (edges[start] < 0) + (edges[end] < 0)


@helper
def _spills(edges: np.ndarray, start: int, end: int, label: int) -> bool:
    """Whether a prefab lies across tokens. Within one token, it is part of a longer word."""
    for i in range(start + 1, end):
        if edges[i] >= 0:
            return label == PREFAB
    return False


@helper
def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-max(min(odds, _MAX_ODDS), -30.0)))


@helper
def _verdict(probabilities: np.ndarray, sure: float) -> tuple[int, float]:
    """A set phrase is an idiom only where that alone is likely."""
    phrase = np.float64(probabilities[IDIOM] + probabilities[PREFAB])
    if probabilities[PROPER] > phrase:
        return PROPER, np.float64(probabilities[PROPER])
    return IDIOM if probabilities[IDIOM] >= sure else PREFAB, min(phrase, 1.0)


@helper
def _offer(
    spans: np.ndarray,
    top: int,
    span: tuple[int, int, int, int, int],
    chance: float,
    rank: float,
    threshold: float,
) -> int:
    """Put a span before `spans[top:]`, which start no earlier, if it gains. Return the new top.

    A total is the highest sum of length × confidence × rank of disjoint spans from there on.
    """
    start, end, label, match, row = span
    rest = top
    while rest < len(spans) and spans[rest].start < end:
        rest += 1
    total = (spans[rest].total if rest < len(spans) else 0) + (end - start) * chance * rank
    if label == NONE or not chance >= threshold or (top < len(spans) and total < spans[top].total):
        return top
    top -= top == len(spans) or spans[top].start > start
    new = spans[top]
    new.start, new.end, new.label, new.match, new.row = start, end, label, match, row
    new.chance, new.total = chance, total
    return top


@helper
def _settle(spans: np.ndarray, top: int, edges: np.ndarray, settings: np.ndarray) -> int:
    """Move the wanted ones of the best disjoint spans to the front, and count them."""
    count = done = 0
    for i in range(top, len(spans)):
        span = spans[i]
        if span.start >= done:
            done, span.first, span.last = span.end, edges[span.start], edges[span.end]
            if settings[WANTED + span.label]:
                spans[count] = span
                count += 1
    return count
