"""The work sheet of one text: a column for each character and for the gap before it."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..kernels.compiler import helper, kernel
from .characters import BOUNDARY, CODE_MASK, DIGIT, HANZI, KIND_SHIFT, POINT, SPACE, SYMBOLS, WHITE
from .folding import to_codes

(
    CODE,  # the folded code point
    KIND,
    SYMBOL,  # what the models see
    OFFSET,  # where the character starts in the UTF-8 bytes
    VERDICT,  # what a rule says of the gap
    SCORE,  # what the decoder says: above 0 is a cut
    IDIOM_START,  # 1 where the decoder met the first characters of an idiom
    END,  # at k, the column in which token k ends
    SPARE,  # this row and the rest are for any kernel to work in
) = range(9)
ROWS = SPARE + 4

# Character i is in column i + MARGIN, so that kernels can look past both ends of the text.
MARGIN = 4
MAX_CHARACTERS = 100_000_000  # the sheet counts bytes in 32 bits

# A verdict is a reason, positive for a cut and negative for none. An open gap is the decoder's.
OPEN, UNICODE, SOLID, USER, HINT, IDIOM, ASK = range(7)


def blank_sheet(length: int) -> np.ndarray:
    return np.zeros((ROWS, length + 2 * MARGIN), np.int32)


def read(text: str, characters: np.ndarray) -> np.ndarray:
    """A sheet with the characters of `text`."""
    data, sheet = encode(text), blank_sheet(len(text))
    write_characters(sheet, data, characters)
    return sheet


def encode(text: str) -> bytes:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A text has at most {MAX_CHARACTERS:,} characters: split it.")
    try:
        return str.encode(text)
    except UnicodeEncodeError:
        to_codes(text)  # says where the surrogate is
        raise


@kernel
def write_characters(sheet: np.ndarray, data: bytes, characters: np.ndarray) -> None:
    """Fill a blank sheet that is as long as the text whose UTF-8 is `data`."""
    stop = sheet.shape[1] - MARGIN
    at, before = 0, WHITE
    for i in range(MARGIN, stop):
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
    sheet[OFFSET, stop] = at
    sheet[SYMBOL, MARGIN - 1] = sheet[SYMBOL, stop] = BOUNDARY


@helper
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
def end_tokens(sheet: np.ndarray) -> int:
    """Fill the END row from the settled gaps, and count the tokens."""
    count = 0
    for i in range(MARGIN + 1, sheet.shape[1] - MARGIN + 1):
        # No branch here, since cuts cannot be predicted.
        sheet[END, np.uint64(count)] = i
        verdict = sheet[VERDICT, np.uint64(i)]
        count += (verdict > 0) | ((verdict == OPEN) & (sheet[SCORE, np.uint64(i)] > 0))
    return count


def gaps(sheet: np.ndarray, row: int) -> np.ndarray:
    """A view of one row, by offset in the text from 0 to its length."""
    return sheet[row, MARGIN : 1 - MARGIN]
