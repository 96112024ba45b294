"""Matches in their context, as the corpus writes them."""

from typing import NamedTuple

import numpy as np

from .vocabulary import BOUNDARY, Vocabulary


class Context(NamedTuple):
    left: str
    match: str
    right: str
    source: str
    line: int


def cut_out(
    forms: np.ndarray, start: int, end: int, width: int, vocabulary: Vocabulary
) -> tuple[str, str, str]:
    """A stretch, and up to `width` positions of its line and document on each side."""
    left, right = forms[max(start - width, 0) : start], forms[end : end + width]
    left = left[max(np.flatnonzero(left == BOUNDARY), default=-1) + 1 :]
    right = right[: min(np.flatnonzero(right == BOUNDARY), default=width)]
    match = vocabulary.text(forms[start:end])
    after = vocabulary.text(right).partition("\n")[0]
    space = vocabulary.space_after
    return (
        vocabulary.text(left).rpartition("\n")[2] + (space(left[-1]) if len(left) else ""),
        match,
        space(forms[end - 1]) + after if after else "",
    )


def sample_evenly(values: np.ndarray, limit: int | None) -> np.ndarray:
    """The middle one of each of `limit` equal stretches."""
    if limit is None or len(values) <= limit:
        return values
    return values[(2 * np.arange(limit) + 1) * len(values) // (2 * limit or 1)]
