"""The network that judges four characters in no list. Running and training share this definition.

Its inputs are the embeddings of the symbols, the product of those of the two halves, and the
measures. One hidden layer of rectifiers leads to a softmax over the labels.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files.storage import Format
from ..kernels import helper, kernel
from ..lexicon.entries import LABELS
from .features import MEASURES, SYMBOLS

FORMAT = Format("detector model", 1)
# The rows of one candidate's layers. KEPT scales each symbol and then each unit, for dropout.
FEATURES, KEPT, INPUTS, STATES, PROBABILITIES = range(5)
_BLOCK = 32  # inputs that the compiled loop takes at once. A remainder takes longer than the rest


class Network(NamedTuple):
    """Each layer's last column is its bias."""

    embeddings: np.ndarray
    hidden: np.ndarray
    output: np.ndarray

    @classmethod
    def untrained(cls, rows: int, width: int, units: int) -> "Network":
        limit = math.sqrt(6 / (_inputs(width) + units))
        hidden = np.pad(np.random.uniform(-limit, limit, (units, _inputs(width))), ((0, 0), (0, 1)))
        arrays = np.random.normal(0, 0.1, (rows, width)), hidden, np.zeros((len(LABELS), units + 1))
        return cls(*(array.astype(np.float32) for array in arrays))

    @classmethod
    def load(cls, source: bytes | Path) -> "Network":
        arrays, _ = FORMAT.unpack(source, dict.fromkeys(cls._fields, (np.float32, 2)))
        embeddings, hidden, output = network = cls(**arrays)
        shapes = (len(hidden), _inputs(embeddings.shape[1]) + 1), (len(LABELS), len(hidden) + 1)
        FORMAT.require(embeddings.size and (hidden.shape, output.shape) == shapes, "sizes differ")
        FORMAT.require(all(np.isfinite(array).all() for array in network), "a weight is no number")
        return network

    def to_bytes(self) -> bytes:
        return FORMAT.pack(self._asdict(), compress=False)

    def padded(self) -> "Network":
        """The same function, which `forward` computes sooner."""
        return self._replace(
            hidden=np.pad(self.hidden, ((0, 0), (0, -self.hidden.shape[1] % _BLOCK)))
        )

    def blank_layers(self, *count: int) -> np.ndarray:
        """Ones, which keep every unit and stand against each bias."""
        size = max(self.hidden.shape[1], SYMBOLS + len(self.hidden))
        return np.ones((*count, PROBABILITIES + 1, size), np.float32)

    def run(self, features: np.ndarray, kept: np.ndarray | float = 1.0) -> np.ndarray:
        """The layers for each row of features."""
        layers = self.blank_layers(len(features))
        layers[:, FEATURES, : SYMBOLS + MEASURES] = features
        layers[:, KEPT, : SYMBOLS + len(self.hidden)] = kept
        _forward_each(self, layers)
        return layers

    def gradient(self, layers: np.ndarray, d_logits: np.ndarray) -> "Network":
        """That of each weight, from the layers of `run` and the gradient before the softmax."""
        (rows, width), (units, size) = self.embeddings.shape, self.hidden.shape
        inputs, states, kept = layers[:, INPUTS, :size], layers[:, STATES], layers[:, KEPT]
        d_states = d_logits @ self.output[:, :units] * (states[:, :units] > 0)
        d_states *= kept[:, SYMBOLS : SYMBOLS + units]
        d_vectors, d_product, _ = np.split(
            d_states @ self.hidden, [SYMBOLS * width, (SYMBOLS + 2) * width], axis=1
        )
        d_vectors[:, : 2 * width] += d_product * inputs[:, 2 * width : 4 * width]
        d_vectors[:, 2 * width : 4 * width] += d_product * inputs[:, : 2 * width]
        symbols = layers[:, FEATURES, :SYMBOLS].astype(np.int64).clip(max=rows - 1)
        d_embeddings = np.zeros_like(self.embeddings)
        np.add.at(
            d_embeddings, symbols, d_vectors.reshape(-1, SYMBOLS, width) * kept[:, :SYMBOLS, None]
        )
        return Network(d_embeddings, d_states.T @ inputs, d_logits.T @ states[:, : units + 1])


def probabilities_of(layers: np.ndarray) -> np.ndarray:
    return layers[:, PROBABILITIES, : len(LABELS)]


def _inputs(width: int) -> int:
    return (SYMBOLS + 2) * width + MEASURES


@helper(fastmath=True)
def forward(network: Network, layers: np.ndarray) -> None:
    """Fill one candidate's `layers`, which begin as `blank_layers` with its features."""
    embeddings, hidden, output = network
    features, inputs, states = layers[FEATURES], layers[INPUTS], layers[STATES]
    width, last, chances = embeddings.shape[1], len(embeddings) - 1, layers[PROBABILITIES]
    for symbol in range(SYMBOLS):
        row = np.int64(features[symbol]) if features[symbol] < last else last
        for k in range(width):
            inputs[symbol * width + k] = embeddings[row, k] * layers[KEPT, symbol]
    # Parallel halves: the first character with the third, and the second with the last.
    for k in range(2 * width):
        inputs[SYMBOLS * width + k] = inputs[k] * inputs[2 * width + k]
    for k in range(MEASURES):
        inputs[(SYMBOLS + 2) * width + k] = features[SYMBOLS + k]
    for unit in range(len(hidden)):
        total = _dot(hidden[unit], inputs)
        states[unit] = total * layers[KEPT, SYMBOLS + unit] if total > 0 else np.float32(0)
    norm = 0.0
    for label in range(len(output)):
        chances[label] = math.exp(min(max(_dot(output[label], states), -40.0), 40.0))
        norm += chances[label]
    for label in range(len(output)):
        chances[label] /= norm


@helper(fastmath=True, forceinline=True)
def _dot(weights: np.ndarray, values: np.ndarray) -> float:
    total = np.float32(0)
    for k in range(np.uint64(len(weights))):  # unsigned, so that the loop is vectorised
        total += weights[k] * values[k]
    return total  # type: ignore[return-value]


@kernel
def _forward_each(network: Network, layers: np.ndarray) -> None:
    for candidate in range(len(layers)):
        forward(network, layers[candidate])
