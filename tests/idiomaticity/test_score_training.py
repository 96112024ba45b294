"""The training steps on the sample, with the real BERT."""

import copy
import json
from pathlib import Path

import numpy as np
import pytest

from spacy_qie.corpus.index import CorpusIndex
from spacy_qie.idiomaticity.compositeness import SenseVectors
from spacy_qie.idiomaticity.encoder import Encoder
from spacy_qie.idiomaticity.inventory import NO_SENSE
from spacy_qie.idiomaticity.snippets import Snippet, corpus_snippets
from spacy_qie.idiomaticity.table import ScoreTable
from spacy_qie.training.scores.cache import Cache, CachedEncoder

pytestmark = pytest.mark.bert
INVENTORY = Path(__file__).parents[2] / "assets" / "sample" / "lexicon"


@pytest.fixture(scope="module")
def encoder():
    pytest.importorskip("transformers")
    return Encoder.load()


def scores_of(folder, text):
    table = ScoreTable.load(folder / "scores.npz")
    return table.scores(table.find(text))


def test_a_vector_is_the_mean_of_the_targets_last_states(encoder):
    import torch

    inputs = encoder.tokenizer("iphone 12 让他化险为夷了", return_tensors="pt").to(
        encoder.model.device
    )
    with torch.inference_mode():
        expected = encoder.model(**inputs).last_hidden_state[0, -6:-2].float().mean(0).cpu()
    snippets = [Snippet.alone("好"), Snippet("iphone 12 讓他", "化險為夷", "了")]
    assert encoder.vectors(snippets)[1] == pytest.approx(expected.numpy(), abs=0.01)


def test_an_interrupted_run_resumes(encoder, tmp_path):
    cached = CachedEncoder(encoder, Cache(tmp_path))
    snippets = [Snippet("很" * n, "好", "") for n in range(4)]
    batches = []

    def stop_at_the_third(*_):
        batches.append(1)
        if len(batches) == 3:
            raise KeyboardInterrupt

    with encoder.model.register_forward_pre_hook(stop_at_the_third):
        with pytest.raises(KeyboardInterrupt):
            cached.vectors(snippets)
        resumed = cached.vectors(snippets)
    assert len(batches) == 5
    assert np.array_equal(resumed, encoder.vectors(snippets))


def test_a_model_that_changed_under_its_name_gets_new_vectors(encoder, tmp_path):
    snippets, tuned = [Snippet.alone("好")], copy.deepcopy(encoder.model)
    tuned.encoder.layer[-1].output.LayerNorm.bias.data += 1
    before, after, again = (
        CachedEncoder(Encoder(model, encoder.tokenizer), Cache(tmp_path)).vectors(snippets)
        for model in (encoder.model, tuned, encoder.model)
    )
    assert after == pytest.approx(before + 1, abs=0.1)
    assert np.array_equal(again, before)


def test_compositeness_comes_from_corpus_contexts_and_chosen_senses(build, trained, encoder):
    senses, index = (
        SenseVectors.load(trained / "senses.npz"),
        CorpusIndex.from_disk(build / "index"),
    )
    vector = encoder.vectors(corpus_snippets(index, "沧海桑田", 6)).astype(float).mean(axis=0)
    distances = np.linalg.norm(senses.vectors[senses.choose("沧海桑田")] - vector, axis=1)
    assert scores_of(trained, "沧海桑田").compositeness == pytest.approx(
        distances.sum() / 768, abs=2e-4
    )


def test_a_character_without_senses_takes_its_vector_in_the_corpus(build, trained, encoder):
    senses, index = (
        SenseVectors.load(trained / "senses.npz"),
        CorpusIndex.from_disk(build / "index"),
    )
    (row,) = senses.rows["久"]
    assert senses.ids[row] == NO_SENSE
    expected = encoder.means([corpus_snippets(index, "久", 3)])[0]
    assert senses.vectors[row] == pytest.approx(expected, abs=0.05)


def test_an_idiom_that_the_corpus_lacks_has_opacity_and_no_invented_scores(trained):
    scores = scores_of(trained, "龙头蛇尾")
    assert scores.variation is scores.compositeness is scores.cpr is None
    assert scores.compoundness < 0 < scores.opacity < 1
    assert scores_of(trained, "画蛇添足").opacity > scores_of(trained, "尽善尽美").opacity


def test_stored_opacity_weights_and_the_cache_give_the_same_scores(trained, train_scores, tmp_path):
    assert train_scores("--opacity", trained / "opacity.npz", "-o", tmp_path / "again") is None
    again, first = (
        ScoreTable.load(folder / "scores.npz") for folder in (tmp_path / "again", trained)
    )
    np.testing.assert_array_equal(again.arrays["scores"], first.arrays["scores"])


@pytest.mark.parametrize(("seed", "same"), [(0, True), (1, False)])
def test_the_seed_decides_the_character_vectors(build, qie, tmp_path, seed, same):
    sources = "--index", build / "index", "--inventory", INVENTORY
    assert qie("train", "characters", *sources, "--seed", seed, "-o", tmp_path / "c.npz") is None
    vectors = [np.load(path)["vectors"] for path in (tmp_path / "c.npz", build / "characters.npz")]
    assert np.array_equal(*vectors) == same


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--bert", "cannot be loaded"),
        ("--inventory", "no sense inventory"),
        ("--characters", "no table of character vectors"),
    ],
)
def test_what_is_missing_gets_one_line_and_no_output(train_scores, tmp_path, option, message):
    error = train_scores(option, tmp_path / "absent" / "absent", "-o", tmp_path / "scores")
    assert message in error
    assert "\n" not in error
    assert not (tmp_path / "scores").exists()


def test_the_experiments_write_tables_plots_and_items(build, trained, qie, tmp_path, recwarn):
    pytest.importorskip("mplfonts")
    idioms = """刮目相看 虎头蛇尾 来龙去脉 沧海桑田 尽善尽美 化险为夷 画蛇添足 狂风骤雨 一目了然
        因地制宜 全力以赴 雪中送炭 迫不及待 津津有味 恍然大悟 小心翼翼 事半功倍 循序渐进
        井井有条 与众不同 一丝不苟 络绎不绝 理所当然 未雨绸缪 手忙脚乱 层出不穷 各抒己见"""
    (build / "idioms.txt").write_text("\n".join(idioms.split()), encoding="utf-8")
    error = qie(
        *("experiments", build / "lexicon.jsonl", "--index", build / "index", "--seeds", 2),
        *("--inventory", INVENTORY, "--characters", build / "characters.npz"),
        *("--idioms", build / "idioms.txt", "--cache", build / "cache", "-o", tmp_path),
    )
    assert error is None
    report = (tmp_path / "results.md").read_text(encoding="utf-8")
    assert "## Idiom or prefab: " in report
    assert "| without compoundness |" in report
    assert "| variation | 狂風驟雨 | 1.58 |" in report
    assert (tmp_path / "idiom-or-prefab.png").read_bytes().startswith(b"\x89PNG")
    assert not [warning for warning in recwarn if "missing from font" in str(warning.message)]
    items = map(json.loads, (tmp_path / "expressions.jsonl").read_text("utf-8").splitlines())
    assert {"idioms", "prefabs"} <= {item["group"] for item in items}
