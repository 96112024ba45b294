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
        raise InputError("Prefabs need n-grams of five characters: index the corpus with more.")
    frequency, pmis, extensions = table[4].frequency, pmi(table), extension(table)
    kept = (frequency >= min_frequency) & (pmis >= min_pmi) & (extensions <= MAX_EXTENSION)
    rows = np.flatnonzero(kept)
    rows = rows[np.argsort(-frequency[rows].astype(np.int64), kind="stable")]
    return Prefabs(rows, frequency[rows], pmis[rows], extensions[rows])


def pmi(table: NgramTable) -> np.ndarray:
    """Each four-gram's pointwise mutual information at its loosest joint, in nats."""
    total = max(int(table[1].frequency.sum()), 1)
    return np.log(table[4].frequency * float(total)) - _loosest_joint(table)


def cohesion(table: NgramTable) -> np.ndarray:
    """Like `pmi`, but against the parts' geometric mean, so that rarity is no merit."""
    return np.log(table[4].frequency) - _loosest_joint(table) / 2


def extension(table: NgramTable) -> np.ndarray:
    """The share of each four-gram's occurrences that its commonest five-gram holds."""
    five, most = table[5], np.zeros(len(table[4]), np.uint32)
    for rows in (five.prefix, five.suffix):
        np.maximum.at(most, rows, five.frequency)
    return most / table[4].frequency


def _loosest_joint(table: NgramTable) -> np.ndarray:
    """The highest sum of the log frequencies of two parts that make up each four-gram."""
    four, three, two = table[4], table[3], table[2]
    logs = {n: np.log(table[n].frequency, dtype=np.float32) for n in (1, 2, 3)}
    head, tail = three.prefix[four.prefix], three.suffix[four.suffix]
    joints = [
        logs[1][two.prefix[head]] + logs[3][four.suffix],
        logs[2][head] + logs[2][tail],
        logs[3][four.prefix] + logs[1][two.suffix[tail]],
    ]
    return np.maximum.reduce(joints)
