"""From a decided sheet to tokens, without making a Python string for each."""

import numpy as np
from numba import njit

from .characters import SPACE
from .sheet import KIND, MARGIN, OFFSET, kernel, token_ends

_M = np.uint64(0xC6A4A7935BD1E995)
_R = np.uint64(47)


@kernel
def hash_tokens(sheet: np.ndarray, data: bytes) -> tuple[list[np.uint64], list[bool]]:
    """Each token's MurmurHash64A with seed 1, and whether a single space follows it."""
    ends = token_ends(sheet)
    padded = np.zeros(len(data) + 8, np.uint8)
    for at in range(len(data)):
        padded[at] = data[at]
    hashes, spaces = [np.uint64(0)] * len(ends), [False] * len(ends)
    start, count = MARGIN, 0
    for end in ends:
        if end == start + 1 and sheet[KIND, start] == SPACE:
            spaces[count - 1] = True
        else:
            hashes[count] = _murmur(padded, sheet[OFFSET, start], sheet[OFFSET, end])
            count += 1
        start = end
    for _ in range(len(ends) - count):
        hashes.pop()
        spaces.pop()
    return hashes, spaces


@njit(inline="always")
def _murmur(padded: np.ndarray, start: int, end: int) -> np.uint64:
    state = np.uint64(1) ^ np.uint64(end - start) * _M
    while end - start >= 8:
        block = _eight_bytes(padded, start) * _M
        state = (state ^ (block ^ block >> _R) * _M) * _M
        start += 8
    if end > start:
        spare = np.uint64(64 - 8 * (end - start))
        state = (state ^ _eight_bytes(padded, start) << spare >> spare) * _M
    state = (state ^ state >> _R) * _M
    return state ^ state >> _R


@njit(inline="always")
def _eight_bytes(padded: np.ndarray, start: int) -> np.uint64:
    value = np.uint64(0)
    for k in range(8):
        value |= np.uint64(padded[np.uint64(start) + np.uint64(k)]) << np.uint64(8 * k)
    return value


@kernel
def separate_tokens(sheet: np.ndarray, data: bytes, separator: int) -> np.ndarray:
    """The bytes of the text, with the byte `separator` between tokens."""
    ends = token_ends(sheet)
    separated = np.empty(len(data) + len(ends), np.uint8)
    start = 0
    for count, column in enumerate(ends):
        end = sheet[OFFSET, column]
        for at in range(start, end):
            separated[at + count] = data[at]
        separated[end + count] = separator
        start = end
    return separated[:-1]
