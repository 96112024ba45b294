"""A lexicon and its evidence, ready to be searched."""

import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..errors import InputError
from ..kernels.key_table import MAX_ROWS, NO_ROW, phrase_table, row_of
from ..lexicon.entries import EXACT, IDIOM, PREFAB, Entry, Lexicon
from ..lexicon.spellings import both_scripts
from ..text.folding import to_codes
from .alphabet import RARE, pack
from .evidence import Evidence
from .features import MEASURES, SYMBOLS, extract_each
from .propose import NEAR_KEYS, proposer, store_near_keys
from .records import Settings, Tables
from .slips import ONSET, SECOND_ONSET


class Lookup:
    """It never changes, so threads can share it. `edited` gives another."""

    def __init__(self, lexicon: Lexicon, evidence: Evidence) -> None:
        if len(lexicon.rows) > MAX_ROWS:
            raise InputError(f"A lexicon holds at most {MAX_ROWS:,} spellings.")
        self.lexicon, self.evidence = lexicon, evidence

    def __reduce__(self) -> tuple[type, tuple[Lexicon, Evidence]]:
        return Lookup, (self.lexicon, self.evidence)

    @functools.cached_property
    def tables(self) -> Tables:
        rows, offsets, alphabet = self.lexicon.rows, self.lexicon.offsets, self.evidence.alphabet
        codes, lengths = to_codes(self.lexicon.simplified), np.diff(offsets) - 1
        numbers = alphabet.numbers(codes.take(offsets[:-1, None] + np.arange(4), mode="clip"))
        is_phrase = (rows["label"] <= PREFAB) & (rows["match"] == EXACT) & (lengths == 4)
        near = np.flatnonzero(is_phrase & (numbers > RARE).all(1))  # their misspellings are sought
        two_onsets = alphabet.likeness[:, ONSET] != alphabet.likeness[:, SECOND_ONSET]
        room = NEAR_KEYS * len(near) + int(two_onsets[numbers[near]].sum())
        tables = Tables(
            alphabet.characters,
            alphabet.likeness,
            alphabet.sounds,
            self.evidence.ngrams,
            phrase_table(alphabet.fold(codes[codes != ord("\n")]), lengths, room),
            rows,
            pack(numbers).view(np.int64),
        )
        store_near_keys(tables, near)
        return tables

    @functools.cached_property
    def unlisted(self) -> "Lookup":
        """The same evidence, with no lexicon."""
        return Lookup(Lexicon.from_entries([]), self.evidence)

    @functools.cached_property
    def propose_unseen(self) -> Callable[[np.ndarray], np.ndarray]:
        return proposer(self.tables, Settings(misspellings=False))

    def row(self, text: str) -> int:
        """The lexicon's row that spells `text` in either script, or NO_ROW."""
        return row_of(self.tables.keys, self.evidence.alphabet.fold(to_codes(text)))

    def edited(self, changes: Iterable[tuple[str, str]]) -> "Lookup":
        """With the user's label for each text. NONE keeps a text from ever being found."""
        labels, added = {}, {}
        for text, label in changes:
            if (row := self.row(text)) != NO_ROW:
                labels[row] = label
            else:
                added[self.evidence.alphabet.folding(text)] = Entry(*both_scripts(text), label)
        return Lookup(self.lexicon.edited(labels, added.values()), self.evidence)

    def features(self, texts: Sequence[str]) -> np.ndarray:
        """The network's input for each text of four characters."""
        rows, found = self.lexicon.rows, np.array(list(map(self.row, texts)), np.int64)
        entries = rows[rows["standard"][found[found != NO_ROW]]]
        is_counted = np.zeros(len(texts), np.bool_)
        is_counted[found != NO_ROW] = (entries["label"] == IDIOM) & (entries["is_users"] == 0)
        numbers = self.evidence.alphabet.numbers(to_codes("".join(texts)).reshape(-1, 4))
        features = np.empty((len(texts), SYMBOLS + MEASURES), np.float32)
        extract_each(pack(numbers).view(np.int64), is_counted, self.evidence.ngrams, features)
        return features
