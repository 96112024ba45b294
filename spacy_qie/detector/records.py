"""What the three steps of the detector read, and the record that they pass on."""

from typing import NamedTuple

import numpy as np

from ..kernels.key_table import KeyTable
from .evidence import NgramLevels

CANDIDATE = np.dtype(
    [
        ("start", np.int64),  # columns of the sheet
        ("end", np.int64),
        ("row", np.int64),  # of the standard form in the lexicon, or NO_ROW
        ("match", np.int8),
        ("is_listed", np.bool_),  # in this very spelling
        ("label", np.int8),
        ("confidence", np.float64),
        ("rank", np.float64),  # what each of its characters is worth against an overlapping one's
        ("total", np.float64),  # for a step to work in
    ],
    align=True,
)


class Settings(NamedTuple):
    """docs/detector.md explains them."""

    threshold: float = 0.5
    misspellings: bool = True
    unseen: bool = True
    idiom_threshold: float = 0.4


class Tables(NamedTuple):
    """The alphabet, the corpus's n-grams and the lexicon, as kernels read them."""

    characters: np.ndarray
    likeness: np.ndarray
    sounds: np.ndarray
    ngrams: NgramLevels
    keys: KeyTable  # each row under its spelling, and some under `near_key` too
    rows: np.ndarray  # of ROW
    spellings: np.ndarray  # each row's first four character numbers, packed
