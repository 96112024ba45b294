"""The compiled network and the best path, against their plain definitions."""

from itertools import pairwise, product

import numpy as np
import pytest

from spacy_qie.network import RARE, Network, scores_of
from spacy_qie.tagger.paths import best_names, may_follow, tags_of
from spacy_qie.training.descent import Descent, Lessons


@pytest.mark.parametrize("seed", range(20))
def test_the_best_path_beats_every_other(seed):
    scores, follows = np.random.default_rng(seed).normal(size=(4, 9)), may_follow(2)
    paths = [
        p
        for p in product(range(9), repeat=4)
        if all(follows[step] for step in pairwise((0, *p, 0)))
    ]
    best = max(paths, key=lambda path: scores[range(4), path].sum())
    assert tuple(tags_of(best_names(scores, "AB"), 4, "AB")) == best


def test_the_network_is_its_formula():
    random = np.random.default_rng(0)
    network = Network.untrained([(0, -1, 5), (1, 0, 9), (0, 1, 3)], 7)
    network = network._replace(embeddings=network.embeddings * 50)
    attributes, rows = random.integers(0, 9, (30, 2), np.uint32), np.arange(1, 29)
    for own in (network, network.frozen()):
        total = 0.0
        for attribute, distance, size, first in own.templates:
            values = attributes[rows + distance, attribute]
            total += own.embeddings[first + np.where(values < size, values, RARE)].astype(float)
        expected = np.maximum(total, 0) @ own.output.T + own.bias
        assert scores_of(own, attributes, rows) == pytest.approx(expected, abs=1e-4)


def test_training_learns_what_no_linear_model_can_and_skips_the_unknown():
    attributes = np.random.default_rng(0).integers(2, 4, (4000, 2), np.uint32)
    truth, rows = (attributes[:, 0] ^ attributes[:, 1]).astype(np.int16), np.arange(4000)
    descent = Descent(Network.untrained([(0, 0, 4), (1, 0, 4)], 2))
    targets = np.where(rows % 3, truth, -1).astype(np.int16)
    descent.run(Lessons(attributes, targets, rows[::4, None] + [0, 4]), 0.1, 0)
    assert (scores_of(descent.network.frozen(), attributes, rows).argmax(1) == truth).all()
