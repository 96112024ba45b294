"""The scores of zh_qie."""

import json

import pytest

from spacy_qie.idiomaticity.scores import SCORES


@pytest.mark.parametrize(
    ("traditional", "simplified"),
    [
        ("狂風驟雨", "狂风骤雨"),
        ("刮目相看", "刮目相看"),
        ("虎頭蛇尾", "虎头蛇尾"),
        ("來龍去脈", "来龙去脉"),
        ("滄海桑田", "沧海桑田"),
        ("盡善盡美", "尽善尽美"),
    ],
)
def test_the_papers_idioms_are_scored_alike_in_both_scripts(nlp, traditional, simplified):
    docs = nlp(f"他看著我，說這是{traditional}。"), nlp(f"他看着我，说这是{simplified}。")
    one, other = ([doc.spans["qie"][-1]._.get(name) for name in SCORES] for doc in docs)
    assert one == other
    assert None not in one


def test_the_storm_varies_more_and_the_snake_is_more_opaque(nlp):
    scores = nlp.get_pipe("qie_idiomaticity").scores
    assert scores("狂風驟雨").variation > scores("刮目相看").variation
    assert scores("虎頭蛇尾").opacity > scores("盡善盡美").opacity


def test_nothing_shipped_comes_from_chinese_wordnet(nlp):
    assert nlp.get_pipe("qie_idiomaticity").scorer.table.inventory == "open"


def test_every_entry_of_the_lexicon_has_opacity(nlp):
    scores = nlp.get_pipe("qie_idiomaticity").scores
    assert all(0 <= scores(e.text).opacity <= 1 for e in nlp.get_pipe("qie_detector").entries())


def test_the_command_scores_a_listed_variant_as_its_standard_form(nlp, qie, capsys):
    entry = next(e for e in nlp.get_pipe("qie_detector").entries() if e.variants)
    assert qie("score", entry.variants[0], entry.text, "狂風驟雨", "--format", "jsonl") is None
    variant, standard, storm = map(json.loads, capsys.readouterr().out.splitlines())
    assert variant == standard | {"text": entry.variants[0], "scored_as": entry.text}
    assert storm["variants"][0]["text"] == "狂風暴雨"


def test_the_command_scores_a_misspelling_as_a_span_is_scored(nlp, qie, capsys):
    assert qie("score", "迫不急待", "--format", "jsonl") is None
    found, doc = json.loads(capsys.readouterr().out), nlp("他迫不急待地走了。")
    assert (found["scored_as"], found["cpr"]) == ("迫不及待", doc.spans["qie"][0]._.cpr)
