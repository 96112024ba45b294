"""The small network behind names, word classes and the tokenizer's second look.

Its input is a matrix of attributes, with a row for each word or character. A template picks one
attribute at one distance, whose value picks an embedding. The embeddings are summed and rectified,
and a linear layer gives the scores. So a decision costs a few dozen reads and hardly any products.
"""

import threading
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .files.storage import Arrays, Format
from .kernels import helper, kernel
from .kernels.insides import LANES, dot_lanes, rectified_sum

EDGE, RARE = 0, 1  # the values of any attribute outside a text, and past a template's size
ATTRIBUTE, DISTANCE, SIZE, FIRST_ROW = range(4)  # the columns of `templates`
UNITS = LANES  # twice as many were no more accurate
MOST_TEMPLATES, MOST_SCORES = 64, 256
_STEPS = 32  # of a stored embedding, for each unit of a trained one
_SCHEMA = {
    "templates": (np.int64, 2),
    "embeddings": (np.int8, 2),
    "output": (np.float32, 2),
    "bias": (np.float32, 1),
}


class Network(NamedTuple):
    """The embeddings are int8, or float32 while it is trained."""

    templates: np.ndarray
    embeddings: np.ndarray
    output: np.ndarray
    bias: np.ndarray

    @classmethod
    def untrained(cls, templates: Iterable[tuple[int, int, int]], outputs: int) -> "Network":
        """Each template is an attribute, a distance and a size."""
        table, random = np.array(list(templates), np.int64), np.random.default_rng(0)
        sizes = table[:, SIZE]
        return cls(
            np.column_stack([table, sizes.cumsum() - sizes]),
            random.standard_normal((sizes.sum(), UNITS), np.float32) / 50,
            random.standard_normal((outputs, UNITS), np.float32) / np.float32(np.sqrt(UNITS)),
            np.zeros(outputs, np.float32),
        )

    def frozen(self) -> "Network":
        embeddings = np.rint(self.embeddings * _STEPS).clip(-127, 127).astype(np.int8)
        return Network(self.templates.copy(), embeddings, self.output / _STEPS, self.bias.copy())

    def thawed(self) -> "Network":
        embeddings = self.embeddings.astype(np.float32) / _STEPS
        return Network(self.templates.copy(), embeddings, self.output * _STEPS, self.bias.copy())

    def arrays(self, prefix: str = "") -> Arrays:
        return {prefix + name: array for name, array in self._asdict().items()}

    @staticmethod
    def schema(prefix: str = "") -> dict[str, tuple[type, int]]:
        return {prefix + name: kind for name, kind in _SCHEMA.items()}

    @classmethod
    def checked(
        cls, stored: Format, arrays: Arrays, prefix: str, shape: tuple[int, range, int]
    ) -> "Network":
        """`shape` has the number of attributes, the distances in reach and the number of scores."""
        (attributes, reach, outputs), network = shape, cls(*(arrays[prefix + n] for n in _SCHEMA))
        (rows, units), (count, columns) = network.embeddings.shape, network.templates.shape
        shapes = units, network.output.shape, network.bias.shape, columns
        stored.require(shapes == (UNITS, (outputs, UNITS), (outputs,), 4), "its sizes differ")
        fits = count <= MOST_TEMPLATES and all(
            0 <= attribute < attributes
            and distance in reach
            and RARE < size <= rows - first <= rows
            for attribute, distance, size, first in network.templates.tolist()
        )
        stored.require(fits, "a template is out of range")
        largest = np.abs([*network.output.flat, *network.bias]).max()
        stored.require(largest < 1e3, "a weight is no number")
        return network


class _Room(threading.local):
    """What each thread's `forward` works in. `numbers` has rows for `hidden` and `scores`."""

    def __init__(self) -> None:
        self.starts = np.empty(MOST_TEMPLATES, np.int64)
        self.numbers = np.empty((2, MOST_SCORES), np.float32)


ROOM = _Room()


@helper(forceinline=True)
def forward(
    network: Network,
    attributes: np.ndarray,
    at: int,
    starts: np.ndarray,
    hidden: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Write the `scores` of row `at`. `starts` and `hidden` get the steps on the way."""
    templates, embeddings, output, bias = network
    for number in range(np.uint64(len(templates))):
        row = np.uint64(at + templates[number, DISTANCE])
        value = attributes[row, np.uint64(templates[number, ATTRIBUTE])]
        value = value if value < templates[number, SIZE] else RARE
        starts[number] = templates[number, FIRST_ROW] + value
    rectified_sum(embeddings, starts, len(templates), hidden)
    for label in range(np.uint64(len(bias))):
        scores[label] = bias[label] + dot_lanes(output, np.int64(label), hidden)


def scores_of(network: Network, attributes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    scores = np.empty((len(rows), len(network.bias)), np.float32)
    _forward_each(network, attributes, rows, ROOM.starts, ROOM.numbers[0], scores)
    return scores


@kernel
def _forward_each(
    network: Network,
    attributes: np.ndarray,
    rows: np.ndarray,
    starts: np.ndarray,
    hidden: np.ndarray,
    scores: np.ndarray,
) -> None:
    for number in range(len(rows)):
        forward(network, attributes, rows[number], starts, hidden, scores[number])
