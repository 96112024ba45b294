"""What the model sees of four characters in no list, and its forward pass inside a kernel."""

import math

import numpy as np

from ..kernels.compiler import allocating_kernel, helper
from .evidence import (
    CPR,
    EXACT_COUNTS,
    FIELDS,
    FREQUENCY,
    IN_IDIOMS,
    MAX_LEVEL,
    ONLY_LISTED,
    WORD_CLASS,
    WORD_COUNT,
    level,
    look_up,
)
from .sheet import EDGE, FOUR

# A candidate's row starts with the embedding rows of its four characters and of the word classes
# of its halves. The measures follow.
SYMBOLS = 6
MEASURES = FIELDS + 1 + 9 * 4 + 6
WORD_CLASSES = MAX_LEVEL + 1
BLOCK = 32  # inputs that the compiled loop takes at once. A remainder takes longer than the rest

_LEVELS = np.arange(MAX_LEVEL + 1)
_LOG_COUNTS = np.where(_LEVELS < EXACT_COUNTS, np.log1p(_LEVELS), _LEVELS / 4 + 0.2) / 2
_COMMON_PAIR, _FUNCTION_WORD = 11, 22  # levels: 250 and 60,000 occurrences, or 200 idioms


@helper
def is_candidate(packed: int, pilots: np.ndarray, slots: np.ndarray) -> bool:
    """Whether the corpus holds the four characters together, or is too small to tell.

    It would have kept an expression that has common pairs, or a function word rare in idioms.
    """
    if level(look_up(pilots, slots, packed), FREQUENCY) > ONLY_LISTED:
        return True
    for i in range(4):
        single = look_up(pilots, slots, packed >> 48 - 16 * i & 0xFFFF)
        if level(single, WORD_COUNT) >= _FUNCTION_WORD > level(single, IN_IDIOMS + i):
            return False
    common = 0
    for shift in range(0, 48, 16):
        pair = look_up(pilots, slots, packed >> shift & 0xFFFFFFFF)
        common += level(pair, FREQUENCY) >= _COMMON_PAIR
    return common < 2


@helper
def describe(
    packed: int, listed: bool, pilots: np.ndarray, slots: np.ndarray, row: np.ndarray
) -> None:
    """Fill a candidate's `row`. A `listed` idiom is not among those that share its parts."""
    whole, at = look_up(pilots, slots, packed), SYMBOLS
    attested = level(whole, FREQUENCY) > ONLY_LISTED
    for field in range(FIELDS):
        row[at + field] = _scaled(whole, field) if attested else 0
    row[at + FIELDS] = not attested
    at += FIELDS + 1
    for length in range(1, 4):
        for i in range(5 - length):
            part = packed >> 16 * (4 - length - i) & (1 << 16 * length) - 1
            found = look_up(pilots, slots, part)
            shared = level(found, IN_IDIOMS + i)
            row[at] = _scaled(found, FREQUENCY)
            row[at + 1] = _scaled(found, CPR) if length > 1 else 0
            row[at + 2] = level(found, WORD_CLASS) > 0
            row[at + 3] = _LOG_COUNTS[shared - (listed and 0 < shared < EXACT_COUNTS)]
            at += 4
            if length == 1:
                row[i] = WORD_CLASSES + part
            elif length == 2 and i != 1:
                row[4 + i // 2] = level(found, WORD_CLASS)
    for i in range(4):  # repeated characters: AABB, ABAC and the like
        for j in range(i):
            row[at] = row[i] == row[j]
            at += 1


@helper
def _scaled(found: int, field: int) -> float:
    return level(found, field) * (1 / 6) - 2


@allocating_kernel
def describe_all(
    packed: np.ndarray, listed: np.ndarray, pilots: np.ndarray, slots: np.ndarray
) -> np.ndarray:
    rows = np.empty((len(packed), SYMBOLS + MEASURES), np.float32)
    for i in range(len(packed)):
        describe(packed[i], listed[i], pilots, slots, rows[i])
    return rows


@allocating_kernel
def find_candidates(sheet: np.ndarray, pilots: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """The starts of the candidates that split no token."""
    starts, count = np.empty(sheet.shape[1], np.int64), 0
    for start, packed in enumerate(sheet[FOUR]):
        if packed and sheet[EDGE, start] >= 0 and sheet[EDGE, start + 4] >= 0:
            starts[count] = start
            count += is_candidate(packed, pilots, slots)
    return starts[:count]


@helper(fastmath=True)
def judge(
    row: np.ndarray,
    embeddings: np.ndarray,
    hidden: np.ndarray,
    output: np.ndarray,
    work: np.ndarray,
) -> None:
    """Put each label's probability at the start of `work`.

    This is the network of `spacy_qie.CandidateClassifier.v1`. Each layer's last column is its bias,
    after which `hidden` has zeros up to a multiple of BLOCK.
    """
    width, size, units = embeddings.shape[1], hidden.shape[1], len(hidden)
    inputs, states = work[len(output) :], work[len(output) + size :]
    for symbol in range(SYMBOLS):
        last = len(embeddings) - 1
        embedding = np.int64(row[symbol]) if row[symbol] < last else last
        for k in range(width):
            inputs[symbol * width + k] = embeddings[embedding, k]
    # Parallel halves: the first character with the third, and the second with the last.
    for k in range(2 * width):
        inputs[SYMBOLS * width + k] = inputs[k] * inputs[2 * width + k]
    for k in range(MEASURES):
        inputs[(SYMBOLS + 2) * width + k] = row[SYMBOLS + k]
    for k in range((SYMBOLS + 2) * width + MEASURES, size):
        inputs[k] = 1
    states[units] = 1
    for unit in range(units):
        total, weights = np.float32(0), hidden[unit]
        for k in range(np.uint64(size)):  # unsigned, so that the loop is vectorised
            total += weights[k] * inputs[k]
        states[unit] = total if total > 0 else np.float32(0)
    norm = 0.0
    for label in range(len(output)):
        total = np.float32(0)
        for unit in range(np.uint64(units + 1)):
            total += output[label, unit] * states[unit]
        work[label] = math.exp(40.0 if total > 40 else -40.0 if total < -40 else total)
        norm += work[label]
    for label in range(len(output)):
        work[label] /= norm
