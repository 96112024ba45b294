"""Training a tokenizer: choose the n-grams to keep, then weigh them on gold."""

import dataclasses
import random
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...corpus.index import CorpusIndex
from ...errors import InputError
from ...files.opener import StrPath
from ...files.tagged import Tagged
from ...text.batch import MARGIN
from ...text.characters import END
from ...text.folding import HAN, Folding
from ...tokenizer.decoders import FITNESS_SCALE, TRAINED_LENGTH, UNIT
from ...tokenizer.model import Model
from ...tokenizer.ngrams import Ngrams
from ...tokenizer.table import REACH, find_rows, weights_of
from ..lists import WordList
from .batch import TrainingBatch
from .evidence import CorpusStatistics
from .features import Features, corpus_features, feature_ids, list_features, table_features
from .fitness import estimate_words
from .letter_words import find_letter_words
from .regression import fit_weights
from .revision import adapt_reviser, train_reviser

Sentences = Sequence[Tagged]
_IDIOM = re.compile(f"[{HAN}]{{{TRAINED_LENGTH},}}")
TAUGHT_WORTH, LISTED_WORTH = 3, 8
HELD_OUT_EPOCHS = 2
_SENTENCES_PER_SLIP = 100_000  # in much gold, even a wrong or made-up word comes several times


def train(
    index_path: StrPath,
    gold: Sentences,
    lists: Sequence[WordList],
    clues: Sequence[WordList],
    idioms: Sequence[str],
    size: int,
    epochs: int,
) -> Model:
    """A model of about `size` n-grams. With no gold it serves `lattice` and `greedy` only.

    It keeps the words of `lists`, and only consults those of `clues`.
    """
    index = CorpusIndex.from_disk(index_path)
    if index.has_words or not len(index.ngrams):
        raise InputError(f"{index_path} holds no Chinese characters: index Chinese text.")
    corpus = CorpusStatistics(index.ngrams)
    trainer = Trainer(index.folding, gold, lists, idioms, clues)
    ngrams = trainer.choose_ngrams(corpus, *estimate_words(index, corpus), size)
    features = trainer.features(ngrams) | corpus_features(ngrams, corpus.fill(ngrams))
    return trainer.fit(ngrams, features, epochs)


def adapt(
    base: Model,
    gold: Sentences,
    lists: Sequence[WordList],
    idioms: Sequence[str] | None,
    epochs: int,
) -> Model:
    """`base`, moved towards the standard of `gold`. It needs no corpus."""
    trainer = Trainer(base.folding, gold, lists, base.idioms if idioms is None else idioms)
    trainer.add_letter_words(base.idioms)
    old, slots = base.ngrams()
    ngrams = old.extended(trainer.batch.count_ngrams(2)[0], *trainer.listed, trainer.phrase_starts)
    start = np.zeros((len(ngrams), REACH))
    start[ngrams.find(old.symbols)] = weights_of(base.entries)[slots] / UNIT
    features = trainer.features(ngrams) | {"known": ngrams.is_word.astype(np.int64)}
    return trainer.fit(ngrams, features, epochs, start, base)


