"""What the network sees of four characters in no list."""

import numpy as np

from ..kernels import helper, kernel
from .evidence import (
    CPR,
    EXACT_COUNTS,
    FIELDS,
    FREQUENCY,
    IN_IDIOMS,
    MAX_LEVEL,
    ONLY_LISTED,
    WORD_CLASS,
    NgramLevels,
    level,
    look_up,
)

# A candidate's row starts with the embedding rows of its four characters and of the word classes
# of its halves. The measures follow.
SYMBOLS = 6
MEASURES = FIELDS + 1 + 9 * 4 + 6
WORD_CLASSES = MAX_LEVEL + 1

_LEVELS = np.arange(MAX_LEVEL + 1)
_LOG_COUNTS = np.where(_LEVELS < EXACT_COUNTS, np.log1p(_LEVELS), _LEVELS / 4 + 0.2) / 2


@helper
def extract_features(packed: int, listed: bool, ngrams: NgramLevels, row: np.ndarray) -> None:
    """Fill a candidate's `row`. A `listed` idiom is not among those that share its parts."""
    whole, at = look_up(ngrams, packed), SYMBOLS
    attested = level(whole, FREQUENCY) > ONLY_LISTED
    for field in range(FIELDS):
        row[at + field] = _scaled(whole, field) if attested else 0
    row[at + FIELDS] = not attested
    at += FIELDS + 1
    for length in range(1, 4):
        for i in range(5 - length):
            part = packed >> 16 * (4 - length - i) & (1 << 16 * length) - 1
            found = look_up(ngrams, part)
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


@kernel
def extract_each(
    packed: np.ndarray, listed: np.ndarray, ngrams: NgramLevels, rows: np.ndarray
) -> None:
    for i in range(len(packed)):
        extract_features(packed[i], listed[i], ngrams, rows[i])
