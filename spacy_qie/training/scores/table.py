"""Packing the lexicon's scores into the table that a pipeline carries."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...files.storage import pack_strings
from ...idiomaticity.scores import SCORES, Scores, Variation
from ...idiomaticity.table import ScoreTable
from ...text.folding import Folding


class Row(NamedTuple):
    is_idiom: bool
    scores: Scores
    variation: Variation | None
    senses: Sequence[int]
    single: float  # compositeness in one occurrence


def score_table(rows: Mapping[str, Row], folding: Folding, inventory: str) -> ScoreTable:
    """`rows` are keyed by folded text."""
    texts = sorted(rows)
    ordered = [rows[text] for text in texts]
    variations = [row.variation or Variation(0, 0, 0, []) for row in ordered]
    single = np.sort([row.single for row in ordered if row.is_idiom]).astype(np.float32)
    arrays = {
        "folding": folding.pairs,
        "texts": pack_strings(texts),
        "is_idiom": np.array([row.is_idiom for row in ordered], np.bool_),
        "scores": _columns([row.scores for row in ordered], len(SCORES), np.float32),
        "counts": _columns([variation[:3] for variation in variations], 3, np.uint32),
        "variants": pack_strings(_join(variation.variants) for variation in variations),
        "senses": np.array([sense for row in ordered for sense in row.senses], np.uint16),
        "sense_counts": np.array([len(row.senses) for row in ordered], np.uint8),
        "single": single[~np.isnan(single)][:: len(single) // 2000 + 1],
    }
    return ScoreTable(arrays, inventory)


def _columns(rows: Sequence[tuple], width: int, dtype: type) -> np.ndarray:
    return np.ascontiguousarray(np.array(rows, dtype).reshape(-1, width).T)


def _join(variants: Iterable[tuple[str, int]]) -> str:
    return "\t".join(f"{text}\t{count}" for text, count in variants)
