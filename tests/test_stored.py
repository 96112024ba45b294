"""What users stored with a release opens in every later one. Never rebuild these fixtures."""

from pathlib import Path

import pytest
import spacy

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


@pytest.mark.parametrize("folder", ["1/pipeline/qie_detector", "2/qie_detector"])
def test_the_detectors_evidence_of_each_format_traces_a_slip(folder):
    nlp = spacy.load(STORED / "1" / "pipeline")
    detector = nlp.get_pipe("qie_detector").from_disk(STORED / folder)
    for _ in range(2):
        doc = nlp("终于化险为一。")
        assert [(span._.match, span._.canonical) for span in doc.spans["qie"]] == [
            ("misspelt", "化险为夷")
        ]
        detector.from_bytes(detector.to_bytes())
