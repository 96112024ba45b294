"""Training a `Network` by AdaGrad, as a conditional random field over short sequences."""

from typing import NamedTuple

import numpy as np

from ..kernels import allocating_kernel, helper
from ..network import FIRST_ROW, MOST_SCORES, MOST_TEMPLATES, SIZE, Network, forward

_NEGLIGIBLE = 0.002  # an error that is not worth a step. Most words have none larger
_FIRST_SQUARES = 0.01
_USE = 1000.0
_OUTPUT_SHARE = 0.3  # of the rate
_fast = {"fastmath": {"reassoc", "arcp", "afn", "contract"}}


class Lessons(NamedTuple):
    """`targets` has the right score's number for each row of attributes, or -1 if it is unknown.

    `sequences` has a row of a start and a stop for each run of rows that is judged together.
    """

    attributes: np.ndarray
    targets: np.ndarray
    sequences: np.ndarray


class Descent:
    """`follows` says which label may come after which. Any may by default.

    `earlier` has trained the network before it got more rows.
    """

    def __init__(
        self, network: Network, follows: np.ndarray | None = None, earlier: "Descent | None" = None
    ) -> None:
        self.network, labels = network, len(network.bias)
        self.follows = np.ones((labels, labels)) if follows is None else follows.astype(np.float64)
        self.squares = np.full(MOST_SCORES + len(network.embeddings), _FIRST_SQUARES, np.float32)
        self.random: np.random.Generator = earlier.random if earlier else np.random.default_rng(0)
        if earlier:
            self.squares[: len(earlier.squares)] = earlier.squares

    def steady(self) -> None:
        """Make the output and the rows that a trained network has used much slow to move.

        An attribute's values are in the order of their frequency, which by Zipf's law tells it.
        """
        self.squares[:MOST_SCORES] += _USE
        for size, first in self.network.templates[:, [SIZE, FIRST_ROW]]:
            self.squares[MOST_SCORES + first :][:size] += _USE / np.arange(1, size + 1)

    def run(self, lessons: Lessons, first_rate: float, last_rate: float) -> float:
        """One pass in random order, at a rate that changes evenly. It returns the summed error."""
        attributes, targets, sequences = lessons
        if not len(sequences):
            return 0.0
        shuffled = sequences[self.random.permutation(len(sequences))]
        rates = np.linspace(first_rate, last_rate, len(sequences), dtype=np.float32)
        longest = int(np.diff(sequences).max())
        lessons = Lessons(attributes, targets, shuffled)
        return _descend(self.network, self.squares, self.follows, lessons, rates, longest)


@allocating_kernel
def _descend(
    network: Network,
    squares: np.ndarray,
    follows: np.ndarray,
    lessons: Lessons,
    rates: np.ndarray,
    longest: int,
) -> float:
    attributes, targets, sequences = lessons
    labels, units = network.output.shape
    starts, hidden = (
        np.empty((longest, MOST_TEMPLATES), np.int64),
        np.empty((longest, units), np.float32),
    )
    scores, odds = np.empty(labels, np.float32), np.empty((longest, labels))
    believed, right = np.empty((longest, labels)), np.empty((longest, labels))
    back, spare, loss = np.empty((2, labels)), np.empty(units, np.float32), 0.0
    for number in range(len(sequences)):
        first, length = sequences[number, 0], sequences[number, 1] - sequences[number, 0]
        for i in range(length):
            forward(network, attributes, first + i, starts[i], hidden[i], scores)
            top = scores.max()
            for label in range(labels):
                odds[i, label] = np.exp(max(scores[label] - top, np.float32(-30)))
        _marginals(odds[:length], follows, believed, back)
        is_partial = False
        for i in range(length):
            is_partial |= targets[first + i] < 0
            for label in range(labels if targets[first + i] >= 0 else 0):
                right[i, label] = odds[i, label] = label == targets[first + i]
        if is_partial:
            _marginals(odds[:length], follows, right, back)
        for i in range(length):
            error = 0.0
            for label in range(labels):
                scores[label] = believed[i, label] - right[i, label]
                error += abs(scores[label]) / 2
            if error > _NEGLIGIBLE:
                loss += error
                _step(network, squares, starts[i], hidden[i], scores, spare, rates[number])
    return loss


@helper(**_fast)
def _marginals(odds: np.ndarray, follows: np.ndarray, out: np.ndarray, back: np.ndarray) -> None:
    """The probability of each label in each row, by the forward-backward algorithm."""
    length, labels = odds.shape
    for i in range(length):
        for label in range(labels):
            out[i, label] = 0.0 if i else follows[0, label]
        for before in range(labels if i else 0):
            share = out[i - 1, before]
            for label in range(labels):
                out[i, label] += share * follows[before, label]
        _scale(out[i], odds[i])
    for label in range(labels):
        back[0, label] = follows[label, 0]
    for i in range(length - 1, -1, -1):
        here, earlier = back[(length - 1 - i) % 2], back[(length - i) % 2]
        _scale(out[i], here)
        _scale(here, odds[i])
        for before in range(labels):
            total = 0.0
            for label in range(labels):
                total += follows[before, label] * here[label]
            earlier[before] = total


@helper(**_fast)
def _scale(shares: np.ndarray, factors: np.ndarray) -> None:
    total = 1e-300
    for label in range(len(shares)):
        shares[label] *= factors[label]
        total += shares[label]
    for label in range(len(shares)):
        shares[label] /= total


@helper(**_fast)
def _step(
    network: Network,
    squares: np.ndarray,
    starts: np.ndarray,
    hidden: np.ndarray,
    errors: np.ndarray,
    slope: np.ndarray,
    rate: float,
) -> None:
    """Each row of weights has one sum of squared gradients, those of the output first."""
    templates, embeddings, output, bias = network
    units, size, slope_size = len(hidden), np.float32(0), np.float32(0)
    for unit in range(units):
        slope[unit] = 0
        size += hidden[unit] * hidden[unit] / np.float32(units)
    for label in range(len(bias)):
        if abs(errors[label]) > _NEGLIGIBLE / 4:
            error, weights = errors[label], output[label]
            squares[label] += error * error * size
            pace = np.float32(rate * _OUTPUT_SHARE * error / np.sqrt(squares[label]))
            bias[label] -= pace
            for unit in range(units):
                slope[unit] += error * weights[unit]
                weights[unit] -= pace * hidden[unit]
    for unit in range(units):
        slope[unit] = slope[unit] if hidden[unit] > 0 else np.float32(0)
        slope_size += slope[unit] * slope[unit] / np.float32(units)
    for number in range(len(templates)):
        row = starts[number]
        squares[MOST_SCORES + row] += slope_size
        pace, weights = rate / np.sqrt(squares[MOST_SCORES + row]), embeddings[row]
        for unit in range(units):
            weights[unit] -= pace * slope[unit]
