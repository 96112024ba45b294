"""The records that hold an expression's scores and the evidence for them."""

import math
from typing import NamedTuple

DIGITS = 5  # decimal places of every score
MAX_LENGTH = 32  # of an expression
MIN_VARIED_LENGTH = 4  # variation is not defined for a shorter one


class Scores(NamedTuple):
    """Each is None where there is no evidence."""

    variation: float | None = None
    compoundness: float | None = None
    compositeness: float | None = None
    cpr: float | None = None
    opacity: float | None = None

    def updated(self, **values: float | None) -> "Scores":
        """A copy with these values, as plain floats of the stored precision."""
        rounded = {k: None if v is None else round(float(v), DIGITS) for k, v in values.items()}
        return self._replace(**rounded)


SCORES = Scores._fields


def show_score(name: str, value: float | None) -> str:
    """A score for people to read. Compositeness varies little, so it gets more digits."""
    if value is None:
        return ""
    return f"{value:.4f}" if name == "compositeness" else f"{value:.2f}"


class Variation(NamedTuple):
    frequency: int
    substitutions: int
    insertions: int
    variants: list[tuple[str, int]]  # the commonest, with their counts

    @property
    def score(self) -> float | None:
        """ln((variants + 1) / frequency)."""
        altered = self.substitutions + self.insertions
        return math.log((altered + 1) / self.frequency) if self.frequency else None


class ScoreReport(NamedTuple):
    text: str
    scores: Scores
    percentiles: dict[str, float]
    variation: Variation | None
    pairs: list[tuple[str, float]]  # each neighbouring pair and its share of compoundness
    senses: list[tuple[str, int]]  # each character and the id of the sense chosen for it
