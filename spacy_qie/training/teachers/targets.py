"""What the teachers say of each character: if a word starts there, its class, its name's tag."""

import numpy as np

from ...files.tagged import Name, Tagged
from ...tagger.paths import UNKNOWN, tags_of
from ...text.labels import CLASSES, ENTITIES

STANDARDS = "pkuseg", "jieba", "lac", "treebank", "written"
CUT, CLASS, NAME = TASKS = range(3)
SIZES = 2, len(CLASSES), 1 + 4 * len(ENTITIES)
# Where each task's choices lie in a row of logits or votes.
CHOICES = [slice(sum(SIZES[:task]), sum(SIZES[: task + 1])) for task in TASKS]
_NUMBERS = {name: number for number, name in enumerate(CLASSES)}


def targets_of(sentence: Tagged) -> np.ndarray:
    """The right choice by character and task, or UNKNOWN."""
    offsets = sentence.offsets
    targets = np.full((offsets[-1], len(TASKS)), UNKNOWN, np.int8)
    targets[:, CUT] = 0
    targets[offsets[:-1], CUT] = 1
    if sentence.classes:
        numbers = [_NUMBERS.get(name, UNKNOWN) for name in sentence.classes]
        targets[:, CLASS] = np.repeat(numbers, np.diff(offsets))
    if sentence.names is not None:
        names = [
            Name(offsets[first], offsets[stop], label) for first, stop, label in sentence.names
        ]
        targets[:, NAME] = tags_of(names, offsets[-1], ENTITIES)
    return targets
