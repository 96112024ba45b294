"""What a corpus index says about many expressions at once."""

from collections.abc import Sequence

import numpy as np

from ...corpus.association import MIN_FREQUENCY, WINDOW
from ...corpus.index import CorpusIndex
from ...idiomaticity.counts import cpr


def table_values(index: CorpusIndex, texts: Sequence[str], column: str) -> np.ndarray:
    """A column of the n-gram table for each text; NaN where the table lacks the text."""
    table = index.ngrams
    values = np.full(len(texts), np.nan)
    lengths = np.array([len(text) for text in texts])
    for length in range(1, table.max_length + 1):
        if len(chosen := np.flatnonzero(lengths == length)):
            codes = index.folding.codes("".join(texts[i] for i in chosen.tolist()))
            rows = table.find(codes.reshape(-1, length))
            values[chosen[rows >= 0]] = getattr(table[length], column)[rows[rows >= 0]]
    return values


def cprs(index: CorpusIndex, texts: Sequence[str], frequencies: Sequence[int]) -> np.ndarray:
    """The cpr of each text, or NaN: from the table, and counted where that does not have it."""
    values = np.full(len(texts), np.nan)
    if index.ngrams.window == WINDOW:
        exact, within = (table_values(index, texts, c) for c in ("frequency", "window_frequency"))
        values = exact / within
    frequent = np.array(frequencies) >= MIN_FREQUENCY
    for row in np.flatnonzero(np.isnan(values) & frequent).tolist():
        values[row] = cpr(index, texts[row])
    return np.where(frequent, values, np.nan)
