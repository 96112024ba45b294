"""Sentence starts from punctuation and line breaks. An opening quotation mark starts its own."""

import numpy as np

from ..kernels import helper, kernel
from ..text.characters import DIGIT, END, PADDING, SPACE, WHITE

_ENDING, _CLOSING, _CONTINUING = 1, 2, 4
_ROLES = np.zeros(0x10000, np.uint8)
_ROLES[list(map(ord, "。！？!?｡.\n\r\u2028\u2029"))] = _ENDING
_ROLES[list(map(ord, "。！？!?…”’」』）)】》〉〕]"))] |= _CLOSING
_ROLES[list(map(ord, "，,、；;"))] = _CONTINUING
_PERIOD, _QUOTE, _A, _Z, _LOWER_CASE = b'."AZ '


def mark_sentences(sheet: np.ndarray) -> None:
    """A mark inside a token, such as that after the ? of a URL, starts no sentence."""
    _mark_sentences(sheet, _ROLES)


@kernel
def _mark_sentences(sheet: np.ndarray, roles: np.ndarray) -> None:
    done = 0
    for i in range(1, len(sheet) - 1):
        column = sheet[np.uint64(i)]
        column.opens_sentence |= sheet[np.uint64(i - 1)].kind == PADDING
        if not roles[min(column.written, 0xFFFF)] & _ENDING or i < done:
            continue
        if column.written == _PERIOD and not _is_full_stop(sheet, i):
            continue
        done = i + 1
        while roles[min(sheet[done].written, 0xFFFF)] & _CLOSING:
            done += 1
        if sheet[done].written == _QUOTE:
            done += _is_blank(sheet, done + 1) or sheet[done + 1].kind == END
        while _is_blank(sheet, done):
            done += 1
        sheet[done].opens_sentence = not roles[min(sheet[done].written, 0xFFFF)] & _CONTINUING


@helper
def _is_full_stop(sheet: np.ndarray, i: int) -> bool:
    """Not the dot of a list number, an initial, a name or an ellipsis."""
    before, after = sheet[i - 1], sheet[i + 1]
    if before.kind == DIGIT or before.written == _PERIOD or _A <= before.written <= _Z:
        return False
    is_letter = _A <= after.written & ~_LOWER_CASE <= _Z
    return not (after.kind == DIGIT or after.written == _PERIOD or is_letter)


@helper
def _is_blank(sheet: np.ndarray, i: int) -> bool:
    return sheet[i].kind == SPACE or sheet[i].kind == WHITE
