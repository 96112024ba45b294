"""The tokens whose class no model need guess: punctuation, symbols, emoji and addresses."""

import unicodedata

import numpy as np

from ..kernels import helper
from ..text.characters import DIGIT, HANZI
from ..text.labels import CLASSES
from .words import ADDRESS, SHAPE, START, STOP

PUNCTUATION, SYMBOL, NUMBER, OTHER = (
    1 + CLASSES.index(name) for name in ("PUNCT", "SYM", "NUM", "X")
)
_BY_CATEGORY = {"P": PUNCTUATION, "N": NUMBER, "C": OTHER}
_BY_CODE = np.full(0x10000, SYMBOL, np.uint8)
for _code in (*range(0x2500), *range(0x3000, 0x3040), *range(0xFE10, 0xFF70)):
    _BY_CODE[_code] = _BY_CATEGORY.get(unicodedata.category(chr(_code))[0], SYMBOL)
_BY_CODE[list(map(ord, "─⋯~～・"))] = PUNCTUATION
_BY_CODE[list(map(ord, "%％‰#＃@＠&＆"))] = SYMBOL


@helper(forceinline=True)
def fixed_class(sheet: np.ndarray, attributes: np.ndarray, word: int) -> int:
    """A `word_class`, or 0 for a word that has a letter, a digit or a Han character at an end."""
    first, last = sheet[attributes[word, START]], sheet[attributes[word, STOP] - 1]
    if HANZI <= first.kind <= DIGIT or HANZI <= last.kind <= DIGIT:
        return OTHER if attributes[word, SHAPE] == ADDRESS else 0
    return _BY_CODE[min(first.written, 0xFFFF)]
