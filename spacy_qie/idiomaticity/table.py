"""The lexicon's scores and their evidence, computed ahead so that running needs no corpus."""

import bisect
import functools
from array import array
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus.folding import Folding
from ..corpus.storage import Arrays, Format, pack_strings, unpack_strings
from .scores import DIGITS, SCORES, Scores, Variation

FORMAT = Format("table of scores", 1)
_SCHEMA = {
    "folding": (np.uint32, 2),
    "texts": (np.uint8, 1),  # folded and sorted
    "is_idiom": (np.bool_, 1),
    "scores": (np.float32, 2),  # a row for each of SCORES; NaN is None
    "counts": (np.uint32, 2),  # rows of frequency, substitutions and insertions
    "variants": (np.uint8, 1),  # for each text: variant, tab, count, tab, ...
    "senses": (np.uint16, 1),  # the ids of the chosen senses, text after text
    "sense_counts": (np.uint8, 1),
    "single": (np.float32, 1),  # a sample of the idioms' compositeness in one occurrence
}


class Row(NamedTuple):
    is_idiom: bool
    scores: Scores
    variation: Variation | None
    senses: Sequence[int]
    single: float  # compositeness in one occurrence


class Distribution:
    """The values of one score among idioms."""

    def __init__(self, values: np.ndarray) -> None:
        known = values[~np.isnan(values)].astype(np.float64)
        self.values = array("d", np.sort(known).round(DIGITS).tobytes())  # bisects fastest

    def percentile(self, value: float | None) -> float | None:
        """The share of the values below this one, with ties counting half, from 0 to 100."""
        if value is None or not self.values:
            return None
        ranks = bisect.bisect_left(self.values, value) + bisect.bisect_right(self.values, value)
        return round(50 * ranks / len(self.values), 1)


class ScoreTable:
    def __init__(self, arrays: Arrays, inventory: str) -> None:
        self.arrays = arrays
        self.inventory = inventory
        self.folding = Folding(arrays["folding"])
        self.texts = unpack_strings(arrays["texts"])
        idioms = arrays["scores"][:, arrays["is_idiom"]]
        self.distributions = dict(zip(SCORES, map(Distribution, idioms), strict=True))

    @classmethod
    def from_rows(cls, rows: Mapping[str, Row], folding: Folding, inventory: str) -> "ScoreTable":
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
        return cls(arrays, inventory)

    def find(self, folded: str) -> int | None:
        row = bisect.bisect_left(self.texts, folded)
        return row if row < len(self.texts) and self.texts[row] == folded else None

    def scores(self, row: int) -> Scores:
        values = self.arrays["scores"][:, row].tolist()
        return Scores._make([round(value, DIGITS) if value == value else None for value in values])

    def variation(self, row: int) -> Variation:
        cells = self._variants[row].split("\t")
        variants = list(zip(cells[::2], map(int, cells[1::2]), strict=False))
        frequency, substitutions, insertions = self.arrays["counts"][:, row].tolist()
        return Variation(frequency, substitutions, insertions, variants)

    def senses(self, row: int) -> list[int]:
        counts = self.arrays["sense_counts"]
        return self.arrays["senses"][counts[:row].sum() :][: counts[row]].tolist()

    @functools.cached_property
    def _variants(self) -> list[str]:
        return unpack_strings(self.arrays["variants"])

    def to_bytes(self) -> bytes:
        return FORMAT.pack(self.arrays, {"inventory": self.inventory})

    @classmethod
    def load(cls, source: bytes | Path) -> "ScoreTable":
        arrays, meta = FORMAT.unpack(source, _SCHEMA)
        return cls(arrays, **meta)


def _columns(rows: Sequence[tuple], width: int, dtype: type) -> np.ndarray:
    # Like values side by side compress better.
    return np.ascontiguousarray(np.array(rows, dtype).reshape(-1, width).T)


def _join(variants: Iterable[tuple[str, int]]) -> str:
    return "\t".join(f"{text}\t{count}" for text, count in variants)
