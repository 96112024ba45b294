"""The kinds of slip by which one character is written for another."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..kernels import kernel

# The likeliest first. A near sound and a rhyme are one letter of pinyin away.
SAME_SOUND, LIKE_SOUND, NEAR_SOUND, LIKE_SHAPE, RHYME, UNLIKE = range(6)

# The columns of a character's likeness. A reading is a row of `sound_slips`, and 0 is unknown.
# Readings that begin alike share an onset.
READING, SECOND_READING, ONSET, CORNERS, SECOND_ONSET = range(5)
LIKENESS_COLUMNS = SECOND_ONSET + 1

# Sounds that many speakers and typists merge.
_MERGERS = ((r"^([zcs])h", r"\1"), (r"ng$", "n"), (r"^n(?=.)", "l"), (r"u:", "u"))


@kernel
def slip_kind(likeness: np.ndarray, sounds: np.ndarray, written: int, meant: int) -> int:
    """The likeliest way to write one character number for another."""
    kind: Any = UNLIKE
    for mine in range(READING, SECOND_READING + 1):
        for theirs in range(READING, SECOND_READING + 1):
            kind = min(kind, np.int64(sounds[likeness[written, mine], likeness[meant, theirs]]))
    # The four-corner code has a digit for the strokes at each corner; we store each plus one.
    differing, shared = likeness[written, CORNERS] ^ likeness[meant, CORNERS], 0
    for corner in range(4):
        shared += differing >> 4 * corner & 15 == 0
    return min(kind, LIKE_SHAPE) if shared >= 3 and likeness[meant, CORNERS] else kind


def sound_slips(syllables: Sequence[str]) -> np.ndarray:
    """The kind of slip between each two toneless syllables. The empty one is like no other."""
    forms = [(syllable, _rough(syllable)) for syllable in syllables]
    return np.array([[_sound_slip(*one, *other) for other in forms] for one in forms], np.uint8)


def onset(syllable: str) -> str:
    """A syllable up to its first vowel."""
    return re.sub(r"(?<=[aeiou]).*", "", _rough(syllable))


def _sound_slip(one: str, rough: str, other: str, other_rough: str) -> int:
    if not (one and other):
        return UNLIKE
    if rough == other_rough:
        return SAME_SOUND if one == other else LIKE_SOUND
    if _one_letter_apart(one, other) or _one_letter_apart(rough, other_rough):
        return NEAR_SOUND if rough[0] == other_rough[0] else RHYME
    return UNLIKE


def _rough(syllable: str) -> str:
    for pattern, replacement in _MERGERS:
        syllable = re.sub(pattern, replacement, syllable)
    return syllable


def _one_letter_apart(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) == len(longer):
        return sum(map(str.__ne__, one, other)) == 1
    return any(longer[:i] + longer[i + 1 :] == shorter for i in range(len(longer)))
