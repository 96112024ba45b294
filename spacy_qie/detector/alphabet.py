"""The characters that the detector tells apart, with their sounds and shapes."""

import functools
from dataclasses import dataclass

import numpy as np

from ..text.folding import HAN_RANGES, Folding
from .slips import slip_kind

# A character's number is its rank in the alphabet, after these two.
NOT_HAN, RARE = 0, 1
NUMBER_BITS = 14
MAX_NUMBER = (1 << NUMBER_BITS) - 1
TABLE_SIZE = 0x32400  # it ends with the last assigned Han character


@dataclass(eq=False)
class Alphabet:
    """`codes` are folded, the commonest first. See `slip_kind` for `likeness` and `sounds`."""

    folding: Folding
    codes: np.ndarray
    likeness: np.ndarray
    sounds: np.ndarray

    @functools.cached_property
    def characters(self) -> np.ndarray:
        """For each code point, the folded code point above its number."""
        table = np.arange(TABLE_SIZE, dtype=np.uint32) << NUMBER_BITS
        for first, last in HAN_RANGES:
            table[first : last + 1] |= RARE
        table[self.codes] += np.arange(1, len(self.codes) + 1, dtype=np.uint32)
        pairs = self.folding.pairs[(self.folding.pairs < TABLE_SIZE).all(1)]
        table[pairs[:, 0]] = table[pairs[:, 1]]
        return table

    def numbers(self, codes: np.ndarray) -> np.ndarray:
        return self.characters.take(codes, mode="clip") & MAX_NUMBER

    def fold(self, codes: np.ndarray) -> np.ndarray:
        folded = self.characters.take(codes, mode="clip") >> NUMBER_BITS
        return np.where(codes < TABLE_SIZE, folded, codes)

    def slip(self, written: int, meant: int) -> int:
        """The kind of slip between two numbers."""
        return slip_kind(self.likeness, self.sounds, written, meant)


def pack(numbers: np.ndarray) -> np.ndarray:
    """Each row of up to four character numbers as one integer, the last character lowest."""
    shifts = np.arange(numbers.shape[1], dtype=np.uint64)[::-1] * np.uint64(16)
    return (numbers.astype(np.uint64) << shifts).sum(1, dtype=np.uint64)
