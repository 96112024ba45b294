"""The component and `qie score`, on a table small enough to check by eye."""

import csv
import json
import math
import pickle

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from spacy_qie.errors import InputError, MissingError, StorageError
from spacy_qie.idiomaticity.inventory import Sense
from spacy_qie.idiomaticity.scores import SCORES, Scores, Variation
from spacy_qie.text.folding import Folding
from spacy_qie.training.scores.table import Row, score_table
from spacy_qie.training.scores.vectors import character_vectors

STORM = Scores(2.1, -25.5, 0.1, 0.9, 0.7)
FIERCE = Sense("猛烈。", ())
ROWS = {
    "狂风骤雨": Row(
        True, STORM, Variation(7, 50, 6, [("狂风暴雨", 48)]), [FIERCE.id, 0, 0, 0], 0.1
    ),
    "刮目相看": Row(True, Scores(-4.2, -25.0, opacity=0.2), Variation(68, 0, 0, []), [], math.nan),
    "好久不见": Row(False, Scores(9.0), None, [], math.nan),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    data = tmp_path_factory.mktemp("scores")
    vectors = np.random.default_rng(0).normal(size=(5, 8))
    graph = character_vectors(list("狂风骤雨暴"), vectors)
    table = score_table(ROWS, Folding.standard(), "open")
    (data / "scores.npz").write_bytes(table.to_bytes())
    (data / "characters.npz").write_bytes(graph.to_bytes())
    nlp = spacy.blank("zh")
    nlp.add_pipe("qie_idiomaticity").initialize(path=data)
    nlp.to_disk(data / "pipeline")
    return data / "pipeline"


@pytest.fixture
def small(folder):
    return spacy.load(folder)


@pytest.fixture
def pipe(small):
    return small.get_pipe("qie_idiomaticity")


def scored(nlp, text, canonical=None):
    doc = Doc(nlp.vocab, ["🙂", text], [False, False])
    doc.spans["qie"] = [Span(doc, 1, 2, "IDIOM")]
    doc.user_data["._.", "canonical", 1, 1 + len(text)] = canonical
    return nlp(doc).spans["qie"][0]


def values(span):
    return tuple(span._.get(name) for name in SCORES)


@pytest.mark.parametrize(
    ("text", "canonical"), [("狂风骤雨", None), ("狂風驟雨", None), ("狂风和骤雨", "狂风骤雨")]
)
def test_a_span_takes_the_scores_of_its_standard_form(small, text, canonical):
    span = scored(small, text, canonical)
    assert values(span) == STORM
    assert {type(value) for value in (*values(span), *span._.percentiles.values())} == {float}
    assert span._.percentiles == dict(zip(SCORES, [75, 25, 50, 50, 75], strict=True))


def test_an_unlisted_span_has_compoundness_alone(small):
    span = scored(small, "暴風驟雨")
    assert [name for name in SCORES if span._.get(name) is not None] == ["compoundness"]
    assert list(span._.percentiles) == ["compoundness"]
    assert values(scored(small, "闻所未闻")) == Scores()


def test_a_doc_without_spans_passes_through(small):
    assert small("没有").user_data == {}


def test_editing_one_spans_percentiles_leaves_the_others(small):
    scored(small, "狂风骤雨")._.percentiles.clear()
    assert scored(small, "狂风骤雨")._.percentiles["variation"] == 75


def test_percentiles_are_among_idioms_only(pipe):
    assert pipe.distribution("variation").tolist() == [-4.2, 2.1]
    assert pipe.percentile("variation", 0) == 50
    assert pipe.percentile("variation", math.nan) is None
    with pytest.raises(InputError, match="choose from"):
        pipe.percentile("beauty", 1)


def test_scores_survive_a_docbin(small):
    stored = DocBin(docs=[scored(small, "狂风骤雨").doc], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(small.vocab)
    assert values(doc.spans["qie"][0]) == STORM


def test_bytes_replace_the_data_and_what_was_remembered(pipe):
    other = spacy.blank("zh").add_pipe("qie_idiomaticity").from_bytes(pipe.to_bytes())
    assert other.scores("狂风骤雨") == STORM
    pipe.scorer.table = score_table({}, Folding(), "open")
    assert other.from_bytes(pipe.to_bytes()).scores("狂风骤雨").variation is None


def test_an_attached_index_gives_variation_and_cpr_for_any_expression(small, pipe, index_of):
    index = index_of("脑洞大开。\n\n" * 4 + "腦洞真大開。\n\n狂风暴雨")
    assert pipe.scores("脑洞大开") == Scores()
    pipe.use_index(index.folder)
    for nlp in (small, pickle.loads(pickle.dumps(small))):
        assert values(scored(nlp, "腦洞大開")) == Scores(round(math.log(2 / 4), 5), cpr=0.8)
    assert pipe.scores("狂风骤雨") == STORM._replace(variation=None, cpr=None)
    assert pipe.evidence("脑洞大开").variation == (4, 0, 1, [("腦洞真大開", 1)])
    pipe.use_index(None)
    assert pipe.scores("狂风骤雨") == STORM


def test_the_config_can_attach_an_index(folder, index_of):
    settings = {"index": str(index_of("脑洞大开。" * 3).folder)}
    nlp = spacy.load(folder, config={"components": {"qie_idiomaticity": settings}})
    assert scored(nlp, "脑洞大开")._.cpr == 1


def test_missing_and_damaged_data_get_one_line(pipe, tmp_path):
    with pytest.raises((MissingError, StorageError), match="index"):
        pipe.use_index(tmp_path / "absent")
    pipe.to_disk(tmp_path)
    (tmp_path / "scores.npz").write_bytes((tmp_path / "scores.npz").read_bytes()[:-99])
    with pytest.raises(StorageError, match="damaged"):
        pipe.from_disk(tmp_path)
    assert pipe.scores("狂风骤雨") == STORM


def test_the_command_shows_the_evidence_in_the_users_script(qie, folder, tmp_path, capsys):
    senses = [{"def": text, "examples": ["狂"]} for text in ("發瘋。", FIERCE.definition)]
    entry = {"title": "狂", "readings": [{"senses": senses}]}
    (tmp_path / "dictionary.jsonl").write_text(json.dumps(entry))
    assert qie("score", "狂風驟雨", "暴风骤雨", "-m", folder, "--inventory", tmp_path) is None
    shown = " ".join(capsys.readouterr().out.split())
    assert (
        "variation 2.10 percentile 75.0 frequency 7, substitutions 50, insertions 6 狂風暴雨 48"
        in shown
    )
    assert "狂 猛烈。 風 (no listed sense)" in shown
    assert "variation - outside the lexicon, it needs --index" in shown


def test_the_command_scores_a_list_as_jsonl(qie, folder, tmp_path):
    (tmp_path / "list.txt").write_bytes("暴风骤雨\r\n\r\n狂风骤雨\r\n".encode("utf-16"))
    output = tmp_path / "scores.jsonl"
    assert (
        qie("score", "--file", tmp_path / "list.txt", "-f", "jsonl", "-m", folder, "-o", output)
        is None
    )
    unlisted, listed = map(json.loads, output.read_text(encoding="utf-8").splitlines())
    shares = {pair["text"]: pair["log_probability"] for pair in unlisted["pairs"]}
    assert list(shares) == ["暴风", "风骤", "骤雨"]
    assert sum(shares.values()) == pytest.approx(unlisted["compoundness"], abs=1e-4)
    assert listed["variants"] == [{"text": "狂风暴雨", "count": 48}]


def test_the_command_writes_a_spreadsheet_by_the_suffix(qie, folder, tmp_path):
    assert qie("score", "狂风骤雨", "暴风骤雨", "-m", folder, "-o", tmp_path / "a.csv") is None
    listed, unlisted = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (listed["variation"], listed["variation_percentile"]) == ("2.1", "75.0")
    assert (unlisted["text"], unlisted["variation"]) == ("暴风骤雨", "")


def test_the_command_names_the_line_of_a_bad_row(qie, folder, tmp_path):
    (tmp_path / "list.txt").write_text("狂风骤雨\nhello\n", encoding="utf-8")
    assert "list.txt, line 2" in qie("score", "--file", tmp_path / "list.txt", "-m", folder)


@pytest.mark.parametrize("arguments", [[], [""], ["hello"], ["好" * 33], ["狂风\udc80雨"]])
def test_the_command_refuses_what_is_no_expression(qie, folder, arguments):
    assert "\n" not in qie("score", *arguments, "-m", folder)
