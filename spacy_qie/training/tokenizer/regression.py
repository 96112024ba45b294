"""Logistic regression of cuts on the n-grams around each gap."""

import numpy as np
from tqdm import trange

from ...kernels import allocating_kernel
from ...text.batch import MARGIN
from ...tokenizer.decoders import FIRST_GAP
from ...tokenizer.table import REACH

_BLOCK = 48  # gaps scored together
_PAD = 2 * REACH
_WIDTH = 8  # REACH, rounded up to what a vector register holds
OWN_RATE, SHARED_RATE = 0.25, 0.06
# How often an n-gram must do without its own weights, as one that the gold lacks always must.
DROPOUT = 0.1


def fit_weights(
    rows: np.ndarray,
    targets: np.ndarray,
    features: np.ndarray,
    start: np.ndarray,
    bias: float,
    epochs: int,
) -> tuple[np.ndarray, float]:
    """For each n-gram, the log-odds that it adds to each gap in its reach; and the bias.

    `rows` is what `find_rows` gives. `targets[column]` is the
    probability of a cut before it, or NaN. An n-gram's weights are its own, which begin at
    `start`, plus those of each of its `features`, which it shares with others.
    """
    own = np.zeros((len(features), 2, _WIDTH), np.float32)  # weights and squared gradients
    own[:, 0, :REACH] = start
    shared = np.zeros((features.max() + 2, 2, _WIDTH), np.float32)  # the last is the bias
    shared[-1, 0, 0] = bias
    random = np.random.default_rng(0)
    blocks = np.arange(MARGIN, len(targets) - MARGIN, _BLOCK)
    for epoch in trange(epochs, desc="Fitting the gaps", unit="epoch", disable=None):
        decay = 1 - epoch / epochs
        _epoch(rows, targets, features, own, shared, random.permutation(blocks), decay, epoch)
    weights = own[:, 0, :REACH] + sum(shared[column, 0, :REACH] for column in features.T)
    return weights, float(shared[-1, 0, 0])


@allocating_kernel(fastmath={"reassoc", "arcp", "afn", "contract"})
def _epoch(
    rows: np.ndarray,
    targets: np.ndarray,
    features: np.ndarray,
    own: np.ndarray,
    shared: np.ndarray,
    blocks: np.ndarray,
    decay: float,
    seed: int,
) -> None:
    np.random.seed(seed)
    uses = np.empty((len(rows) * (_BLOCK + _PAD), 3), np.int64)  # n-gram, first gap, is dropped
    for first in blocks:
        last = min(first + _BLOCK, len(targets) - MARGIN)
        scores, count = np.full(_BLOCK + 3 * _PAD, shared[-1, 0, 0]), 0
        for n in range(len(rows)):
            for column in range(max(first - REACH, 0), last + 2):
                row, gap = np.int64(rows[n, column]) - 1, column + FIRST_GAP[n] - first + _PAD
                if row >= 0:
                    dropped = n > 0 and np.random.random() < DROPOUT
                    uses[count, 0], uses[count, 1], uses[count, 2] = row, gap, dropped
                    count += 1
                    for k in range(REACH):
                        total = np.float32(0) if dropped else own[row, 0, k]
                        for j in range(features.shape[1]):
                            total += shared[features[row, j], 0, k]
                        scores[gap + k] += total
        errors = np.zeros(len(scores), np.float32)
        for column in range(first, last):
            if not np.isnan(targets[column]):
                gap = column - first + _PAD
                errors[gap] = 1 / (1 + np.exp(-scores[gap])) - targets[column]
        shared[-1, 0, 0] -= errors.sum() * decay * SHARED_RATE / _BLOCK
        for use in range(count):
            row, gap, dropped = uses[use]
            if not dropped:
                _adagrad(own, row, errors, gap, np.float32(OWN_RATE * decay))
            for j in range(features.shape[1]):
                _adagrad(shared, features[row, j], errors, gap, np.float32(SHARED_RATE * decay))


@allocating_kernel(inline="always")
def _adagrad(table: np.ndarray, row: int, errors: np.ndarray, gap: int, rate: float) -> None:
    for k in range(REACH):
        error = errors[gap + k]
        table[row, 1, k] += error * error
        table[row, 0, k] -= rate * error / np.sqrt(table[row, 1, k] + np.float32(0.1))
