"""The work sheet of one text: a column for each character and for the gap before it."""

from typing import Any

import numpy as np
from numba import njit

from .characters import (
    BOUNDARY,
    CODE_MASK,
    DIGIT,
    HANZI,
    KIND_SHIFT,
    POINT,
    SPACE,
    SYMBOLS,
    WHITE,
)
from .jit import kernel

(
    CODE,  # the folded code point
    KIND,
    SYMBOL,  # what the models see
    OFFSET,  # where the character starts in the UTF-8 bytes
    VERDICT,  # what a rule says of the gap
    SCORE,  # what the decoder says: above 0 is a cut
    IDIOM_START,  # 1 where the decoder met the first characters of an idiom
) = range(7)
ROWS = IDIOM_START + 1

# Character i is in column i + MARGIN, so that kernels can look past both ends of the text.
MARGIN = 4

# A verdict is a reason, positive for a cut and negative for none. An open gap is the decoder's.
OPEN, UNICODE, SOLID, USER, HINT, IDIOM, ASK = range(7)


@kernel
def read(data: bytes, characters: np.ndarray) -> np.ndarray:
    """A sheet with the characters of `data`, which is valid UTF-8."""
    length = 0
    for at in range(len(data)):
        length += data[at] & 0xC0 != 0x80
    sheet = np.zeros((ROWS, length + 2 * MARGIN), np.int32)
    at, before = 0, WHITE
    for i in range(MARGIN, MARGIN + length):
        sheet[OFFSET, i] = at
        code, at = _decode(data, at)
        kind: Any = np.int64(characters[code] >> KIND_SHIFT)
        code ^= characters[code] & CODE_MASK
        sheet[CODE, i] = sheet[SYMBOL, i] = code
        if kind != HANZI:
            if kind == SPACE and before in (SPACE, WHITE):
                kind = WHITE
            elif kind == DIGIT and before == POINT and sheet[KIND, i - 2] == DIGIT:
                sheet[KIND, i - 1], sheet[SYMBOL, i - 1] = DIGIT, SYMBOLS[DIGIT]
            sheet[SYMBOL, i] = SYMBOLS[kind]
        sheet[KIND, i] = before = kind
    sheet[OFFSET, MARGIN + length] = at
    sheet[SYMBOL, MARGIN - 1] = sheet[SYMBOL, MARGIN + length] = BOUNDARY
    return sheet


@njit(inline="always")
def _decode(data: bytes, at: int) -> tuple[int, int]:
    """The code point at byte `at`, and where the next one starts."""
    lead = data[at]
    if lead < 0x80:
        return lead, at + 1
    second = data[at + 1] & 63
    if lead < 0xE0:
        return (lead & 31) << 6 | second, at + 2
    third = data[at + 2] & 63
    if lead < 0xF0:
        return (lead & 15) << 12 | second << 6 | third, at + 3
    return (lead & 7) << 18 | second << 12 | third << 6 | data[at + 3] & 63, at + 4


@kernel
def token_ends(sheet: np.ndarray) -> np.ndarray:
    """The columns of all cuts after the start of the text."""
    stop = sheet.shape[1] - MARGIN
    ends = np.empty(stop, np.int32)
    count = 0
    for i in range(MARGIN + 1, stop + 1):
        # No branch here, since cuts cannot be predicted.
        ends[count] = i
        verdict = sheet[VERDICT, i]
        count += (verdict > 0) | ((verdict == OPEN) & (sheet[SCORE, i] > 0))
    return ends[:count]


def gaps(sheet: np.ndarray, row: int) -> np.ndarray:
    """A view of one row, by offset in the text from 0 to its length."""
    return sheet[row, MARGIN : 1 - MARGIN]
