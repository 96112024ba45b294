"""The characters that the detector tells apart, with their sounds and shapes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ..corpus.folding import Folding, is_han, to_codes
from ..corpus.ngrams import Level
from ..errors import MissingError
from .evidence import MAX_NUMBER, RARE, TABLE_SIZE
from .glosses import CedictEntry

# Sounds that many speakers and typists merge.
_MERGERS = ((r"^([zcs])h", r"\1"), (r"ng$", "n"), (r"^n(?=.)", "l"), (r"u:", "u"))


def build_alphabet(characters: Level, idioms: Iterable[str]) -> np.ndarray:
    """The folded code points of the corpus and of the folded `idioms`, the commonest first."""
    counts = Counter(
        dict(zip(characters.codes[:, 0].tolist(), characters.frequency.tolist(), strict=True))
    )
    counts.update(to_codes("".join(idioms)).tolist())
    codes = np.array(sorted(counts, key=lambda code: (-counts[code], code)), np.uint32)
    return codes[is_han(codes) & (codes < TABLE_SIZE)][: MAX_NUMBER - RARE - 1]


def build_likeness(alphabet: np.ndarray, folding: Folding, cedict: list[CedictEntry]) -> np.ndarray:
    """`Evidence.likeness`: two readings, a rough one and the four corners of each number."""
    try:
        from four_corner_method import FourCornerMethod
    except ImportError:
        raise MissingError(
            "This needs four-corner-method: pip install 'spacy-qie[train]'."
        ) from None
    shapes, readings = FourCornerMethod(), _readings(folding, cedict)
    syllables = {"": 0}
    rows = [[0, 0, 0, 0]] * (RARE + 1)
    for character in map(chr, alphabet.tolist()):
        first, second = [*(sound for sound, _ in readings[character].most_common(2)), "", ""][:2]
        sounds = [
            syllables.setdefault(sound, len(syllables)) for sound in (first, second, _rough(first))
        ]
        corners = shapes.query(character, "")[:4]
        rows.append([*sounds, sum(int(digit) + 1 << 4 * i for i, digit in enumerate(corners))])
    return np.array(rows, np.uint16)


def _readings(folding: Folding, cedict: list[CedictEntry]) -> dict[str, Counter[str]]:
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in cedict:
        sounds = re.sub(r"\d", "", entry.pinyin.lower()).split()
        if len(sounds) == len(entry.simplified):
            for character, sound in zip(folding(entry.simplified), sounds, strict=True):
                readings[character][sound] += 1
    return readings


def _rough(syllable: str) -> str:
    for pattern, replacement in _MERGERS:
        syllable = re.sub(pattern, replacement, syllable)
    return syllable
