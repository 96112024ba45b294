"""The names of people, places and organisations."""

import functools
from bisect import bisect

import numpy as np

from ..analysis import Entity
from ..files.pipelines import RECOGNISER
from ..files.storage import Format
from ..kernels import helper, kernel
from ..network import ROOM, Network, forward
from ..text.batch import KEPT_NAME, MOST_LABELS, OPENS_NAME, USERS_NAME, Batch
from ..text.labels import ENTITIES
from .model import WordLabeller
from .paths import INSIDE, LAST, NEVER, UNIT, best_before, extend_paths
from .signs import OTHER, SYMBOL, fixed_class
from .words import START, STOP, Tables, read_words, room_for

_EMOJI = 0x2190  # earlier symbols, such as &, can be part of a name


@kernel
def _recognise(
    tables: Tables,
    network: Network,
    sheet: np.ndarray,
    attributes: np.ndarray,
    scores: np.ndarray,
    starts: np.ndarray,
    numbers: np.ndarray,
) -> int:
    """Write each name on the sheet. The last rows of `attributes` get its label and columns."""
    count = read_words(tables, sheet, attributes)
    for word in range(count):
        column = sheet[attributes[word, START]]
        fixed = fixed_class(sheet, attributes, word) if attributes[word, STOP] else OTHER
        if (
            fixed != OTHER
            and (fixed != SYMBOL or column.written < _EMOJI)
            and column.name != KEPT_NAME
        ):
            forward(network, attributes, word, starts, numbers[0], scores[word])
            if column.name:
                _leave_to_user(scores[word])
            extend_paths(scores, word)
        else:
            for tag in range(scores.shape[1]):
                scores[word, tag] = NEVER if tag else 0
    tag = np.int64(0)  # type: ignore[assignment]
    stop, first = 0, len(attributes)
    for word in range(count - 1, -1, -1):
        tag, start = best_before(scores, word, tag), attributes[word, START]
        label, place = (tag + 3) >> 2, (tag - 1) & 3
        stop = attributes[word, STOP] if place >= LAST else stop
        if not tag and stop and sheet[start].name > USERS_NAME:
            label = sheet[start].name
        if label and place != INSIDE and place != LAST:
            for at in range(start, stop):
                sheet[at].name = label
            sheet[start].name |= OPENS_NAME
            first -= 1
            attributes[first, 0], attributes[first, 1], attributes[first, 2] = start, stop, label
    return first


@helper
def _leave_to_user(scores: np.ndarray) -> None:
    """The user has said what the word is, so the model can only make it part of a longer name."""
    for tag in range(1, len(scores)):
        scores[0] = max(scores[0], scores[tag])
        if (tag - 1) & 3 == UNIT:
            scores[tag] = NEVER


@functools.lru_cache(16)
def _numbered(own: tuple[str, ...], users: tuple[str, ...]) -> tuple[str, ...]:
    """The label for each `name` of a sheet, without its flag."""
    return "", *own, *[""] * (USERS_NAME - 1 - len(own)), *users


class Recogniser(WordLabeller):
    COMPONENT, FORMAT, KERNEL = RECOGNISER, Format("model of names", 1), staticmethod(_recognise)
    LABELS, MOST_LABELS = ENTITIES, MOST_LABELS

    def mark(self, batch: Batch) -> np.ndarray:
        """Write the names on the sheet, and return a row of columns and a number for each."""
        (run, labels), sheet = self._step or self._prepare(), batch.sheet
        rows, scores = room_for(sheet), np.empty((len(sheet), self.outputs(labels)), np.float32)
        batch.name_labels = _numbered(labels, batch.users_labels)
        return rows[run(sheet, rows, scores, ROOM.starts, ROOM.numbers) :, :3].copy()

    @staticmethod
    def outputs(labels: tuple[str, ...]) -> int:
        return 1 + 4 * len(labels)


def entities_of(batch: Batch, names: np.ndarray) -> dict[int, list[Entity]]:
    """Those of each text that has some, from the rows that `Recogniser.mark` gave."""
    found: dict[int, list[Entity]] = {}
    origins = batch.origins() if len(names) else []
    for first, last, number in names.tolist():
        text = bisect(origins, first) - 1
        start, end = first - origins[text], last - origins[text]
        entity = Entity(batch.texts[text][start:end], start, end, batch.name_labels[number])
        found.setdefault(text, []).append(entity)
    return found
