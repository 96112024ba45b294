"""configs/zh_qie_trf.cfg, assembled on zh_qie with the real BERT."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.util import load_config, load_model_from_config

from spacy_qie.errors import MissingError, StorageError

pytest.importorskip("spacy_transformers")
pytestmark = pytest.mark.bert
CONFIG = Path(__file__).parents[2] / "configs" / "zh_qie_trf.cfg"


def assemble(**paths):
    config = load_config(CONFIG, {f"paths.{name}": str(path) for name, path in paths.items()})
    nlp = load_model_from_config(config, auto_fill=True)
    with nlp.select_pipes(disable=["qie_detector"]):  # as `spacy assemble` does for a source
        nlp.initialize()
    return nlp


@pytest.fixture(scope="module")
def trf(trained):
    return assemble(scores=trained)


def compositeness(nlp, text):
    doc = nlp(text)
    return [span._.compositeness for span in doc.spans["qie"] if span.label_ == "IDIOM"]


def test_each_occurrence_is_scored_in_its_own_sentence(trf):
    one, other = "这样做是画蛇添足。", "老师说，最后一段纯属画蛇添足，应该删掉。"
    both = compositeness(trf, one + other)
    assert both == pytest.approx(compositeness(trf, one) + compositeness(trf, other), abs=1e-4)
    assert abs(both[0] - both[1]) > 1e-4
    assert all(0.05 < value < 0.2 for value in both)


def test_both_scripts_score_the_same(trf):
    assert (
        compositeness(trf, "他總能化險為夷。") == compositeness(trf, "他总能化险为夷。") != [None]
    )


def test_text_longer_than_berts_limit_is_scored(trf):
    doc = trf("好" * 600 + "画蛇添足")
    (span,) = [s for s in doc.spans["qie"] if s.label_ == "IDIOM"]
    assert span.text == "画蛇添足"
    assert 0.05 < span._.compositeness < 0.2
    assert 0 <= span._.percentiles["compositeness"] <= 100


def test_an_expression_that_was_never_seen_gets_compositeness_and_opacity(trf):
    evidence = trf.get_pipe("qie_idiomaticity").evidence("虎看沧海")
    assert evidence.scores.variation is None
    assert 0.05 < evidence.scores.compositeness < 0.2
    assert 0 < evidence.scores.opacity < 1
    assert [character for character, _ in evidence.senses] == list("虎看沧海")


@pytest.fixture(scope="module")
def saved(trf, tmp_path_factory):
    trf.to_disk(folder := tmp_path_factory.mktemp("trf"))
    return folder


def test_the_saved_pipeline_scores_the_same_and_stores_no_tensors(trf, saved):
    text = "他总能化险为夷。"
    assert spacy.load(saved)(text).to_bytes() == trf(text).to_bytes()
    assert len(trf(text).to_bytes()) < 5000


def test_the_command_runs_it_on_two_processes(trf, saved, tmp_path):
    text = "他总能化险为夷。"
    (tmp_path / "a.txt").write_text(text + "\n" * 3000 + text, encoding="utf-8")
    command = [sys.executable, "-m", "spacy_qie", "annotate", "a.txt", "-f", "jsonl", "-n", "2"]
    lines = subprocess.check_output([*command, "-m", saved], cwd=tmp_path, timeout=90).splitlines()
    found = [span["compositeness"] for line in lines for span in json.loads(line)["spans"]]
    assert found == pytest.approx(compositeness(trf, text) * 2, abs=1e-4)


def test_forked_workers_do_not_hang(saved):
    program = (
        "import sys, spacy, torch; torch.set_num_threads(2); nlp = spacy.load(sys.argv[1]);"
        "texts = ['他总能化险为夷。'] * 2; one = nlp(texts[0]);"
        "docs = list(nlp.pipe(texts, n_process=2));"
        "assert docs[1].spans['qie'][0]._.variation == one.spans['qie'][0]._.variation"
    )
    subprocess.run([sys.executable, "-c", program, saved], check=True, timeout=90)


def test_cut_off_weights_get_one_line(trf, saved):
    pipe = trf.get_pipe("qie_idiomaticity")
    files = {name: saved / "qie_idiomaticity" / name for name in pipe.FILES}
    with files["model"].open("rb") as stream, pytest.raises(StorageError, match="weights"):
        pipe._load(files | {"model": stream.read(1000)})


def test_a_missing_model_gets_one_line(trained, tmp_path):
    with pytest.raises(MissingError, match="cannot be loaded"):
        assemble(scores=trained, bert=tmp_path / "absent" / "absent")
