"""The tokens of a sheet whose gaps are settled, as records or as strings."""

from codecs import utf_32_le_decode
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ..kernels import helper, kernel
from ..kernels.hashing import EMPTY_KEY, extend, scale
from .batch import MARGIN, Batch, records
from .characters import END, SPACE, WHITE

TOKEN = np.dtype(
    [
        ("column", np.int32),
        ("start", np.int32),  # in its text
        ("end", np.int32),
        ("has_space", np.bool_),  # as in spaCy, one space after a token is no token
        ("opens_sentence", np.bool_),
        ("word_class", np.uint8),
        ("name", np.uint8),
    ],
    align=True,
)
_SEEN = np.dtype([("start", np.int32), ("length", np.int32), ("row", np.int32)], align=True)


def tokens_of(batch: Batch) -> tuple[np.ndarray, list[int]]:
    """All texts' tokens. Those of text k lie between the bounds k and k + 1."""
    tokens, bounds = records(len(batch.sheet), TOKEN), np.zeros(len(batch.texts) + 1, np.int64)
    return tokens[: _write_tokens(batch.sheet, tokens, bounds)], bounds.tolist()


def words_of(batch: Batch) -> Iterable[list[str]]:
    """The words and whitespace of each text, to be read once."""
    codes, mark = _join(batch, True)
    if len(batch.texts) == 1:  # splitting is faster than slicing
        return [_as_text(codes).split(chr(mark)) if len(codes) > 1 else []]
    rows, bounds = np.empty(len(codes), np.int64), np.zeros(len(batch.texts) + 1, np.int64)
    size = _share_words(codes, mark, records(min(len(codes), 1 << 14), _SEEN), rows, bounds)
    return _shared_words(codes[:size], mark, rows[: bounds[-1]], bounds)


def lines_of(batch: Batch, separator: str) -> str:
    """A line of words for each text, without its own whitespace."""
    codes, mark = _join(batch, False)
    lines = _as_text(codes).replace("\n", " ").replace(chr(mark + 1), "\n")
    return lines.replace(chr(mark), separator) + "\n"


def _join(batch: Batch, whitespace: bool) -> tuple[np.ndarray, int]:
    """All words, and the mark between two of them. The next code point ends each text."""
    # No text holds a surrogate, but they are slow to decode.
    mark = 0xD800 if 0 in batch.data or 1 in batch.data else 0
    codes = np.empty(2 * len(batch.sheet), np.uint32)
    return codes[: _write_words(batch.sheet, whitespace, mark, codes)], mark


def _as_text(codes: np.ndarray) -> str:
    """Without the last mark."""
    return utf_32_le_decode(codes.data[:-1], "surrogatepass", True)[0]


def _shared_words(
    codes: np.ndarray, mark: int, rows: np.ndarray, bounds: np.ndarray
) -> Iterator[list[str]]:
    """One string serves all uses of a word. Being lazy, this runs in the reader's thread."""
    distinct = _as_text(codes).split(chr(mark))
    words = np.fromiter(distinct, object, len(distinct)).take(rows).tolist()
    for first, last in pairwise(bounds.tolist()):
        yield words[first:last]


@kernel
def _share_words(
    codes: np.ndarray, mark: int, recent: np.ndarray, rows: np.ndarray, bounds: np.ndarray
) -> int:
    """Drop most repeats from `codes`, and return its size. Each word gets a row among the rest.

    `recent` has the latest word with each hash.
    """
    size = length = words = distinct = texts = 0
    key = EMPTY_KEY
    for at in range(len(codes)):
        code = codes[np.uint64(at)]
        if code != mark and code != mark + 1:
            codes[np.uint64(size + length)] = code
            key, length = extend(key, np.int64(code)), length + 1
            continue
        if length:
            seen = recent[scale(key, len(recent))]
            is_new = seen.length != length
            for k in range(0 if is_new else length):
                is_new |= codes[np.uint64(seen.start + k)] != codes[np.uint64(size + k)]
            if is_new:
                seen.start, seen.length, seen.row = size, length, distinct
                codes[size + length] = mark
                size, distinct = size + length + 1, distinct + 1
            rows[np.uint64(words)] = seen.row
            key, length, words = EMPTY_KEY, 0, words + 1
        if code != mark:
            texts += 1
            bounds[texts] = words
    return size


@kernel
def _write_words(sheet: np.ndarray, whitespace: bool, mark: int, codes: np.ndarray) -> int:
    size, i, has_word = 0, MARGIN, False
    while i < len(sheet):
        column = sheet[np.uint64(i)]
        if column.kind == END:
            codes[size] = mark + 1
            size, i, has_word = size + 1, i + MARGIN, False
        elif not whitespace and column.kind >= SPACE and _blank_token(sheet, np.int64(i)):
            i += _blank_token(sheet, np.int64(i))
        else:
            codes[np.uint64(size)] = mark  # with no branch, since cuts cannot be predicted
            size += column.is_cut & has_word
            codes[np.uint64(size)] = column.written
            size, i, has_word = size + 1, i + 1, True
    return size


@helper
def _blank_token(sheet: np.ndarray, start: int) -> int:
    """The length of the token of whitespace that starts here, or 0."""
    end = start
    while sheet[start].is_cut and (sheet[end].kind == SPACE or sheet[end].kind == WHITE):
        end += 1
        if sheet[end].is_cut:
            return end - start
    return 0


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
                token.has_space = False
                first = sheet[np.uint64(start)]
                token.opens_sentence, token.word_class = first.opens_sentence, first.word_class
                token.name = first.name
                count += is_last
            i += 1
            start += (i - start) * is_last
        bounds[text], origin = count, i + MARGIN
    return count
