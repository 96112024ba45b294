"""Training a tokenizer: choose the n-grams to keep, then weigh them on gold."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...corpus.index import CorpusIndex
from ...errors import InputError
from ...files.opener import StrPath
from ...text.folding import HAN, Folding
from ...tokenizer.decoders import FITNESS_SCALE, TRAINED_LENGTH, UNIT
from ...tokenizer.model import Model
from ...tokenizer.ngrams import Ngrams
from ...tokenizer.table import REACH, find_rows, weights_of
from .batch import TrainingBatch
from .evidence import CorpusStatistics
from .features import (
    Features,
    WordList,
    corpus_features,
    feature_ids,
    list_features,
    table_features,
)
from .fitness import estimate_words
from .regression import fit_weights

Sentences = Sequence[list[str]]
_IDIOM = re.compile(f"[{HAN}]{{{TRAINED_LENGTH},}}")
TAUGHT_WORTH, LISTED_WORTH = 3, 8


def train(
    index_path: StrPath,
    gold: Sentences,
    lists: Sequence[WordList],
    idioms: Sequence[str],
    size: int,
    epochs: int,
) -> Model:
    """A model of about `size` n-grams. With no gold it serves `lattice` and `greedy` only."""
    index = CorpusIndex.from_disk(index_path)
    if index.has_words or not len(index.ngrams):
        raise InputError(f"{index_path} holds no Chinese characters: index Chinese text.")
    corpus = CorpusStatistics(index.ngrams)
    trainer = Trainer(index.folding, gold, lists, idioms)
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
    old, slots = base.ngrams()
    ngrams = old.extended(trainer.batch.count_ngrams(2)[0], *trainer.listed, trainer.idiom_starts)
    start = np.zeros((len(ngrams), REACH))
    start[ngrams.find(old.symbols)] = weights_of(base.entries)[slots] / UNIT
    features = trainer.features(ngrams) | {"known": ngrams.is_word.astype(np.int64)}
    bias = None if base.bias is None else base.bias / UNIT
    return trainer.fit(ngrams, features, epochs, start, bias)


class Trainer:
    def __init__(
        self, folding: Folding, gold: Sentences, lists: Sequence[WordList], idioms: Sequence[str]
    ) -> None:
        self.folding, self.has_gold = folding, bool(gold)
        self.batch = TrainingBatch.of(gold, folding)
        self.idioms = sorted(set(filter(_IDIOM.fullmatch, idioms)))
        symbols_of = self.batch.symbols_of
        self.idiom_starts = symbols_of([idiom[:TRAINED_LENGTH] for idiom in self.idioms])
        self.lists = [*lists, WordList(self.idioms, [], [])]
        self.listed = [symbols_of(listed.words) for listed in self.lists]
        counts = Counter(word for sentence in gold for word in sentence)
        self.gold_words = symbols_of([word for word, count in counts.items() if count > 1])

    def choose_ngrams(
        self, corpus: CorpusStatistics, words: Ngrams, word_counts: np.ndarray, size: int
    ) -> Ngrams:
        """The n-grams that matter most to one decoder or another, and all idioms' starts."""
        taught, taught_counts = self.batch.count_ngrams(2)
        short = corpus.select({n: corpus.levels[n].frequency > 0 for n in corpus.lengths[:2]})
        fit = words.symbols[(word_counts > 0) | (words.fitness > -20 * FITNESS_SCALE)]
        pool = Ngrams.blank(fit, taught, short, *self.listed, self.idiom_starts)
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
        worth[lengths == 1] = worth[pool.find(self.idiom_starts)] = np.inf
        return pool.subset(np.argsort(-worth, kind="stable")[:size])

    def features(self, ngrams: Ngrams) -> Features:
        rows = [ngrams.find(symbols) for symbols in self.listed]
        return table_features(ngrams) | list_features(ngrams, self.lists, rows)

    def fit(
        self,
        ngrams: Ngrams,
        features: Features,
        epochs: int,
        start: np.ndarray | None = None,
        bias: float | None = None,
    ) -> Model:
        """`start` and `bias` are the log-odds to begin from."""
        weights = np.zeros((len(ngrams), REACH)) if start is None else start
        if self.has_gold:
            rows = find_rows(self.batch.sheet, ngrams.symbols, TRAINED_LENGTH)
            ids = feature_ids(ngrams, features)
            weights, bias = fit_weights(rows, self.batch.targets, ids, weights, bias or 0, epochs)
        words = ngrams.find(np.concatenate([*self.listed, self.gold_words]))
        ngrams.is_word[words[words >= 0]] = True
        return Model.compile(
            self.folding,
            ngrams,
            (weights * UNIT).round().clip(-127, 127),
            None if bias is None else round(bias * UNIT),
            self.idioms,
            ngrams.find(self.idiom_starts),
        )
