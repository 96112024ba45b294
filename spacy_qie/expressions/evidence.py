"""What the detector keeps of the corpus: an alphabet, and a pruned table of n-grams."""

import functools
from pathlib import Path

import numpy as np
from numba import njit

from ..corpus.folding import HAN_RANGES, Folding
from ..corpus.storage import Format
from ..segment.hashing import EMPTY_KEY, extend, perfect_hash, scale, slot_of
from ..segment.sheet import kernel
from .jit import helper

# A character's number is its rank in the alphabet, after these two.
NOT_HAN, RARE = 0, 1
NUMBER_BITS = 14
MAX_NUMBER = (1 << NUMBER_BITS) - 1
TABLE_SIZE = 0x32400  # it ends with the last assigned Han character

# The columns of `Evidence.likeness`. Readings are toneless, and 0 is unknown.
READING, SECOND_READING, ROUGH_READING, CORNERS = range(4)

# A slot holds nine fields of five bits under a fingerprint.
FIELDS, FIELD_BITS = 9, 5
FREQUENCY, CPR = 0, 1
# Up to three characters. Field IN_IDIOMS + i counts the idioms that have them at offset i.
WORD_COUNT, WORD_CLASS, IN_IDIOMS = 2, 3, 4
# Four characters. The last two say how like those of idioms their surroundings are.
LEFT_ENTROPY, RIGHT_ENTROPY, PREFIX_SHARE, SUFFIX_SHARE, SPREAD, NEIGHBOURS, TOPIC = range(2, 9)
MAX_LEVEL = (1 << FIELD_BITS) - 1
ONLY_LISTED = 1  # the FREQUENCY of a four-gram that is here on a dictionary's word alone
EXACT_COUNTS = 8  # IN_IDIOMS is logarithmic from here on
NATS_PER_LEVEL = 0.5  # of FREQUENCY and WORD_COUNT
_PAYLOAD = np.uint64(FIELDS * FIELD_BITS)

FORMAT = Format("table of evidence", 1)
_SCHEMA = {
    "folding": (np.uint32, 2),
    "alphabet": (np.uint32, 1),
    "likeness": (np.uint16, 2),
    "pilots": (np.uint16, 1),
    "slots": (np.uint64, 1),
}


class Evidence:
    """`words` is the number of words over which WORD_COUNT was counted."""

    def __init__(self, arrays: dict[str, np.ndarray], words: float) -> None:
        self.arrays, self.words = arrays, words
        self.folding = Folding(arrays["folding"])
        self.likeness, self.pilots, self.slots = (arrays[n] for n in list(_SCHEMA)[2:])

    @classmethod
    def compile(
        cls,
        folding: Folding,
        alphabet: np.ndarray,
        likeness: np.ndarray,
        packed: np.ndarray,
        levels: np.ndarray,
        words: float,
    ) -> "Evidence":
        """The table that gives each `packed` n-gram its row of `levels`."""
        keys = extend.py_func(EMPTY_KEY, packed)
        pilots, size = perfect_hash(keys)
        fields = np.clip(np.rint(levels), 0, MAX_LEVEL).astype(np.uint64)
        payloads = (fields << np.arange(FIELDS, dtype=np.uint64) * np.uint64(FIELD_BITS)).sum(1)
        slots = np.zeros(size, np.uint64)
        spread = slot_of_all(keys, pilots, size)
        slots[spread] = keys << _PAYLOAD | payloads
        arrays = [folding.pairs, alphabet, likeness, pilots, slots]
        return cls(dict(zip(_SCHEMA, arrays, strict=True)), words)

    @classmethod
    def empty(cls, folding: Folding) -> "Evidence":
        nothing, likeness = np.zeros(0, np.uint64), np.zeros((RARE + 1, 4), np.uint16)
        return cls.compile(
            folding, nothing.astype(np.uint32), likeness, nothing, np.zeros((0, FIELDS)), 1e6
        )

    @functools.cached_property
    def characters(self) -> np.ndarray:
        return character_table(self.folding, self.arrays["alphabet"])

    def to_bytes(self) -> bytes:
        return FORMAT.pack(self.arrays, {"words": self.words}, compress=False)

    @classmethod
    def load(cls, source: bytes | Path) -> "Evidence":
        arrays, meta = FORMAT.unpack(source, _SCHEMA)
        alphabet, words = arrays["alphabet"], meta.get("words")
        numbers = len(alphabet) + RARE + 1
        FORMAT.require(numbers <= MAX_NUMBER and (alphabet < TABLE_SIZE).all(), "a bad alphabet")
        FORMAT.require(arrays["likeness"].shape == (numbers, 4), "readings are missing")
        FORMAT.require(len(arrays["pilots"]) and len(arrays["slots"]), "it has no n-grams")
        FORMAT.require(isinstance(words, int | float) and words >= 1, "it has no word count")
        return cls(arrays, meta["words"])

    def __reduce__(self) -> tuple[object, tuple[dict[str, np.ndarray], float]]:
        return Evidence, (self.arrays, self.words)


def character_table(folding: Folding, alphabet: np.ndarray) -> np.ndarray:
    """For each code point, the folded code point above its number."""
    table = np.arange(TABLE_SIZE, dtype=np.uint32) << NUMBER_BITS
    for first, last in HAN_RANGES:
        table[first : last + 1] |= RARE
    table[alphabet] += np.arange(1, len(alphabet) + 1, dtype=np.uint32)
    pairs = folding.pairs[(folding.pairs < TABLE_SIZE).all(1)]
    table[pairs[:, 0]] = table[pairs[:, 1]]
    return table


def pack(numbers: np.ndarray) -> np.ndarray:
    """Each row of up to four character numbers as one integer, the last character lowest."""
    shifts = np.arange(numbers.shape[1], dtype=np.uint64)[::-1] * np.uint64(16)
    return (numbers.astype(np.uint64) << shifts).sum(1, dtype=np.uint64)


@kernel
def slot_of_all(keys: np.ndarray, pilots: np.ndarray, size: int) -> np.ndarray:
    return np.array([slot_of(key, pilots[scale(key, len(pilots))], size) for key in keys])


@helper
def look_up(pilots: np.ndarray, slots: np.ndarray, packed: int) -> int:
    """The fields of a packed n-gram. They are all 0 if the table lacks it."""
    key = extend(EMPTY_KEY, packed)
    slot = slots[slot_of(key, pilots[scale(key, len(pilots))], len(slots))]
    fields = slot ^ key << _PAYLOAD
    return 0 if fields >> _PAYLOAD else np.int64(fields)  # type: ignore[return-value]


@njit(inline="always")
def level(fields: int, field: int) -> int:
    return fields >> field * FIELD_BITS & MAX_LEVEL
