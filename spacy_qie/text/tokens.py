"""The tokens of a sheet whose gaps are settled, as records or as strings."""

from codecs import utf_32_le_decode

import numpy as np

from ..kernels import kernel
from .batch import MARGIN, Batch, records
from .characters import END, SPACE, WHITE

TOKEN = np.dtype(
    [
        ("column", np.int32),
        ("start", np.int32),  # in its text
        ("end", np.int32),
        ("has_space", np.bool_),  # as in spaCy, one space after a token is no token
        ("opens_sentence", np.bool_),
    ],
    align=True,
)


def tokens_of(batch: Batch) -> tuple[np.ndarray, list[int]]:
    """All texts' tokens. Those of text k lie between the bounds k and k + 1."""
    tokens, bounds = records(len(batch.sheet), TOKEN), np.zeros(len(batch.texts) + 1, np.int64)
    return tokens[: _write_tokens(batch.sheet, tokens, bounds)], bounds.tolist()


def words_of(batch: Batch) -> list[list[str]]:
    """The words and whitespace of each text. Splitting is faster than slicing."""
    joined, (between, after) = _join(batch, True)
    if len(batch.texts) == 1:
        return [joined.split(between) if joined else []]
    return [text.split(between) if text else [] for text in joined.split(after)]


def lines_of(batch: Batch, separator: str) -> str:
    """A line of words for each text, without its own whitespace."""
    joined, (between, after) = _join(batch, False)
    return joined.replace("\n", " ").replace(after, "\n").replace(between, separator) + "\n"


def _join(batch: Batch, whitespace: bool) -> tuple[str, tuple[str, str]]:
    """All words in one string, with the marks that stand between two words and two texts."""
    # No text holds a surrogate, but they are slow to decode.
    marks = ("\ud800", "\ud801") if 0 in batch.data or 1 in batch.data else ("\0", "\1")
    codes = np.empty(2 * len(batch.sheet), np.uint32)
    size = _write_words(batch.sheet, whitespace, ord(marks[0]), codes)
    return utf_32_le_decode(codes[: size - 1].data, "surrogatepass", True)[0], marks


@kernel
def _write_words(sheet: np.ndarray, whitespace: bool, mark: int, codes: np.ndarray) -> int:
    size, i, has_word, is_blank = 0, MARGIN, False, False
    while i < len(sheet):
        column = sheet[np.uint64(i)]
        if column.kind == END:
            codes[size] = mark + 1
            size, i, has_word = size + 1, i + MARGIN, False
            continue
        opens_word = column.is_cut | is_blank
        is_blank = (not whitespace) & opens_word & ((column.kind == SPACE) | (column.kind == WHITE))
        if not is_blank:
            codes[np.uint64(size)] = mark  # with no branch, since cuts cannot be predicted
            size += opens_word & has_word
            codes[np.uint64(size)] = column.written
            size, has_word = size + 1, True
        i += 1
    return size


@kernel
def _write_tokens(sheet: np.ndarray, tokens: np.ndarray, bounds: np.ndarray) -> int:
    count, origin = 0, MARGIN
    for text in range(1, len(bounds)):
        start = i = origin
        while sheet[np.uint64(i)].kind != END:
            is_last = sheet[np.uint64(i + 1)].is_cut
            if sheet[np.uint64(i)].kind == SPACE and start == i and is_last:
                tokens[count - 1].has_space = True
            else:
                token = tokens[np.uint64(count)]
                token.column, token.start, token.end = start, start - origin, i + 1 - origin
                token.has_space, token.opens_sentence = (
                    False,
                    sheet[np.uint64(start)].opens_sentence,
                )
                count += is_last
            i += 1
            start += (i - start) * is_last
        bounds[text], origin = count, i + MARGIN
    return count
