"""Opacity: the probability that an idiom is figurative, read off BERT's vector for it alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from ..files.opener import line_error
from ..files.records import read_rows
from ..files.storage import Format
from .compoundness import han_characters
from .scores import MAX_LENGTH
from .snippets import Snippet

if TYPE_CHECKING:
    from .encoder import Encoder

FORMAT = Format("opacity model", 1)
PENALTY = 0.002  # scikit-learn's C, by cross-validation on the development labels
_FLAGS = {"0": False, "0.0": False, "false": False, "1": True, "1.0": True, "true": True}


@dataclass
class OpacityModel:
    """A logistic regression. It needs no corpus, so it covers idioms that the corpus lacks."""

    weights: np.ndarray
    bias: float
    model: str  # the fingerprint of the encoder that the weights belong to

    @classmethod
    def fit(cls, labels: dict[str, bool], encoder: "Encoder") -> "OpacityModel":
        from sklearn.linear_model import LogisticRegression

        vectors = _vectors(list(labels), encoder, "Labelled idioms")
        mean, spread = vectors.mean(axis=0), vectors.std(axis=0) + 1e-6
        fitted = LogisticRegression(C=PENALTY, max_iter=1000)
        fitted.fit((vectors - mean) / spread, list(labels.values()))
        weights = (fitted.coef_[0] / spread).astype(np.float32)
        return cls(weights, float(fitted.intercept_[0] - weights @ mean), encoder.fingerprint)

    @classmethod
    def from_file(cls, path: Path, encoder: "Encoder") -> "OpacityModel":
        """Stored weights (.npz), or those fitted to a file of labels."""
        if path.suffix != ".npz":
            return cls.fit(read_labels(path), encoder)
        if (stored := cls.load(path)).model != encoder.fingerprint:
            raise InputError(
                f"The weights in {path} are for another model than {encoder.name}: "
                "give a file of labels instead."
            )
        return stored

    def opacities(
        self, texts: Sequence[str], encoder: "Encoder", progress: str | None = None
    ) -> np.ndarray:
        FORMAT.require(len(self.weights) == encoder.width, "sizes differ")
        return 1 / (1 + np.exp(-(_vectors(texts, encoder, progress) @ self.weights + self.bias)))

    def to_bytes(self) -> bytes:
        return FORMAT.pack({"weights": self.weights}, {"bias": self.bias, "model": self.model})

    @classmethod
    def load(cls, source: bytes | Path) -> "OpacityModel":
        arrays, meta = FORMAT.unpack(source, {"weights": (np.float32, 1)})
        weights, bias, model = arrays["weights"], meta.get("bias"), meta.get("model")
        if not (isinstance(bias, float) and isinstance(model, str)):
            raise FORMAT.damaged("it names no bias or model")
        FORMAT.require(np.isfinite(weights).all() and math.isfinite(bias), "a value is no number")
        return cls(weights, bias, model)


def read_labels(path: Path) -> dict[str, bool]:
    """Rows of an idiom, then 1 if it is figurative or 0 if it is plain."""
    labels: dict[str, bool] = {}
    rows = read_rows(path)
    width = max([2, *(len(cells) for _, cells in rows)])
    for number, cells in rows:
        # A short row has lost an empty cell, so its second may be another column's.
        flag = _FLAGS.get(cells[1].lower()) if len(cells) == width else None
        if flag is None or len(cells[0]) > MAX_LENGTH or not han_characters(cells[0]):
            problem = "write an idiom, then 1 (figurative) or 0 (plain), and leave no cell empty."
            raise line_error(path, number, problem)
        if labels.setdefault(cells[0], flag) != flag:
            raise line_error(path, number, f"{cells[0]} has the other label above: keep one.")
    if len(set(labels.values())) < 2:
        raise InputError(f"{path} needs both figurative (1) and plain (0) idioms: add some.")
    return labels


def _vectors(texts: Sequence[str], encoder: "Encoder", progress: str | None) -> np.ndarray:
    return encoder.vectors([Snippet.alone(text) for text in texts], progress).astype(np.float64)
