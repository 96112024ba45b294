"""Measures of association: Colson's cpr-score with its limits and strength bands, and PMI."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..errors import InputError

WINDOW = 20
MAX_WINDOW = 1000
GAP = 8  # the paper's, for `the more … the more`
MAX_GAP = 100
WIDENING = 10  # a construction is compared with itself at gaps this many times as long
MAX_LENGTH = 12
MIN_FREQUENCY = 3
STRONG = 0.40
SIGNIFICANT = 0.065


class Association(NamedTuple):
    """How often an expression occurs as it is, and how often with its parts further apart."""

    frequency: int
    window_frequency: int

    @property
    def score(self) -> float | None:
        """The cpr-score, or None below the minimum frequency."""
        return self.frequency / self.window_frequency if self.frequency >= MIN_FREQUENCY else None

    @property
    def strength(self) -> str | None:
        if (score := self.score) is None:
            return None
        return "strong" if score >= STRONG else "significant" if score >= SIGNIFICANT else "weak"


def pmi(frequency: np.ndarray, parts: Iterable[np.ndarray], total: int) -> np.ndarray:
    """Pointwise mutual information in nats: ln P(whole) - Σ ln P(part), among `total` items."""
    return np.log(frequency / total) - sum(np.log(part / total) for part in parts)


def require_range(name: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest or value != int(value):
        raise InputError(f"{name} is {value}: choose a whole number from {lowest} to {highest:,}.")
