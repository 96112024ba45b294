"""How fit each n-gram is to be a word of the lattice, learned with no labels and no dictionary.

A first guess comes from cpr and branching entropy. The lattice then cuts a sample of the corpus,
and the guess is corrected by how often each n-gram came out as a word, and each character at the
start, middle or end of one. The constants were chosen on development data.
"""

from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from ...corpus.index import CorpusIndex
from ...text.batch import decode
from ...text.characters import character_table, kind_ranges
from ...tokenizer import decoders
from ...tokenizer.decoders import FITNESS_SCALE, NO_WORD, UNKNOWN_FITNESS
from ...tokenizer.ngrams import Ngrams
from ...tokenizer.rules import apply_rules
from ...tokenizer.table import MAX_LENGTH, find_rows
from .evidence import CorpusStatistics, NgramStatistics


class Recipe(NamedTuple):
    """The weight of each term of fitness."""

    left_freedom: float
    right_freedom: float
    log_cpr: float
    by_length: tuple[float, ...]
    log_count: float = 0  # as a word
    word_share: float = 0  # the log of the share of its occurrences in which it is a word
    position: float = 0


GUESS = Recipe(2, 2, 7, (-4, 0, -16, -14, -20, -20))
ROUND = Recipe(0.45, 0.3, 4.5, (-10, 0, -11, -7, -12, -12), 1.5, 2.3, 2.1)
FINAL = Recipe(1, 0, 14, (-6, 0, -17, -15, -12, -12), 6, 2.3, 3.9)
RECIPES = (GUESS, ROUND, ROUND, ROUND, FINAL)
SAMPLE_CHARACTERS = 12_000_000


def estimate_words(index: CorpusIndex, corpus: CorpusStatistics) -> tuple[Ngrams, np.ndarray]:
    """Candidate words with their fitness, and how often each is a word in the corpus."""
    candidates = corpus.select({n: _may_be_word(level, n) for n, level in corpus.levels.items()})
    ngrams = Ngrams.blank(candidates)
    evidence, lengths = corpus.fill(ngrams), ngrams.lengths
    allowed = np.zeros(len(ngrams), np.bool_)
    allowed[ngrams.find(candidates)] = True

    sample, share = index.sample(SAMPLE_CHARACTERS)
    sheet = decode([sample], character_table(kind_ranges(), index.folding)).sheet
    apply_rules(sheet)
    rows = find_rows(sheet, ngrams.symbols, MAX_LENGTH)

    def centred(values: np.ndarray) -> np.ndarray:
        weights = evidence.frequency * allowed
        usual = np.bincount(lengths, values * weights) / np.bincount(lengths, weights).clip(1)
        return values - usual[lengths]

    counts: np.ndarray = np.zeros(len(ngrams))
    log_cpr = centred(np.log(evidence.cpr + 1e-4))
    for recipe in tqdm(RECIPES, desc="Estimating words", unit="round", disable=None):
        fitness = (
            recipe.left_freedom * evidence.left_freedom * lengths
            + recipe.right_freedom * evidence.right_freedom * lengths
            + recipe.log_cpr * log_cpr
            + np.array(recipe.by_length)[lengths - 1]
            + recipe.log_count * centred(np.log(counts + 0.3))
            + recipe.word_share * np.log((counts + 0.3) / (evidence.frequency * share + 1))
            + recipe.position * _position_fit(ngrams, counts)
        )
        ngrams.fitness[:] = _quantised(fitness, allowed)
        words = decoders.lattice(sheet, rows, np.append(np.int16(UNKNOWN_FITNESS), ngrams.fitness))
        counts = np.bincount(words, minlength=len(ngrams) + 1)[1:]
    return ngrams, counts / share


def _may_be_word(level: NgramStatistics, n: int) -> np.ndarray:
    if n == 1:
        return level.frequency > 0
    least_entropy, least_pmi = (0.3, 0) if n == 2 else (0.8, 2)
    entropy = np.minimum(level.left_entropy, level.right_entropy)
    bound = (level.frequency >= 5) & (level.cpr > 0.03) & (level.pmi > least_pmi)
    return bound & (entropy > least_entropy)


def _position_fit(ngrams: Ngrams, counts: np.ndarray) -> np.ndarray:
    """The log-probability that each n-gram's characters stand where they would in such a word."""
    lengths, places = ngrams.lengths, np.arange(MAX_LENGTH)
    inside = places < lengths[:, None]
    roles = (places == 0) + 2 * (places == lengths[:, None] - 1).astype(np.uint8)
    cells = (4 * ngrams.symbols + roles)[inside]
    seen = (
        np.bincount(cells, np.repeat(counts, lengths), (cells.max() | 3) + 1).reshape(-1, 4) + 0.5
    )
    log_shares = np.log(seen / seen.sum(1, keepdims=True)).ravel()
    return np.add.reduceat(log_shares[cells], lengths.cumsum() - lengths)


def _quantised(fitness: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    scaled = (fitness * FITNESS_SCALE).round().clip(NO_WORD + 1, -NO_WORD - 1)
    return np.where(allowed, scaled, NO_WORD).astype(np.int16)
