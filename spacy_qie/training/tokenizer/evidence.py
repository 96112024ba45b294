"""What an unlabelled corpus says about n-grams."""

from typing import NamedTuple

import numpy as np

from ...corpus.ngrams import NgramTable
from ...tokenizer.decoders import CPR_SCALE
from ...tokenizer.ngrams import Ngrams, padded
from ...tokenizer.table import MAX_LENGTH


class NgramStatistics(NamedTuple):
    """Columns for some `Ngrams`, 0 where the corpus table lacks one.

    An n-gram's freedom on one side is how much more its neighbours there vary than those of the
    n-gram without its character on that side, beyond what is usual for its length: the normalised
    variation of branching entropy of Magistry and Sagot (2012). It is high at the edge of a word.
    """

    frequency: np.ndarray
    cpr: np.ndarray
    left_entropy: np.ndarray
    right_entropy: np.ndarray
    left_freedom: np.ndarray
    right_freedom: np.ndarray
    pmi: np.ndarray  # with the character at the end where it is weaker


class CorpusStatistics:
    def __init__(self, table: NgramTable) -> None:
        self.table = table
        self.lengths = [n for n in range(1, min(table.max_length, MAX_LENGTH) + 1) if len(table[n])]
        self.characters = table.total
        self.levels = {n: self._level(n) for n in self.lengths}

    def select(self, masks: dict[int, np.ndarray]) -> np.ndarray:
        """The symbols of the chosen rows of each level."""
        chosen = [self.table[n].codes_of(np.flatnonzero(mask)) for n, mask in masks.items()]
        return np.concatenate([padded(codes) for codes in chosen])

    def of(self, ngrams: Ngrams) -> NgramStatistics:
        found = NgramStatistics(*np.zeros((len(NgramStatistics._fields), len(ngrams))))
        lengths = ngrams.lengths
        for n, level in self.levels.items():
            wanted = np.flatnonzero(lengths == n)
            rows = self.table.find(ngrams.symbols[wanted, :n])
            for column, values in zip(found, level, strict=True):
                column[wanted[rows >= 0]] = values[rows[rows >= 0]]
        return found

    def fill(self, ngrams: Ngrams) -> NgramStatistics:
        """Write frequency and cpr into `ngrams`, and return all their evidence."""
        evidence = self.of(ngrams)
        ngrams.frequency[:] = evidence.frequency
        ngrams.cpr[:] = np.round(evidence.cpr * CPR_SCALE)
        return evidence

    def _level(self, n: int) -> NgramStatistics:
        level = self.table[n]
        left, right, pmi = level.left_entropy, level.right_entropy, np.zeros(len(level), np.float32)
        if n > 1:
            shorter = self.table[n - 1]
            left = left - shorter.left_entropy[level.suffix]
            right = right - shorter.right_entropy[level.prefix]
            pmi = level.weakest_pmi(self.characters, {1, n - 1}).astype(np.float32)
        entropies = level.left_entropy, level.right_entropy
        freedoms = left - left.mean(), right - right.mean()
        return NgramStatistics(level.frequency, level.cpr, *entropies, *freedoms, pmi)
