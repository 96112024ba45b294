"""Building the alphabet: the corpus's characters, their readings and their shapes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ...corpus.index import CorpusIndex
from ...detector.alphabet import MAX_NUMBER, RARE, TABLE_SIZE, Alphabet
from ...detector.slips import LIKENESS_COLUMNS, onset, sound_slips
from ...errors import MissingError
from ...lexicon.glosses import read_cedict
from ...text.folding import Folding, is_han, to_codes


def build_alphabet(index: CorpusIndex, idioms: Iterable[str]) -> Alphabet:
    """The characters of the corpus and of the folded `idioms`."""
    try:
        from four_corner_method import FourCornerMethod
    except ImportError:
        raise MissingError(
            "This needs four-corner-method: pip install 'spacy-qie[train]'."
        ) from None
    codes, shapes, readings = _codes(index, idioms), FourCornerMethod(), _readings(index.folding)
    syllables, onsets = {"": 0}, {"": 0}
    rows = [[0] * LIKENESS_COLUMNS] * (RARE + 1)
    for character in map(chr, codes.tolist()):
        own = [sound for sound, _ in readings[character].most_common(2)] or [""]
        first, second = (syllables.setdefault(s, len(syllables)) for s in (own[0], own[-1]))
        start, other_start = (onsets.setdefault(onset(s), len(onsets)) for s in (own[0], own[-1]))
        corners = shapes.query(character, "")[:4]
        shape = sum(int(digit) + 1 << 4 * i for i, digit in enumerate(corners))
        rows.append([first, second, start, shape, other_start])
    return Alphabet(index.folding, codes, np.array(rows, np.uint16), sound_slips(list(syllables)))


def _codes(index: CorpusIndex, idioms: Iterable[str]) -> np.ndarray:
    level = index.ngrams[1]
    counts = Counter(dict(zip(level.codes[:, 0].tolist(), level.frequency.tolist(), strict=True)))
    counts.update(to_codes("".join(idioms)).tolist())
    codes = np.array(sorted(counts, key=lambda code: (-counts[code], code)), np.uint32)
    return codes[is_han(codes) & (codes < TABLE_SIZE)][: MAX_NUMBER - RARE - 1]


def _readings(folding: Folding) -> dict[str, Counter[str]]:
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in read_cedict():
        sounds = re.sub(r"\d", "", entry.pinyin.lower()).split()
        if len(sounds) == len(entry.simplified):
            for character, sound in zip(folding(entry.simplified), sounds, strict=True):
                readings[character][sound] += 1
    return readings
