"""From text to `Doc` with no Python string for a known word: a kernel computes spaCy's hashes."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..kernels.compiler import bind, helper, kernel
from ..text.characters import SPACE
from ..text.sheet import CODE, END, KIND, MARGIN, OFFSET, SPARE, blank_sheet
from ..tokenizer.segmenter import Segmenter
from .texts import remember_text

# Rows of the sheet: whether a space follows each token; then each new word's token, start and end.
_SPACED, _NEW, _NEW_START, _NEW_END = range(SPARE, SPARE + 4)
_SEEN_BITS = 18
_NOTHING_SEEN = np.zeros(0, np.uint16)
_PADDING = bytes(8)  # so that a text's last block can be read whole
_M, _R = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
_FIRST_LETTER, _LAST_LETTER = b"Az"


def doc_maker(vocab: Vocab, segmenter: Segmenter) -> Callable[[str], Doc]:
    """A Doc takes the hash of a word that `vocab` has, and needs the string of any other."""
    decide, seen = segmenter.decide, np.zeros(1 << _SEEN_BITS, np.uint16)
    hash_tokens = bind(_hash_tokens, rest=(blank_sheet(0), 0, b"", seen, np.empty(0, np.uint64)))

    def make(text: str, seen: np.ndarray = seen) -> Doc:
        sheet, pieces, data = decide(text)
        orths = np.empty(pieces, np.uint64)
        count, new = hash_tokens(sheet, pieces, data + _PADDING, seen, orths)
        words: Any
        spaces: Any
        if count == pieces:
            words, spaces = orths.tolist(), [False] * count
        else:
            words, spaces = orths[:count].tolist(), sheet[_SPACED, :count].tolist()
        if new:
            for token, start, end in sheet[_NEW:, :new].T.tolist():
                words[token] = text[start:end]
        try:
            doc = Doc(vocab, words, spaces)
        except KeyError:  # `seen` is a guess, which the end of a memory zone makes wrong
            if not len(seen):
                raise
            seen[:] = 0
            return make(text, _NOTHING_SEEN)
        remember_text(doc, text)
        return doc

    return make


@kernel
def _hash_tokens(
    sheet: np.ndarray, pieces: int, data: bytes, seen: np.ndarray, orths: np.ndarray
) -> tuple[int, int]:
    """How many of the sheet's `pieces` are tokens and not a token's space, and how many are new.

    `seen` keeps 16 bits of each word's hash, in a slot chosen by other bits.
    """
    start, count, new = np.uint64(MARGIN), 0, 0
    for piece in range(pieces):
        end = np.uint64(sheet[END, piece])
        if sheet[KIND, start] == SPACE and end - start == 1:
            sheet[_SPACED, count - 1] = True
        else:
            orth = _murmur(data, np.int64(sheet[OFFSET, start]), np.int64(sheet[OFFSET, end]))
            orths[count], sheet[_SPACED, count] = orth, False
            slot, mark = orth >> np.uint64(64 - _SEEN_BITS), np.uint16(orth)
            # spaCy numbers its own symbols (X, ORG, root …) instead of hashing them.
            may_be_symbol = _FIRST_LETTER <= sheet[CODE, start] <= _LAST_LETTER
            if may_be_symbol or not len(seen) or seen[slot] != mark:
                sheet[_NEW, new] = count
                sheet[_NEW_START, new], sheet[_NEW_END, new] = start - MARGIN, end - MARGIN
                new += 1
                if len(seen):
                    seen[slot] = mark
            count += 1
        start = end
    return count, new


@helper
def _murmur(data: bytes, start: int, end: int) -> np.uint64:
    """MurmurHash64A with seed 1."""
    state = np.uint64(1) ^ np.uint64(end - start) * _M
    while start < end:
        block = np.uint64(0)
        for k in range(8):
            block |= np.uint64(data[np.uint64(start + k)]) << np.uint64(8 * k)
        spare = np.uint64(8 * (start + 8 - end) & 63)  # the bits of a last block that are not ours
        whole = (block * _M ^ block * _M >> _R) * _M
        state = (state ^ (whole if start + 8 <= end else block << spare >> spare)) * _M
        start += 8
    state = (state ^ state >> _R) * _M
    return state ^ state >> _R
