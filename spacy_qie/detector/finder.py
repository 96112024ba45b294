"""A lexicon, its evidence and a model's weights, ready to search text."""

import functools
import math
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..kernels.compiler import bind
from ..kernels.hashing import EMPTY_KEY, extend
from ..lexicon.entries import (
    EXACT,
    IDIOM,
    IS_USERS,
    LABEL,
    LABELS,
    MATCH,
    MATCHES,
    MISSPELT,
    PREFAB,
    STANDARD,
    VARIANT,
    Entry,
    Lexicon,
)
from ..lexicon.spellings import Script, both_scripts, has_other_character
from ..text.folding import to_codes
from .alphabet import RARE, pack
from .evidence import Evidence
from .features import BLOCK, MEASURES, SYMBOLS, describe_all, find_candidates
from .keys import MAX_ROWS, NO_ROW, build_keys, first_rows
from .matching import SPAN, find_expressions
from .sheet import FOLDED, NUMBER, blank_sheet, write_characters, write_edges

NOTHING_LOCKED = np.zeros(0, np.bool_)
_PART = 10_000  # characters. One sheet of the whole lexicon would raise the peak of memory

Found = tuple[int, int, int, int, int, int, int, float, float]  # the fields of SPAN


class Weights(NamedTuple):
    """The arrays of `features.judge`."""

    embeddings: np.ndarray
    hidden: np.ndarray
    output: np.ndarray


class Finder:
    """It never changes, so threads can share it. `edited` gives another."""

    def __init__(self, lexicon: Lexicon, evidence: Evidence) -> None:
        if len(lexicon.rows) > MAX_ROWS:
            raise InputError(f"A lexicon holds at most {MAX_ROWS:,} spellings.")
        self.lexicon, self.evidence = lexicon, evidence

    def search(
        self,
        weights: Weights,
        threshold: float,
        labels: Collection[str],
        misspellings: bool,
        unseen: bool,
        idiom_threshold: float,
    ) -> "Search":
        evidence, lexicon = self.evidence, self.lexicon
        wanted = [label in labels for label in LABELS]
        settings = np.array(
            [threshold, idiom_threshold, math.log(evidence.words), misspellings, unseen, *wanted]
        )
        alphabet, ngrams = evidence.alphabet, (evidence.pilots, evidence.slots)
        corpus = alphabet.characters, alphabet.likeness, alphabet.sounds, *ngrams
        hidden = np.pad(weights.hidden, ((0, 0), (0, -weights.hidden.shape[1] % BLOCK)))
        network = weights.embeddings, np.ascontiguousarray(hidden), weights.output
        bits, table, spelled = self._keys
        return Search(
            settings, *corpus, bits, table, lexicon.rows, lexicon.offsets, spelled, *network
        )

    def row(self, text: str) -> int:
        """The lexicon's row that spells `text` in either script, or NO_ROW."""
        key = np.array([EMPTY_KEY])
        for code in self._read(text)[FOLDED, :-1]:
            key = extend(key, code)
        return int(first_rows(self._keys[1], key)[0])

    def standard_form(self, written: str, row: int, match: int, script: Script) -> tuple[str, str]:
        """The canonical form of what a search found, and the name of the match."""
        if row == NO_ROW or written in (spellings := self.lexicon.spellings(row)):
            return written, MATCHES[match]
        if match == EXACT and has_other_character(written, *spellings):
            match = MISSPELT if self.lexicon.rows[row, LABEL] == IDIOM else VARIANT
        return script.choose(written, *spellings), MATCHES[match]

    def edited(self, changes: Iterable[tuple[str, str]]) -> "Finder":
        """With the user's label for each text. NONE keeps a text from ever being found."""
        labels, added = {}, {}
        for text, label in changes:
            if (row := self.row(text)) != NO_ROW:
                labels[row] = label
            else:
                added[self.evidence.alphabet.folding(text)] = Entry(*both_scripts(text), label)
        return Finder(self.lexicon.edited(labels, added.values()), self.evidence)

    def candidates(self, text: str, tokens: np.ndarray) -> np.ndarray:
        """The starts of the four characters that the model would judge if no list held them."""
        sheet = self._read(text)
        write_edges(sheet, tokens, NOTHING_LOCKED)
        return find_candidates(sheet, self.evidence.pilots, self.evidence.slots)

    def describe(self, text: str, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The model's input for the four characters at each start, and their lexicon rows."""
        folded, numbers = self._read(text)[[FOLDED, NUMBER]]
        windows = starts[:, None] + np.arange(4)
        keys = functools.reduce(extend, folded[windows].T, EMPTY_KEY)
        rows = first_rows(self._keys[1], keys)
        listed = np.zeros(len(rows), np.bool_)
        standards = self.lexicon.rows[self.lexicon.rows[rows[rows != NO_ROW], STANDARD]]
        listed[rows != NO_ROW] = (standards[:, LABEL] == IDIOM) & ~standards[:, IS_USERS].astype(
            bool
        )
        packed = pack(numbers[windows]).view(np.int64)
        return describe_all(packed, listed, self.evidence.pilots, self.evidence.slots), rows

    def __reduce__(self) -> tuple[type, tuple[Lexicon, Evidence]]:
        return Finder, (self.lexicon, self.evidence)

    def _read(self, text: str) -> np.ndarray:
        sheet, alphabet = blank_sheet(len(text)), self.evidence.alphabet
        write_characters(sheet, to_codes(text), alphabet.characters, alphabet.likeness)
        return sheet

    @functools.cached_property
    def _keys(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows, offsets = self.lexicon.rows, self.lexicon.offsets
        text = self.lexicon.simplified
        codes, numbers = np.empty(len(text), np.uint32), np.empty(len(text), np.uint16)
        for at in range(0, len(text), _PART):
            part = slice(at, at + _PART)
            codes[part], numbers[part] = self._read(text[part])[[FOLDED, NUMBER], :-1]
        phrases = (rows[:, LABEL] <= PREFAB) & (rows[:, MATCH] == EXACT)
        near = np.flatnonzero(phrases & (np.diff(offsets) == 5))
        near = near[(numbers[offsets[near, None] + np.arange(4)] > RARE).all(1)]
        return *build_keys(codes, numbers, offsets, near, self.evidence.alphabet.likeness), numbers


class Search:
    """`find_expressions` with its tables, which end with the arrays of `Weights`."""

    def __init__(self, *arguments: np.ndarray) -> None:
        self.arguments = *_, hidden, output = arguments
        self._features = SYMBOLS + MEASURES + len(output) + hidden.shape[1] + output.shape[1]
        text = to_codes(""), np.zeros((1, 2), np.uint64), NOTHING_LOCKED
        room = blank_sheet(0), np.empty(0, np.float32), np.empty(0, SPAN)
        self._find = bind(find_expressions, *arguments, rest=(*text, *room))

    def __call__(
        self, text: str, tokens: np.ndarray, locked: np.ndarray = NOTHING_LOCKED
    ) -> list[Found]:
        """`tokens` has each token's offset and length, as contiguous uint64."""
        sheet, spans = blank_sheet(len(text)), np.empty(len(text), SPAN)
        features = np.empty(self._features, np.float32)
        count = self._find(to_codes(text), tokens, locked, sheet, features, spans)
        return spans[:count].tolist() if count else []

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, ...]]:
        return Search, self.arguments
