"""How fit each n-gram is to be a word of the lattice, learned with no labels and no dictionary.

A first guess comes from cpr and branching entropy. The lattice then cuts a sample of the corpus,
and the guess is corrected by how often each n-gram came out as a word, and each character at the
start, middle or end of one. The constants were chosen on development data.
"""

import numpy as np
from tqdm import trange

from ..corpus.index import CorpusIndex
from . import decoders
from .characters import character_table, kind_ranges
from .decoders import FITNESS_SCALE, NO_WORD, UNKNOWN_FITNESS
from .evidence import CorpusEvidence, Evidence
from .ngrams import Ngrams
from .rules import apply_pair_rules
from .sheet import read
from .table import MAX_LENGTH, find_rows

FREEDOM, CPR, WORD_SHARE, POSITION = 0.7, 7.0, 2.7, 1.8
LENGTH_BIAS = np.array([0, -4.0, 0.0, -9.0, -6.5, -12.0, -12.0])
ROUNDS = 6
SAMPLE_CHARACTERS = 12_000_000
_PASSAGE = 2_000


def estimate_words(index: CorpusIndex, corpus: CorpusEvidence) -> tuple[Ngrams, np.ndarray]:
    """Candidate words with their fitness, and how often each is a word in the corpus."""
    candidates = corpus.select({n: _may_be_word(level, n) for n, level in corpus.levels.items()})
    ngrams = Ngrams.blank(candidates)
    evidence, lengths = corpus.fill(ngrams), ngrams.lengths
    allowed = np.zeros(len(ngrams), np.bool_)
    allowed[ngrams.find(candidates)] = True

    sample, share = _sample(index)
    sheet = read(sample.encode(), character_table(kind_ranges(), index.folding))
    apply_pair_rules(sheet)
    rows = find_rows(sheet, ngrams.symbols, MAX_LENGTH)

    fitness = guess = _first_guess(evidence, lengths, allowed)
    for _ in trange(ROUNDS, desc="Estimating words", unit="round", disable=None):
        by_row = np.append(np.int16(UNKNOWN_FITNESS), _quantised(fitness, allowed))
        counts = np.bincount(decoders.lattice(sheet, rows, by_row), minlength=len(by_row))[1:]
        word_share = np.log((counts + 0.3) / (evidence.frequency * share + 1))
        fitness = guess + WORD_SHARE * word_share + POSITION * _position_fit(ngrams, counts)
    ngrams.fitness[:] = _quantised(fitness, allowed)
    return ngrams, counts / share


def _may_be_word(level: Evidence, n: int) -> np.ndarray:
    if n == 1:
        return level.frequency > 0
    least_entropy, least_pmi = (0.3, 0) if n == 2 else (0.8, 2)
    entropy = np.minimum(level.left_entropy, level.right_entropy)
    return (level.cpr > 0.03) & (entropy > least_entropy) & (level.pmi > least_pmi)


def _first_guess(evidence: Evidence, lengths: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    log_cpr = np.log(evidence.cpr + 1e-4)
    weights = evidence.frequency * allowed
    usual = np.bincount(lengths, log_cpr * weights) / np.bincount(lengths, weights).clip(1)
    freedom = (evidence.left_freedom + evidence.right_freedom) * lengths
    return FREEDOM * freedom + CPR * (log_cpr - usual[lengths]) + LENGTH_BIAS[lengths]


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


def _sample(index: CorpusIndex) -> tuple[str, float]:
    """Evenly spaced passages, and the share of the corpus that they are."""
    step = max(_PASSAGE, _PASSAGE * len(index) // SAMPLE_CHARACTERS)
    passages = [
        shard.forms[start : min(start + _PASSAGE, shard.stop)]
        for shard in index.shards
        for start in range(shard.start, shard.stop, step)
    ]
    return "".join(map(index.vocabulary.text, passages)), _PASSAGE / step
