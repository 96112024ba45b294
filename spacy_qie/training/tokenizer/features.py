"""Features that n-grams share, so that the model can weigh one that no gold holds."""

from collections.abc import Sequence

import numpy as np

from ...tokenizer.decoders import CPR_SCALE, FITNESS_SCALE, NO_WORD
from ...tokenizer.ngrams import Ngrams
from ..lists import WordList
from .evidence import NgramStatistics

Features = dict[str, np.ndarray]  # under each name, a small number for each n-gram

_CPR_BANDS = np.array([0.01, 0.02, 0.04, 0.065, 0.1, 0.15, 0.22, 0.3, 0.4, 0.55, 0.7, 0.85, 0.95])


def table_features(ngrams: Ngrams) -> Features:
    """From what a stored tokenizer still knows of its corpus."""
    scale = _scale(ngrams.frequency)
    cpr = np.digitize(ngrams.cpr / CPR_SCALE, _CPR_BANDS)
    return {
        "frequency": _log_band(ngrams.frequency, 1.5),
        "cpr": _cross(cpr, scale),
        "lattice": _cross(_lattice_band(ngrams), scale),
    }


def corpus_features(ngrams: Ngrams, evidence: NgramStatistics) -> Features:
    scale = _scale(ngrams.frequency)
    left, right = _band(evidence.left_freedom, 0.5), _band(evidence.right_freedom, 0.5)
    entropies = _band(evidence.left_entropy, 0.7), _band(evidence.right_entropy, 0.7)
    return {
        "freedom": _cross(left, right),
        "entropy": _cross(*entropies, scale),
        "pmi": _cross(_band(evidence.pmi, 1), scale),
    }


def list_features(
    ngrams: Ngrams, lists: Sequence[WordList], rows: Sequence[np.ndarray]
) -> Features:
    """`rows` holds the n-gram that each word of each list is, or -1."""
    features, membership = {}, np.zeros(len(ngrams), np.int64)
    for number, (listed, found) in enumerate(zip(lists, rows, strict=True)):
        known = found >= 0
        membership[found[known]] |= 1 << number % 8
        if len(set(listed.counts)) > 1 or len(set(listed.tags)) > 1:
            tags = np.unique(listed.tags, return_inverse=True)[1]
            column = np.zeros(len(ngrams), np.int64)
            column[found[known]] = 1 + _cross(tags, _log_band(np.array(listed.counts), 6))[known]
            features[f"list {number}"] = column
    return {**features, "lists": _cross(membership, _scale(ngrams.frequency))}


def feature_ids(ngrams: Ngrams, features: Features) -> np.ndarray:
    """A row of ids for each n-gram. No two lengths and no two features share an id."""
    ids = np.empty((len(ngrams), len(features)), np.int32)
    lengths, used = ngrams.lengths, 0
    for column, values in enumerate(features.values()):
        kinds, inverse = np.unique(_cross(values, lengths), return_inverse=True)
        ids[:, column], used = inverse + used, used + len(kinds)
    return ids


def _lattice_band(ngrams: Ngrams) -> np.ndarray:
    fitness = ngrams.fitness / FITNESS_SCALE
    return np.where(ngrams.fitness == NO_WORD, 0, 1 + _band(fitness.clip(-70, 50), 5))


def _scale(frequency: np.ndarray) -> np.ndarray:
    return np.digitize(frequency, [1, 10, 50, 500])


def _band(values: np.ndarray, width: float) -> np.ndarray:
    bands = np.floor(values / width).astype(np.int64)
    return bands - bands.min()


def _log_band(counts: np.ndarray, ratio: float) -> np.ndarray:
    return _band(np.log1p(counts.astype(np.float64)), np.log(ratio))


def _cross(*columns: np.ndarray) -> np.ndarray:
    return np.ravel_multi_index(columns, [int(column.max()) + 1 for column in columns])
