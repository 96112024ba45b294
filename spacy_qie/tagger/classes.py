"""The word class of each token, as Universal Dependencies names them."""

from typing import Any

import numpy as np

from ..files.pipelines import TAGGER
from ..files.storage import Format
from ..kernels import kernel
from ..network import ROOM, Network, forward
from ..text.batch import Batch
from ..text.labels import CLASSES
from .model import WordLabeller
from .signs import fixed_class
from .words import START, STOP, Tables, read_words, room_for


@kernel
def _tag(
    tables: Tables,
    network: Network,
    sheet: np.ndarray,
    attributes: np.ndarray,
    starts: np.ndarray,
    numbers: np.ndarray,
) -> None:
    hidden, scores = numbers[0], numbers[1]
    for word in range(read_words(tables, sheet, attributes)):
        start, stop = attributes[word, START], attributes[word, STOP]
        if stop and not sheet[start].word_class:
            best: Any = np.int64(fixed_class(sheet, attributes, word))
            if not best:
                forward(network, attributes, word, starts, hidden, scores)
                best, top = np.int64(1), scores[0]
                for label in range(1, len(CLASSES)):
                    best, top = (label + 1, scores[label]) if scores[label] > top else (best, top)
            for column in range(start, stop):
                sheet[column].word_class = best


class Tagger(WordLabeller):
    COMPONENT, FORMAT, KERNEL = TAGGER, Format("tagger model", 1), staticmethod(_tag)
    LABELS, MOST_LABELS = CLASSES, len(CLASSES)

    def tag(self, batch: Batch) -> None:
        """Give each word that has none its `word_class`."""
        run, _ = self._step or self._prepare()
        run(batch.sheet, room_for(batch.sheet), ROOM.starts, ROOM.numbers)
        batch.has_classes = True
