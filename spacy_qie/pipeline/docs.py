"""From text to `Doc` with no Python string for each token: a kernel computes spaCy's hashes."""

from collections.abc import Callable
from itertools import chain, compress, filterfalse
from typing import Any

import numba
import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.symbols import IDS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..segment.characters import SPACE
from ..segment.jit import kernel
from ..segment.rules import apply_pair_rules
from ..segment.segmenter import Segmenter, Tables, decide_trained, encode
from ..segment.sheet import CODE, KIND, MARGIN, OFFSET, read, token_ends
from .texts import remember_text

Tokens = tuple[list[Any], list[bool]]  # spaCy's id of each, and whether a space follows

# spaCy numbers its own symbols (X, ORG, root …) instead of hashing them.
_SYMBOL_HASHES, _SYMBOL_IDS = np.array(
    sorted((hash_string(name), number) for name, number in IDS.items()), np.uint64
).T.copy()
_KEPT = (True,), (True, False)  # of the pieces of a token without and with a space
_M, _R = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)


def doc_maker(vocab: Vocab, segmenter: Segmenter) -> Callable[[str], Doc]:
    plain = segmenter.shortcut(_plain_tokens)

    def make(text: str) -> Doc:
        data = encode(text)
        orths, spaces = plain(data) if plain else ([], [])
        if not orths:
            orths, spaces = _tokens(segmenter.decide(text, data), data)
        try:
            doc = Doc(vocab, orths, spaces)
        except KeyError:
            _add_new_words(vocab, segmenter.cut(text), orths, spaces)
            doc = Doc(vocab, orths, spaces)
        remember_text(doc, text)
        return doc

    return make


def _add_new_words(vocab: Vocab, pieces: list[str], orths: list[int], spaces: list[bool]) -> None:
    """`pieces` are the tokens and the spaces that follow them."""
    if len(pieces) > len(orths):
        pieces = list(compress(pieces, chain.from_iterable(map(_KEPT.__getitem__, spaces))))
    words = dict(zip(orths, pieces, strict=True))
    for orth in filterfalse(vocab.__contains__, words):  # type: ignore[arg-type]
        vocab[words[orth]]


@kernel
def _plain_tokens(tables: Tables, data: bytes) -> Tokens:
    """`Segmenter.decide` and `_tokens` in one call. No tokens if the rules need their patterns."""
    sheet = read(data, tables.characters)
    if not apply_pair_rules(sheet):
        return [np.uint64(0)] * 0, [False] * 0
    decide_trained(sheet, tables)
    return _tokens(sheet, data)


@kernel
def _tokens(sheet: np.ndarray, data: bytes) -> Tokens:
    ends = token_ends(sheet)
    padded = np.zeros(len(data) + 8, np.uint8)
    for i in range(len(data)):
        padded[i] = data[i]
    orths, spaces = [np.uint64(0)] * len(ends), [False] * len(ends)
    start, count = np.uint64(MARGIN), 0
    for i in range(len(ends)):
        end = np.uint64(ends[i])
        if sheet[KIND, start] == SPACE and end - start == 1:
            spaces[count - 1] = True
        else:
            # MurmurHash64A with seed 1, over the token's bytes.
            at, left = np.uint64(sheet[OFFSET, start]), sheet[OFFSET, end] - sheet[OFFSET, start]
            state = np.uint64(1) ^ np.uint64(left) * _M
            while left > 0:
                block = np.uint64(0)
                for k in range(8):
                    block |= np.uint64(padded[at + np.uint64(k)]) << np.uint64(8 * k)
                state, at, left = _mix(state, block, left), at + np.uint64(8), left - 8
            state = (state ^ state >> _R) * _M
            orth = state ^ state >> _R
            orths[count] = _symbol_or(orth) if sheet[CODE, start] < 128 else orth
            count += 1
        start = end
    for _ in range(len(ends) - count):
        orths.pop()
        spaces.pop()
    return orths, spaces


@numba.njit
def _mix(state: np.uint64, block: np.uint64, left: int) -> np.uint64:
    """`state` after the eight bytes of `block`, or after the first `left` of them."""
    spare = np.uint64(64 - 8 * min(left, 8))
    whole = (block * _M ^ block * _M >> _R) * _M
    return (state ^ (whole if left >= 8 else block << spare >> spare)) * _M


@numba.njit
def _symbol_or(orth: np.uint64) -> np.uint64:
    low, high = 0, len(_SYMBOL_HASHES) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if _SYMBOL_HASHES[middle] < orth else (low, middle)
    return _SYMBOL_IDS[low] if _SYMBOL_HASHES[low] == orth else orth
