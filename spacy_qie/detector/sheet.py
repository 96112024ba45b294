"""The detector's work sheet of one text: a column for each character, and one for the end."""

import numpy as np

from ..kernels.compiler import kernel
from .alphabet import MAX_NUMBER, NOT_HAN, NUMBER_BITS
from .slips import ONSET

(
    FOLDED,  # the folded code point
    NUMBER,
    FOUR,  # the packed numbers of four Han characters from here on, or 0
    ONSETS,  # their packed onsets
    EDGE,  # how many tokens end by this offset, or INSIDE or LOCKED within a token
) = range(5)
ROWS = EDGE + 1
INSIDE, LOCKED = -1, -2


def blank_sheet(length: int) -> np.ndarray:
    return np.empty((ROWS, length + 1), np.int64)


@kernel
def write_characters(
    sheet: np.ndarray, codes: np.ndarray, characters: np.ndarray, likeness: np.ndarray
) -> None:
    """Fill all rows but EDGE."""
    packed = onsets = run = np.int64(0)
    sheet[FOLDED, -1] = sheet[NUMBER, -1] = sheet[FOUR, -1] = 0
    for i in range(len(codes) - 1, -1, -1):
        at = np.uint64(i)  # unsigned, which spares Numba's check for negative indices
        known = codes[at] < len(characters)
        number = np.uint32(characters[codes[at]] & MAX_NUMBER if known else NOT_HAN)
        packed = packed >> 16 | np.int64(number) << 48
        onsets = onsets >> 16 | np.int64(likeness[number, ONSET]) << 48
        run = (run + 1) * (number != NOT_HAN)
        sheet[FOLDED, at] = characters[codes[at]] >> NUMBER_BITS if known else codes[at]
        sheet[NUMBER, at], sheet[FOUR, at], sheet[ONSETS, at] = number, packed * (run >= 4), onsets


@kernel
def write_edges(sheet: np.ndarray, tokens: np.ndarray, locked: np.ndarray) -> None:
    """`tokens` has each token's offset and length. `locked` is empty or has an item an offset."""
    edges = sheet[EDGE]
    for i in range(len(edges)):
        edges[i] = LOCKED if i < len(locked) and locked[i] else INSIDE
    for token in range(len(tokens)):
        start, end = tokens[token, 0], tokens[token, 0] + tokens[token, 1]
        if start <= end < len(edges):
            edges[start], edges[end] = token, token + 1
