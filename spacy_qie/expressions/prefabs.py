"""The prefabs of Hsieh, Tseng and Chiang: frequent four-grams of high PMI in no fixed five-gram."""

from typing import NamedTuple

import numpy as np

from ..corpus.ngrams import NgramTable
from ..errors import InputError

MIN_PMI = 2.0
MAX_EXTENSION = 0.7  # the largest share of its occurrences that one five-gram may hold


class Prefabs(NamedTuple):
    """Rows of the table's four-grams, the most frequent first, and their measures."""

    rows: np.ndarray
    frequency: np.ndarray
    pmi: np.ndarray
    extension: np.ndarray


def extract_prefabs(table: NgramTable, min_frequency: int = 5, min_pmi: float = MIN_PMI) -> Prefabs:
    """The paper's procedure alone. It lets in fragments and ordinary pairs of words."""
    if table.max_length < 5:
        raise InputError(
            "Prefabs need n-grams of five characters: raise the index's `max_length=`."
        )
    frequency, extensions = table[4].frequency, table.extension(4)
    pmis = table[4].weakest_pmi(table.total)
    kept = (frequency >= min_frequency) & (pmis >= min_pmi) & (extensions <= MAX_EXTENSION)
    rows = np.flatnonzero(kept)
    rows = rows[np.argsort(-frequency[rows].astype(np.int64), kind="stable")]
    return Prefabs(rows, frequency[rows], pmis[rows], extensions[rows])


def cohesion(table: NgramTable) -> np.ndarray:
    """Like a four-gram's PMI, but against its parts' geometric mean, so that rarity is no merit."""
    return (table[4].weakest_pmi(table.total) + np.log(table[4].frequency / table.total)) / 2
