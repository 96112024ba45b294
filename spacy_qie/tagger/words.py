"""The attributes of each word of a sheet, which the networks for classes and names read."""

# mypy sees no int in np.int64.
# mypy: disable-error-code="assignment, return-value"

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..files.storage import Arrays, Format
from ..kernels import helper, kernel, prefetch
from ..kernels.hashing import EMPTY_KEY, extend, scale
from ..kernels.key_table import MAX_ROWS, NO_ROW, KeyTable, first_row, phrase_table
from ..network import EDGE, RARE
from ..text.batch import MARGIN
from ..text.characters import DIGIT, END, HANZI, KINDS, LETTER, SPACE, WHITE

# START and STOP are the word's columns, and 0 in the blank rows for margins and line breaks.
WORD, LISTED, FIRST, SECOND, PENULT, LAST, SHAPE, START, STOP, KEY = range(10)
ATTRIBUTES = KEY + 1
REACH = range(-MARGIN, MARGIN + 1)
LETTERS = 0x10000  # all later code points count as one
KNOWN = 2  # the first value of an attribute after EDGE and RARE
_LONGEST = 8  # longer words have the same shape
_TITLE, _CAPITALS, _REPEATED = range(KINDS, KINDS + 3)  # kinds of words beside those of characters
ADDRESS = KNOWN  # the shape of a URL or an e-mail address
SHAPES = ADDRESS + 1 + (_REPEATED + 1) * 2 * _LONGEST
_AT, _SLASH, _PERIOD, _WIDE_A = map(ord, "@/.ａ")
_SCHEMA = {"letters": (np.uint16, 1), "keys": (np.uint32, 1), "listed": (np.uint8, 1)}


class Tables(NamedTuple):
    letters: np.ndarray
    words: KeyTable
    listed: np.ndarray


@dataclass(eq=False)
class Vocabulary:
    """`letters` numbers the characters, the frequent first and both scripts alike.

    A word has a hash of its letters in `keys`, the frequent first, and in `listed` a number for
    what the word lists say of it.
    """

    letters: np.ndarray
    keys: np.ndarray
    listed: np.ndarray

    @cached_property
    def tables(self) -> Tables:
        words = phrase_table(self.keys, np.ones(len(self.keys), np.int64))
        return Tables(self.letters, words, self.listed)

    def read(self, sheet: np.ndarray) -> np.ndarray:
        """A row of attributes for each word, between blank rows."""
        attributes = room_for(sheet)
        return attributes[: read_words(self.tables, sheet, attributes)]

    def arrays(self) -> Arrays:
        return {name: getattr(self, name) for name in _SCHEMA}

    @staticmethod
    def schema() -> dict[str, tuple[type, int]]:
        return dict(_SCHEMA)

    @classmethod
    def checked(cls, stored: Format, arrays: Arrays) -> "Vocabulary":
        letters, keys, listed = (arrays[name] for name in _SCHEMA)
        fits = len(letters) == LETTERS and len(keys) == len(listed) <= MAX_ROWS
        stored.require(fits, "its vocabulary has a wrong size")
        return cls(letters, keys, listed)


def room_for(sheet: np.ndarray) -> np.ndarray:
    return np.empty((len(sheet), ATTRIBUTES), np.uint32)


@kernel
def read_words(tables: Tables, sheet: np.ndarray, attributes: np.ndarray) -> int:
    """Fill `attributes` and return the number of rows."""
    letters, words, listed = tables
    count = start = 0
    while start < len(sheet):
        stop, kind = start + 1, sheet[np.uint64(start)].kind
        key = extend(EMPTY_KEY, _letter(letters, sheet, start))
        while kind < END and not sheet[np.uint64(stop)].is_cut and sheet[stop].kind != END:
            key, stop = extend(key, _letter(letters, sheet, stop)), stop + 1
        row = attributes[np.uint64(count)]
        if kind < END and kind != SPACE and kind != WHITE:
            row[FIRST], row[LAST] = (
                _letter(letters, sheet, start),
                _letter(letters, sheet, stop - 1),
            )
            row[SECOND] = _letter(letters, sheet, start + 1) if stop > start + 2 else EDGE
            row[PENULT] = _letter(letters, sheet, stop - 2) if stop > start + 2 else EDGE
            row[SHAPE], row[START], row[STOP] = _shape(sheet, start, stop), start, stop
            row[KEY] = key
            prefetch(words.slots, scale(extend(EMPTY_KEY, np.int64(row[KEY])), len(words.slots)))
            count += 1
        elif kind != SPACE or sheet[start - 1].kind == sheet[stop].kind == HANZI:
            for attribute in range(ATTRIBUTES):
                row[attribute] = EDGE
            count += 1
        start = stop
    for number in range(count):
        row = attributes[np.uint64(number)]
        if row[STOP]:
            found = first_row(words, extend(EMPTY_KEY, np.int64(row[KEY])))
            row[WORD] = KNOWN + found  # RARE for NO_ROW
            row[LISTED] = RARE if found == NO_ROW else listed[found]
    return count


@helper
def _letter(letters: np.ndarray, sheet: np.ndarray, at: int) -> int:
    return np.int64(letters[min(sheet[np.uint64(at)].written, LETTERS - 1)])


@helper
def _shape(sheet: np.ndarray, start: int, stop: int) -> int:
    """Its kind of word, whether it ends in a Han character, and its length."""
    first, last = sheet[np.uint64(start)], sheet[np.uint64(stop - 1)]
    kind = np.int64(first.kind)
    if kind == LETTER or kind == DIGIT:
        has_dot = has_sign = False
        for at in range(start, stop):
            has_dot |= sheet[at].written == _PERIOD
            has_sign |= sheet[at].written == _AT or (sheet[at].written == _SLASH and kind == LETTER)
        if has_dot and has_sign:
            return ADDRESS
        if _is_capital(first):
            kind = _CAPITALS if _is_capital(last) else _TITLE
    elif stop > start + 2 and first.written == last.written == sheet[start + 1].written:
        kind = _REPEATED
    length = min(stop - start, _LONGEST)
    return ADDRESS + (2 * kind + (last.kind == HANZI)) * _LONGEST + length


@helper
def _is_capital(column: Any) -> bool:
    """A sheet may fold width too."""
    return column.kind == LETTER and column.code != column.written and column.written < _WIDE_A
