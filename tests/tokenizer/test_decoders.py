"""Each kernel against its plain definition."""

import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_qie.kernels.hashing import keys_of, perfect_hash
from spacy_qie.text.folding import Folding, from_codes, to_codes
from spacy_qie.tokenizer import decoders
from spacy_qie.tokenizer.model import Model
from spacy_qie.tokenizer.ngrams import Ngrams
from spacy_qie.tokenizer.table import MAX_LENGTH, REACH, slots_of
from spacy_qie.tokenizer.tokenizer import Tokenizer

ALPHABET = "山水风云"
BIAS = 7
texts = st.text(ALPHABET + "雨", min_size=1, max_size=12)


@pytest.fixture(scope="module")
def toy():
    """A model with random statistics and weights, and each n-gram's row."""
    random = np.random.default_rng(0)
    rows = random.choice(to_codes(ALPHABET + ","), (150, MAX_LENGTH))
    rows[np.arange(MAX_LENGTH) >= random.integers(1, MAX_LENGTH + 1, (150, 1))] = 0
    ngrams = Ngrams.blank(rows)
    ngrams.cpr[:] = random.integers(0, decoders.CPR_SCALE, len(ngrams))
    ngrams.fitness[:] = random.integers(-500, 500, len(ngrams))
    ngrams.fitness[(random.random(len(ngrams)) < 0.3) & (ngrams.lengths > 1)] = decoders.NO_WORD
    weights = random.integers(-127, 128, (len(ngrams), REACH))
    model = Model.compile(Folding(), ngrams, [], np.zeros(0, int))
    model = model.weighted(model.slots_of(ngrams), weights / decoders.UNIT, BIAS / decoders.UNIT)
    names = {from_codes(row).strip("\0"): i for i, row in enumerate(ngrams.symbols)}
    return Model.load(model.to_bytes()), ngrams, weights, names


@given(texts)
def test_trained_sums_the_weights_around_each_gap(toy, text):
    model, _, weights, names = toy
    padded, scores = f",{text},", dict.fromkeys(range(1, len(text)), BIAS)
    for n, first in enumerate(decoders.FIRST_GAP, 1):
        for start in range(len(padded) - n + 1):
            row = names.get(padded[start : start + n])
            for k in range(REACH):
                if row is not None and start - 1 + first + k in scores:
                    scores[start - 1 + first + k] += weights[row, k]
    found = Tokenizer(model=model).gap_scores(text)[1:-1] * decoders.UNIT
    assert found.round().tolist() == list(scores.values())


@given(texts)
def test_greedy_adds_characters_while_cpr_does_not_fall(toy, text):
    model, ngrams, _, names = toy
    words, least = [text[0]], decoders.FIRST_BIGRAM * decoders.CPR_SCALE
    for character in text[1:]:
        row = names.get(words[-1] + character)
        if row is not None and ngrams.cpr[row] >= least:
            words[-1], least = words[-1] + character, ngrams.cpr[row]
        else:
            words, least = [*words, character], decoders.FIRST_BIGRAM * decoders.CPR_SCALE
    assert Tokenizer("greedy", model).cut(text) == words


@given(texts)
def test_lattice_finds_the_best_path(toy, text):
    model, ngrams, _, names = toy

    def fitness(word):
        value = int(ngrams.fitness[names[word]]) if word in names else decoders.NO_WORD
        if value == decoders.NO_WORD:
            return decoders.UNKNOWN_FITNESS if len(word) == 1 else -np.inf
        return value

    @functools.cache
    def best(rest):
        splits = range(1, len(rest) + 1)
        return max((fitness(rest[:n]) + best(rest[n:]) for n in splits), default=0)

    assert sum(map(fitness, Tokenizer("lattice", model).cut(text))) == best(text)


def test_stored_ngrams_come_back(toy):
    model, ngrams, _, _ = toy
    stored, _ = model.ngrams()
    assert (stored.symbols == ngrams.symbols).all()
    assert (stored.fitness == ngrams.fitness).all()


@pytest.mark.parametrize("count", [0, 1, 5, 20_000])
def test_every_key_has_a_slot_of_its_own(count):
    keys = keys_of(np.arange(1, count + 1, dtype=np.uint32)[:, None])
    pilots, size = perfect_hash(keys)
    slots = slots_of(keys, pilots, size + 1)
    assert len(set(slots.tolist()) & set(range(1, size + 1))) == count
