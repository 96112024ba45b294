import itertools

import numpy as np
import pytest

from spacy_qie.errors import StorageError
from spacy_qie.idiomaticity.compositeness import SenseVectors
from spacy_qie.idiomaticity.compoundness import CharacterVectors
from spacy_qie.idiomaticity.snippets import Snippet
from spacy_qie.idiomaticity.table import Distribution
from spacy_qie.training.scores.vectors import character_vectors, log_normalisers, unit

CHARACTERS = list("甲乙丙丁戊己")


def log_softmax_cosine(one, other, alternatives):
    def cosine(x, y):
        return x @ y / np.linalg.norm(x) / np.linalg.norm(y)

    return cosine(one, other) - np.log(sum(np.exp(cosine(one, x)) for x in alternatives))


def random_senses(seed):
    random = np.random.default_rng(seed)
    characters = sorted(CHARACTERS * 2 + list(random.choice(CHARACTERS, 8)))
    graph, projected = random.normal(size=(30, 5)), unit(random.normal(size=(20, 5)))
    vectors = random.normal(size=(20, 16)).astype(np.float16)
    ids, normalisers = np.arange(20, dtype=np.uint16), log_normalisers(projected, graph)
    return SenseVectors(characters, ids, vectors, projected, normalisers, "open", "bert"), graph


def test_compoundness_is_three_log_softmaxes_of_cosines():
    vectors = np.random.default_rng(0).normal(size=(6, 100))
    stored = CharacterVectors.load(character_vectors(CHARACTERS, vectors).to_bytes())
    terms = [
        log_softmax_cosine(vectors[i], vectors[j], vectors) for i, j in [(0, 1), (1, 1), (1, 4)]
    ]
    assert stored.terms("甲乙乙戊") == pytest.approx(terms, abs=0.003)
    assert stored.compoundness("甲乙乙戊") == pytest.approx(sum(terms), abs=0.005)
    assert stored.compoundness("甲乙，甲乙甲") == pytest.approx(stored.compoundness("乙甲乙"))
    assert stored.compoundness("甲乙丙庚") is stored.compoundness("甲") is None


@pytest.mark.parametrize("seed", range(10))
def test_the_beam_finds_the_most_probable_senses(seed):
    senses, graph = random_senses(seed)

    def log_probability(rows):
        pairs = itertools.pairwise(senses.projected[list(rows)])
        return sum(log_softmax_cosine(one, other, graph) for one, other in pairs)

    best = max(itertools.product(*(senses.rows[c] for c in "甲丙乙丁")), key=log_probability)
    assert senses.choose("甲丙乙丁") == list(best)
    assert senses.choose("甲丙乙庚") is None


def test_compositeness_is_four_distances_over_the_dimension():
    senses = SenseVectors.load(random_senses(0)[0].to_bytes())
    vector, rows = np.linspace(-1, 1, 16), [0, 5, 9, 14]
    expected = sum(np.linalg.norm(senses.vectors[row] - vector) / 16 for row in rows)
    assert senses.compositeness(rows, vector) == pytest.approx(expected)


def test_damaged_vectors_are_refused():
    with pytest.raises(StorageError, match="train the pipeline again"):
        CharacterVectors.load(character_vectors(["甲"], np.ones((2, 3))).to_bytes())


def test_a_percentile_counts_ties_half():
    among = Distribution(np.array([0.3, np.nan, 0.1, 0.3, 0.2], np.float32))
    assert [among.percentile(v) for v in (0, 0.1, 0.25, 0.3, 1, None)] == [
        0,
        12.5,
        50,
        75,
        100,
        None,
    ]
    assert Distribution(np.array([])).percentile(1) is None


def test_a_snippet_stays_in_its_sentence():
    assert Snippet.around("不好。他总能化险为夷！是吗", 6, 10) == ("他总能", "化险为夷", "！")
    assert Snippet.around("好" * 30, 12, 16, reach=2) == ("好好", "好好好好", "好好")


def test_bert_reads_the_same_from_both_scripts():
    simplified = Snippet("他看着我，", "刮目相看", "，成效显著")
    assert Snippet("他看著我，", "刮目相看", "，成效顯著").simplified() == simplified
    assert simplified.simplified() == simplified
