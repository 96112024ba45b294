"""What the detector keeps of the corpus: an alphabet, and a pruned table of n-grams."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..files.storage import Format
from ..kernels import helper, prefetch
from ..kernels.hashing import EMPTY_KEY, extend, perfect_hash, slot_of
from ..text.folding import Folding
from .alphabet import MAX_NUMBER, RARE, TABLE_SIZE, Alphabet
from .slips import LIKENESS_COLUMNS, READING, SECOND_READING

# A slot holds nine fields of five bits under a fingerprint.
FIELDS, FIELD_BITS = 9, 5
FREQUENCY, CPR = 0, 1
# Up to three characters. Field IN_IDIOMS + i counts the idioms that have them at offset i.
WORD_COUNT, WORD_CLASS, IN_IDIOMS = 2, 3, 4
# Four characters. The last two say how like those of idioms their surroundings are.
LEFT_ENTROPY, RIGHT_ENTROPY, PREFIX_SHARE, SUFFIX_SHARE, SPREAD, NEIGHBOURS, TOPIC = range(2, 9)
# An expression whose misspellings are sought has a second slot, under its packed numbers | NOTE.
# So has an unlisted four-gram that a verdict rules out.
# Field FILLERS + i counts the other characters that the corpus has at its offset i.
NOTE = 1 << 62
FAMILIARITY, FILLERS = 1, 2
MAX_LEVEL = (1 << FIELD_BITS) - 1
ONLY_LISTED = 1  # the FREQUENCY of a four-gram that is here on a dictionary's word alone
EXACT_COUNTS = 8  # IN_IDIOMS is logarithmic from here on
NATS_PER_LEVEL = 0.5  # of FREQUENCY, WORD_COUNT, FAMILIARITY and FILLERS
_PAYLOAD = np.uint64(FIELDS * FIELD_BITS)

_SCHEMA = {
    "folding": (np.uint32, 2),
    "alphabet": (np.uint32, 1),
    "likeness": (np.uint16, 2),
    "sounds": (np.uint8, 2),
    "pilots": (np.uint16, 1),
    "slots": (np.uint64, 1),
}

FORMAT = Format("table of evidence", 2)


class NgramLevels(NamedTuple):
    pilots: np.ndarray
    slots: np.ndarray
    unknown_cost: float  # minus the log-probability of a word that was counted once


@dataclass(eq=False)
class Evidence:
    """`words` is the number of words over which WORD_COUNT was counted."""

    alphabet: Alphabet
    pilots: np.ndarray
    slots: np.ndarray
    words: float

    @property
    def ngrams(self) -> NgramLevels:
        return NgramLevels(self.pilots, self.slots, math.log(self.words))

    def to_bytes(self) -> bytes:
        alphabet = self.alphabet
        own = alphabet.folding.pairs, alphabet.codes, alphabet.likeness, alphabet.sounds
        arrays = dict(zip(_SCHEMA, (*own, self.pilots, self.slots), strict=True))
        return FORMAT.pack(arrays, {"words": self.words}, compress=False)

    @classmethod
    def load(cls, source: bytes | Path) -> "Evidence":
        arrays, meta = FORMAT.unpack(source, _SCHEMA)
        pairs, codes, likeness, sounds, pilots, slots = (arrays[name] for name in _SCHEMA)
        numbers, words = len(codes) + RARE + 1, meta.get("words")
        FORMAT.require(numbers <= MAX_NUMBER and (codes < TABLE_SIZE).all(), "a bad alphabet")
        FORMAT.require(likeness.shape == (numbers, LIKENESS_COLUMNS), "readings are missing")
        readings = likeness[:, READING : SECOND_READING + 1]
        FORMAT.require(readings.max() < min(sounds.shape), "a reading is out of range")
        FORMAT.require(len(pilots) and len(slots), "it has no n-grams")
        FORMAT.require(isinstance(words, int | float) and 1 <= words < 1e18, "it has no word count")
        return cls(Alphabet(Folding(pairs), codes, likeness, sounds), pilots, slots, meta["words"])

    def __reduce__(self) -> tuple[object, tuple[bytes]]:
        return Evidence.load, (self.to_bytes(),)


def compile_table(packed: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pilots and slots that give each `packed` n-gram its row of `levels`."""
    keys = extend(EMPTY_KEY, packed)
    pilots, size = perfect_hash(keys)
    fields = np.clip(np.rint(levels), 0, MAX_LEVEL).astype(np.uint64)
    shifts = np.arange(levels.shape[1], dtype=np.uint64) * np.uint64(FIELD_BITS)
    slots = np.zeros(size, np.uint64)
    spread = slot_of(keys, pilots, size)
    slots[spread] = keys << _PAYLOAD | (fields << shifts).sum(1)
    return pilots, slots


@helper
def look_up(ngrams: NgramLevels, packed: int) -> int:
    """The fields of a packed n-gram. They are all 0 if the table lacks it."""
    key = extend(EMPTY_KEY, packed)
    fields = ngrams.slots[slot_of(key, ngrams.pilots, len(ngrams.slots))] ^ key << _PAYLOAD
    return 0 if fields >> _PAYLOAD else np.int64(fields)  # type: ignore[return-value]


@helper
def prefetch_slot(ngrams: NgramLevels, packed: int) -> None:
    """Start loading what `look_up` will read."""
    prefetch(ngrams.slots, slot_of(extend(EMPTY_KEY, packed), ngrams.pilots, len(ngrams.slots)))


@helper
def level(fields: int, field: int) -> int:
    return fields >> field * FIELD_BITS & MAX_LEVEL
