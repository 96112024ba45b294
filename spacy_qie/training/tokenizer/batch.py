"""Gold sentences as the symbols and target cuts that training reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...files.tagged import Tagged
from ...kernels.hashing import keys_of
from ...text.batch import MARGIN, OPEN, decode
from ...text.characters import BOUNDARY, HANZI, SYMBOLS, character_table, kind_ranges, look_up
from ...text.folding import Folding
from ...tokenizer.decoders import TRAINED_LENGTH
from ...tokenizer.ngrams import padded
from ...tokenizer.rules import apply_rules
from ...tokenizer.table import MAX_LENGTH
from ..gold import GoldColumns


@dataclass
class TrainingBatch:
    """All sentences on one sheet. `targets` is NaN at gaps that the Unicode rules settle."""

    sheet: np.ndarray
    gold: GoldColumns
    targets: np.ndarray
    characters: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Tagged], folding: Folding) -> "TrainingBatch":
        characters, gold = character_table(kind_ranges(), folding), GoldColumns.of(sentences)
        apply_rules(sheet := decode([sentence.text for sentence in sentences], characters).sheet)
        targets = np.where(sheet["verdict"] == OPEN, gold.cuts, np.float32(np.nan))
        return cls(sheet, gold, targets, characters)

    def count_ngrams(self, least: int) -> tuple[np.ndarray, np.ndarray]:
        """The n-grams that occur `least` times or more and span no boundary, and how often."""
        found, counts = [], []
        symbols = np.pad(self.sheet["symbol"], (0, MARGIN))
        for n in range(1, TRAINED_LENGTH + 1):
            windows = sliding_window_view(symbols, n)[MARGIN - 1 :]
            windows = windows[(windows[:, 1:-1] != BOUNDARY).all(1) & windows.all(1)]
            _, first, count = np.unique(keys_of(windows), return_index=True, return_counts=True)
            found.append(padded(windows[first[count >= least]]))
            counts.append(count[count >= least])
        return np.concatenate(found), np.concatenate(counts)

    def symbols_of(self, words: Sequence[str], only_han: bool = True) -> np.ndarray:
        """A row for each word: all zeros if it is too long for the table or not all Han."""
        lengths = np.array([len(word) for word in words], np.int64)
        text = "".join(word[:MAX_LENGTH].ljust(MAX_LENGTH, "\0") for word in words)
        codes, kinds = (row.reshape(-1, MAX_LENGTH) for row in look_up(self.characters, text))
        if only_han:
            return codes * ((kinds == HANZI).sum(1) == lengths)[:, None]
        return np.where((kinds == HANZI) | (codes == 0), codes, SYMBOLS[kinds]).astype(np.uint32)
