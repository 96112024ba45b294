"""What users stored with a release opens in every later one. Never rebuild these fixtures."""

import shutil
from pathlib import Path

import pytest
import spacy

import spacy_qie
from spacy_qie import CorpusIndex

STORED = Path(__file__).parent / "stored"


def test_an_index_of_format_1():
    index = CorpusIndex.from_disk(STORED / "1" / "index")
    hit = index.cpr("化險為夷")
    assert (hit.frequency, hit.window_frequency, hit.score) == (3, 3, 1.0)
    assert index.ngrams.find(index.folding.codes("化险为夷")[None])[0] >= 0
    assert index.contexts("化险为夷", 1, 2)[0][:3] == ("船员", "化险为夷", "。")


def test_a_pipeline_of_format_1():
    nlp = spacy.load(STORED / "1" / "pipeline")
    doc = nlp("云杉科技的同事脑洞大开，终于化險為夷。")
    assert " ".join(token.text for token in doc) == "云杉科技 的 同事 脑洞 大开 ， 终于 化險為夷 。"
    added, listed = doc.spans["qie"]
    assert (added.text, added.label_, listed.text) == ("脑洞大开", "IDIOM", "化險為夷")
    scores = listed._.variation, listed._.compoundness, listed._.compositeness, listed._.cpr
    assert scores == pytest.approx((-1.94591, -15.46938, 0.09905, 1.0))
    assert nlp.tokenizer.explain("换句话说")[0].frequency >= 5


def test_its_evidence_traces_a_slip_and_its_words_stay_rules_and_hints(tmp_path):
    spacy.load(STORED / "1" / "pipeline").to_disk(tmp_path)
    for folder in (STORED / "1" / "pipeline", tmp_path):
        zh = spacy_qie.load(folder)
        [found] = zh.analyze("终于化险为一。").expressions
        assert (found.match, found.canonical) == ("misspelt", "化险为夷")
        assert zh.tokenizer.words == {"云杉科技": False, "青禾小镇": True}
        assert "青禾小镇" in zh.cut("他住在青禾小镇。")


def test_user_words_of_format_2_keep_their_counts(tmp_path):
    shutil.copytree(STORED / "1" / "pipeline", tmp_path / "mine")
    shutil.copy(STORED / "2" / "tokenizer" / "words.npz", tmp_path / "mine" / "tokenizer")
    zh = spacy_qie.load(tmp_path / "mine")
    assert zh.cut("云杉科技的同事躺平摆烂") == ["云杉科技", "的", "同", "事", "躺平摆烂"]
