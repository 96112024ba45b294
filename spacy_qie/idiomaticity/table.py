"""The lexicon's scores and their evidence, computed ahead so that running needs no corpus."""

import bisect
import functools
import math
from array import array
from pathlib import Path

import numpy as np

from ..files.storage import Arrays, Format
from ..text.folding import Folding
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

_SCALE = 10.0**DIGITS  # rounding by it is several times as fast as `round(value, DIGITS)`
_RANGES = {  # no corpus or model comes near the ends that are not 0 or 1
    "variation": (-50, 50),
    "compoundness": (-50, 0),
    "compositeness": (0, 1000),
    "cpr": (0, 1),
    "opacity": (0, 1),
}


class Distribution:
    """The values of one score among idioms."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values[~np.isnan(values)]
        distinct, counts = np.unique(_rounded(self.values), return_counts=True)
        # Percentiles in tenths: below the first value, at it, between it and the next, and so on.
        ranks = np.append(0, np.repeat(counts, 2).cumsum())
        tenths = np.round(500 * ranks / max(len(self.values), 1)).astype(np.uint16)
        self._distinct = array("d", distinct.tobytes())  # bisects fastest
        self._tenths = array("H", tenths.tobytes())

    def sorted(self) -> np.ndarray:
        return np.sort(_rounded(self.values))

    def percentile(self, value: float | None) -> float | None:
        """The share of the values below this one, with ties counting half, from 0 to 100."""
        distinct = self._distinct
        if value is None or math.isnan(value) or not distinct:
            return None
        place = bisect.bisect_left(distinct, value)
        is_tie = place < len(distinct) and distinct[place] == value
        return self._tenths[2 * place + is_tie] / 10


class ScoreTable:
    def __init__(self, arrays: Arrays, inventory: str) -> None:
        self.arrays = arrays
        self.inventory = inventory
        self.folding = Folding(arrays["folding"])
        self._texts = _lines(arrays["texts"])  # bytes take half the memory of strings
        self._check()
        idioms = arrays["scores"].compress(arrays["is_idiom"], axis=1)
        self.distributions = dict(zip(SCORES, map(Distribution, idioms), strict=True))

    def find(self, folded: str) -> int | None:
        text = folded.encode("utf-8", "surrogatepass")
        row = bisect.bisect_left(self._texts, text)
        return row if row < len(self._texts) and self._texts[row] == text else None

    def scores(self, row: int) -> Scores:
        values = self.arrays["scores"][:, row].tolist()
        return Scores._make([round(v * _SCALE) / _SCALE if v == v else None for v in values])

    def variation(self, row: int) -> Variation:
        try:
            cells = self._variants[row].decode().split("\t") if self._variants[row] else []
            variants = list(zip(cells[::2], map(int, cells[1::2]), strict=True))
        except ValueError:
            raise FORMAT.damaged("a variant cannot be read") from None
        frequency, substitutions, insertions = self.arrays["counts"][:, row].tolist()
        return Variation(frequency, substitutions, insertions, variants)

    def senses(self, row: int) -> list[int]:
        counts = self.arrays["sense_counts"]
        return self.arrays["senses"][counts[:row].sum() :][: counts[row]].tolist()

    @functools.cached_property
    def _variants(self) -> list[bytes]:
        return _lines(self.arrays["variants"])

    def to_bytes(self) -> bytes:
        # Inflating would take longer than all the rest of loading.
        return FORMAT.pack(self.arrays, {"inventory": self.inventory}, compress=False)

    @classmethod
    def load(cls, source: bytes | Path) -> "ScoreTable":
        arrays, meta = FORMAT.unpack(source, _SCHEMA)
        FORMAT.require(isinstance(meta.get("inventory"), str), "it names no inventory")
        return cls(arrays, meta["inventory"])

    def _check(self) -> None:
        arrays, size = self.arrays, len(self._texts)
        FORMAT.require(
            arrays["scores"].shape == (len(SCORES), size)
            and arrays["counts"].shape == (3, size)
            and len(arrays["is_idiom"]) == len(arrays["sense_counts"]) == size
            and np.count_nonzero(arrays["variants"] == ord("\n")) == size
            and arrays["sense_counts"].sum() == len(arrays["senses"]),
            "sizes differ",
        )
        FORMAT.require(self._texts == sorted(self._texts), "its texts are out of order")
        columns = [*zip(SCORES, arrays["scores"], strict=True), ("compositeness", arrays["single"])]
        for name, values in columns:
            low, high = _RANGES[name]
            FORMAT.require(not ((values < low) | (values > high)).any(), f"{name} is out of range")


def _rounded(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float64).round(DIGITS)


def _lines(packed: np.ndarray) -> list[bytes]:
    return packed.tobytes().split(b"\n")[:-1]
