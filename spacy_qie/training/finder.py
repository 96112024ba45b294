"""Training the network that tells which frequent n-grams of a new text are its words."""

import dataclasses
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..corpus.index import CorpusIndex
from ..expressions.new_words import index_of
from ..expressions.word_evidence import Reading, gather
from ..files.tagged import Tagged
from ..network import Network
from ..tagger.classes import Tagger
from ..tagger.names import Recogniser
from ..text.batch import MARGIN
from ..tokenizer.model import FINDER_ATTRIBUTES, FINDER_VALUES, Model
from ..tokenizer.table import IDIOM_FLAG
from ..tokenizer.tokenizer import Tokenizer
from .descent import Descent, Lessons

EPOCHS, RATE = 4, 0.04
WHOLE_SHARE = 0.6  # of its occurrences in which the teachers made a word of it
OWN_SHARE = 0.02  # of an n-gram's occurrences in the corpus lie in a passage whose own it is
FORGETTINGS = 0.5, 0.9  # the shares of those that the tokenizer forgets, in turn


def train_finder(
    passages: Sequence[Sequence[Tagged]], model: Model, tagger: Tagger, recogniser: Recogniser
) -> Network:
    """The passages are of the tokenizer's corpus, so it first forgets what is peculiar to each."""
    random = np.random.default_rng(0)
    parts = [
        part for each in passages for part in _lessons(each, model, tagger, recogniser, random)
    ]
    attributes = np.concatenate(
        [np.empty((0, FINDER_ATTRIBUTES), np.uint32), *(a for a, _ in parts)]
    )
    targets = np.concatenate([np.empty(0, np.int16), *(own for _, own in parts)])
    templates = [(attribute, 0, FINDER_VALUES) for attribute in range(FINDER_ATTRIBUTES)]
    descent, rows = Descent(Network.untrained(templates, 2)), np.arange(len(targets))
    lessons = Lessons(attributes, targets, np.column_stack([rows, rows + 1]))
    for epoch in range(EPOCHS):
        descent.run(lessons, RATE * (1 - epoch / EPOCHS), RATE * (1 - (epoch + 1) / EPOCHS))
    return descent.network.frozen()


def _lessons(
    passage: Sequence[Tagged],
    model: Model,
    tagger: Tagger,
    recogniser: Recogniser,
    random: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        index = index_of(["\n".join(sentence.text for sentence in passage)], Path(folder))
        for share in FORGETTINGS:
            tokenizer = Tokenizer(model=_forgetful(model, index, share, random))
            reading = Reading.of(index, tokenizer, tagger, recogniser)
            words = [word for sentence in passage for word in (*sentence.words, "\n")]
            lengths = np.fromiter(map(len, words), np.int64)
            starts = lengths.cumsum() - lengths + MARGIN + reading.batch.texts[0].index(words[0])
            wanted = np.zeros(len(reading.batch.sheet), np.int64)
            wanted[starts] = lengths
            for found in gather(index, reading, tokenizer):
                is_word = found.mean(wanted[found.starts] == found.length) >= WHOLE_SHARE
                is_key = found.keyness > 0
                yield found.attributes[is_key], is_word[is_key].astype(np.int16)


def _forgetful(
    model: Model, index: CorpusIndex, share: float, random: np.random.Generator
) -> Model:
    """Without some of the n-grams that are peculiar to the passage, or any that hold them."""
    slots = model.slots(Tokenizer(model=model).tokenize([index.sample(len(index))[0]]).sheet)[1:]
    counts = np.bincount(slots.ravel(), minlength=len(model.entries))
    statistics = model.statistics
    is_own = (counts >= OWN_SHARE * statistics.frequency) & (counts > 1) & ~statistics.is_word
    is_own |= (counts >= 10 * OWN_SHARE * statistics.frequency) & (counts > 1)
    gone = (is_own & (random.random(len(counts)) < share))[slots] & (slots > 0)
    for n in range(1, len(slots)):
        gone[n] |= gone[n - 1] | np.roll(gone[n - 1], -1)
    entries = model.entries.copy()
    entries[slots[gone]] = ~entries[slots[gone]] & ~IDIOM_FLAG & ~np.uint64((1 << 48) - 1)
    entries[0] = 0
    forgetful = dataclasses.replace(model, entries=entries)
    forgetful.statistics = statistics
    return forgetful
