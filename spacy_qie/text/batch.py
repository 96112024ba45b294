"""A batch of texts on one sheet, which has a column for each character and the gap before it.

Every step of the analysis reads and writes this sheet, and none looks from one text into the next.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from ..errors import InputError
from ..kernels import helper, kernel
from .characters import (
    BOUNDARY,
    CODE_MASK,
    DIGIT,
    END,
    HANZI,
    KIND_SHIFT,
    PADDING,
    POINT,
    SPACE,
    SYMBOLS,
    WHITE,
)
from .folding import to_codes

COLUMN = np.dtype(
    [
        ("written", np.uint32),  # the code point
        ("code", np.uint32),  # folded in script, width and case
        ("symbol", np.uint32),  # what the tokenizer's models see
        ("byte", np.uint32),  # where it starts in `Batch.data`
        ("traits", np.uint32),  # what it can be in an address, a number or a word
        ("number", np.uint16),  # in the detector's alphabet
        ("score", np.int16),  # what the decoder says of the gap: above 0 is a cut
        ("kind", np.uint8),
        ("verdict", np.int8),  # what a rule says of the gap
        ("pair", np.int8),  # what this character and the next alone say of the gap between them
        ("word_class", np.uint8),  # 1 plus its place in CLASSES
        ("name", np.uint8),
        ("opens_idiom", np.bool_),
        ("is_cut", np.bool_),
        ("opens_sentence", np.bool_),
    ],
    align=True,
)

# A verdict is a reason, positive for a cut and negative for none. An open gap is the decoder's.
# Not even a user's word starts or ends at a gap that is -SOLID or less.
OPEN, BY_UNICODE, SOLID, BY_USER, BY_LIST, BY_IDIOM = range(6)

# A `name` is 0 for none, then the recogniser's labels, one for a name that another component
# found, one for a word that the user says is none, and the user's labels. A flag marks its start.
MOST_LABELS = 62
KEPT_NAME, USERS_NAME, OPENS_NAME = MOST_LABELS + 1, MOST_LABELS + 2, 128

MARGIN = 3  # columns before and after each text: no n-gram's weights reach across so many
MAX_CHARACTERS = 100_000_000  # the sheet counts bytes in 32 bits
_BETWEEN = b"\xff"  # a byte that UTF-8 never has
_AFTER = _BETWEEN * 8  # so that a reader can take eight bytes at once


@dataclass(slots=True)
class Batch:
    texts: Sequence[str]
    data: bytes  # their UTF-8
    sheet: np.ndarray
    has_classes: bool = False
    has_sentences: bool = False
    users_labels: tuple[str, ...] = ()
    name_labels: tuple[str, ...] = ()  # for each `name`, once the recogniser has run

    def origins(self) -> list[int]:
        """The column of each text's first character, and last the sheet's length."""
        return list(accumulate([len(text) + MARGIN for text in self.texts], initial=MARGIN))


def records(count: int, dtype: np.dtype) -> np.ndarray:
    """`np.zeros`, which for records takes twice as long."""
    return np.ndarray(count, dtype, bytearray(count * dtype.itemsize))


def decode(texts: Sequence[str], characters: np.ndarray) -> Batch:
    """`characters` is from `character_table`."""
    try:
        length = sum(map(len, texts))
        if length > MAX_CHARACTERS and max(map(len, texts)) > MAX_CHARACTERS:
            raise InputError(f"A text has at most {MAX_CHARACTERS:,} characters: split it.")
        data = _BETWEEN.join(map(str.encode, texts)) + _AFTER
    except TypeError:
        other = next(text for text in texts if not isinstance(text, str))
        raise InputError(f"A text is a string, unlike {other!r:.40}.") from None
    except UnicodeEncodeError as error:
        to_codes(error.object)  # says where the surrogate is
        raise
    sheet = records(length + MARGIN * (len(texts) + 1), COLUMN)
    _write_characters(sheet, data, characters)
    return Batch(texts, data, sheet)


@kernel
def _write_characters(sheet: np.ndarray, data: bytes, characters: np.ndarray) -> None:
    # Indices are unsigned in busy loops, which spares Numba's check for negative ones.
    at, before, i = 0, WHITE, MARGIN
    _write_margin(sheet, i - MARGIN)
    sheet[0].kind = PADDING
    while i < len(sheet):
        column = sheet[np.uint64(i)]
        column.byte = at
        if data[np.uint64(at)] == 0xFF:
            _write_margin(sheet, i)
            at, before, i = at + 1, WHITE, i + MARGIN
            continue
        written, at = _code_point(data, at)
        entry = characters[np.uint64(written)]
        kind: Any = np.int64(entry >> KIND_SHIFT)
        column.written = written
        column.code = column.symbol = written ^ entry & CODE_MASK
        if kind != HANZI:
            if kind == SPACE and (before == SPACE or before == WHITE):
                kind = WHITE
            elif kind == DIGIT and before == POINT and sheet[i - 2].kind == DIGIT:
                sheet[i - 1].kind, sheet[i - 1].symbol = DIGIT, SYMBOLS[DIGIT]
            column.symbol = SYMBOLS[kind]
        column.kind = before = kind
        i += 1


@helper
def _write_margin(sheet: np.ndarray, first: int) -> None:
    """To the models each text lies between two boundaries. No n-gram holds the symbol 0."""
    for i in range(first, first + MARGIN):
        sheet[i].kind = END if i == first else PADDING
        sheet[i].symbol = 0 if i == first + 1 else BOUNDARY
        sheet[i].code = 10  # a line feed, which no listed phrase holds


@helper
def _code_point(data: bytes, at: int) -> tuple[int, int]:
    """The code point at byte `at`, and where the next one starts."""
    lead = data[np.uint64(at)]
    if lead < 0x80:
        return lead, at + 1
    second = data[np.uint64(at + 1)] & 63
    if lead < 0xE0:
        return (lead & 31) << 6 | second, at + 2
    third = data[np.uint64(at + 2)] & 63
    if lead < 0xF0:
        return (lead & 15) << 12 | second << 6 | third, at + 3
    return (lead & 7) << 18 | second << 12 | third << 6 | data[at + 3] & 63, at + 4