class Trainer:
    def __init__(
        self,
        folding: Folding,
        gold: Sentences,
        lists: Sequence[WordList],
        idioms: Sequence[str],
        clues: Sequence[WordList] = (),
    ) -> None:
        self.folding, self.gold = folding, random.Random(0).sample(gold, len(gold))
        self.batch = TrainingBatch.of(self.gold, folding)
        self.phrases = sorted(set(filter(_IDIOM.fullmatch, idioms)))
        self.lists, self.clues = [*lists, WordList(self.phrases, [], [])], clues
        self.listed = [self.batch.symbols_of(listed.words) for listed in self.lists]
        self.add_letter_words([word for listed in lists for word in listed.words], gold)
        counts = Counter(word for sentence in gold for word in sentence.words)
        least = 2 + len(gold) // _SENTENCES_PER_SLIP
        self.gold_words = self.batch.symbols_of([word for word, n in counts.items() if n >= least])

    def add_letter_words(self, listed: Sequence[str], gold: Sentences = ()) -> None:
        self.phrases = sorted({*self.phrases, *find_letter_words(gold, listed, self.folding)})
        starts = [phrase[:TRAINED_LENGTH] for phrase in self.phrases]
        self.phrase_starts = self.batch.symbols_of(starts, only_han=False)

    def choose_ngrams(
        self, corpus: CorpusStatistics, words: Ngrams, word_counts: np.ndarray, size: int
    ) -> Ngrams:
        """The n-grams that matter most to one decoder or another, and all idioms' starts."""
        taught, taught_counts = self.batch.count_ngrams(2)
        short = corpus.select({n: corpus.levels[n].frequency > 0 for n in corpus.lengths[:2]})
        fit = words.symbols[(word_counts > 0) | (words.fitness > -20 * FITNESS_SCALE)]
        pool = Ngrams.blank(fit, taught, short, *self.listed, self.phrase_starts)
        evidence, lengths = corpus.fill(pool), pool.lengths
        rows = words.find(pool.symbols)
        pool.fitness[rows >= 0] = words.fitness[rows[rows >= 0]]

        # An n-gram is worth about as much as it is frequent and word-like.
        worth = evidence.frequency * (0.2 + evidence.cpr) * np.where(lengths <= 2, 4, 0.5)
        worth[rows >= 0] += 4 * word_counts[rows[rows >= 0]]
        worth[pool.find(taught)] += taught_counts * TAUGHT_WORTH
        for symbols in self.listed:
            found = pool.find(symbols)
            worth[found[found >= 0]] += LISTED_WORTH * (1 + evidence.frequency[found[found >= 0]])
        worth[lengths == 1] = worth[pool.find(self.phrase_starts)] = np.inf
        return pool.subset(np.argsort(-worth, kind="stable")[:size])

    def features(self, ngrams: Ngrams) -> Features:
        clued = [self.batch.symbols_of(clue.words) for clue in self.clues]
        rows = [ngrams.find(symbols) for symbols in (*self.listed, *clued)]
        return table_features(ngrams) | list_features(ngrams, [*self.lists, *self.clues], rows)

    def fit(
        self,
        ngrams: Ngrams,
        features: Features,
        epochs: int,
        start: np.ndarray | None = None,
        base: Model | None = None,
    ) -> Model:
        """`start` has the log-odds to begin from, which are those of `base`."""
        words = ngrams.find(np.concatenate([*self.listed, self.gold_words]))
        ngrams.is_word[words[words >= 0]] = True
        start = np.zeros((len(ngrams), REACH)) if start is None else start
        blank = Model.compile(self.folding, ngrams, self.phrases, ngrams.find(self.phrase_starts))
        blank.packed_finder = (base or blank).packed_finder
        slots, bias = blank.slots_of(ngrams), base.bias if base else None
        if not self.gold:
            model = blank.weighted(slots, start, None if bias is None else bias / UNIT)
            return dataclasses.replace(model, reviser=(base or blank).reviser)
        sheet, targets = self.batch.sheet, self.batch.targets
        rows, ids = find_rows(sheet, ngrams.symbols, TRAINED_LENGTH), feature_ids(ngrams, features)

        def fitted(part: slice, epochs: int) -> Model:
            own = np.ascontiguousarray(rows[:, part]), targets[part]
            return blank.weighted(slots, *fit_weights(*own, ids, start, (bias or 0) / UNIT, epochs))

        # Each half of the gold is scored by a model of the other, so that the reviser meets
        # such errors as new text brings.
        ends = np.flatnonzero(sheet["kind"] == END)
        middle, scored = ends[(len(ends) - 1) // 2], sheet.copy()
        first, second = slice(middle + MARGIN), slice(middle, None)
        for taught, held in ((first, second), (second, first)):
            fitted(taught, min(epochs, HELD_OUT_EPOCHS)).cut(scored[held], "trained")
        gold = self.batch.gold
        reviser = adapt_reviser(base.reviser, scored, gold) if base else train_reviser(scored, gold)
        return dataclasses.replace(fitted(slice(None), epochs), reviser=reviser)
