"""From the votes on each character to words, classes and names."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from ...files.tagged import Name, Tagged
from ...tagger.paths import UNKNOWN, best_names
from ...text.labels import CLASSES, ENTITIES
from .conventions import conventional
from .targets import CHOICES, CLASS, CUT, NAME, SIZES, STANDARDS, TASKS
from .voters import simplified

Weights = Mapping[int, Mapping[str, float]]

# For each task, BERT's vote under each standard, and each tool's own. Chosen on development data.
TAUGHT: Weights = {
    CUT: {"pkuseg": 1, "treebank": 2, "written": 4},
    CLASS: {"treebank": 2, "written": 3},
    NAME: {"lac": 3, "treebank": 4, "written": 5},
}
OWN: Weights = {CUT: {"pkuseg": 2, "jieba": 1}, CLASS: {}, NAME: {"lac": 2}}
CUT_SHARE = 0.5  # of the vote
_SURE_CUT, _POSSIBLE_CUT = 0.85, 0.15  # inside a person's name, and at the edge of any other
# Most standards keep a date or a round number whole, whatever these voters do.
_NUMBER_WITH_UNIT = re.compile(r"\d{4}(?=年)|\d(?=[月日时万亿])")


def decide(texts: Sequence[str], taught: np.ndarray, voted: np.ndarray) -> Iterator[Tagged]:
    """`taught` and `voted` are from the methods of `TeacherEnsemble`."""
    shares = [_shares(task, taught.view(np.uint8), voted) for task in TASKS]
    for text, (start, end) in zip(texts, pairwise(np.cumsum([0, *map(len, texts)])), strict=True):
        yield conventional(_sentence(text, *(own[start:end] for own in shares)))


def _shares(task: int, taught: np.ndarray, voted: np.ndarray) -> np.ndarray:
    """By character and choice."""
    total = np.zeros((len(voted), SIZES[task]), np.float32)
    for name, weight in TAUGHT[task].items():
        total += taught[:, STANDARDS.index(name), CHOICES[task]] * np.float32(weight / 255)
    for name, weight in OWN[task].items():
        choices = voted[:, STANDARDS.index(name), task]
        known = np.flatnonzero(choices != UNKNOWN)
        total[known, choices[known]] += weight
    return total / total.sum(1, keepdims=True)


def _sentence(text: str, cutting: np.ndarray, classes: np.ndarray, tags: np.ndarray) -> Tagged:
    shares = np.append(cutting[:, 1], 1)
    shares[0] = 1
    shares[[number.end() for number in _NUMBER_WITH_UNIT.finditer(simplified(text))]] = 0
    cuts, found = shares > CUT_SHARE, []
    for start, end, label in best_names(np.log(tags + 1e-3), ENTITIES):
        if label == "PERSON":
            is_whole = end - start <= 3 or not text[start:end].isalpha()
            cuts[start:end] &= not is_whole and shares[start:end] > _SURE_CUT
        if label == "PERSON" or min(shares[start], shares[end]) > _POSSIBLE_CUT:
            cuts[[start, end]] = True
            found.append((start, end, label))
    for bracket in re.finditer(r"\[", text):  # in a tagged line, [甫 would open a name
        cuts[[bracket.start(), bracket.end()]] = True
    offsets, numbers = np.flatnonzero(cuts), (cuts.cumsum() - 1).tolist()
    best = np.add.reduceat(classes, offsets[:-1]).argmax(1).tolist()
    names = [Name(numbers[start], numbers[end], label) for start, end, label in found]
    word_classes = [CLASSES[number] for number in best]
    for first, stop, _ in names:
        if stop == first + 1:
            word_classes[first] = "PROPN"
    return Tagged([text[a:b] for a, b in pairwise(offsets.tolist())], word_classes, names)
