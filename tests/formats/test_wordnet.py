import json

import pytest
import wn
import wn.lmf
import wn.validate

from spacy_qie.formats.wordnet.tasks import Wordnet
from spacy_qie.text.folding import Folding

# The offsets are made up.
TAB = """# A wordnet\tcmn
00000001-n\tcmn:lemma\t总部
00000001-n\tcmn:lemma\t司令部
00000002-v\tcmn:lemma\t竞选
00000003-r\tcmn:lemma\t换句话说
00000003-r\tcmn:def\t0\ta definition
00000004-s\tcmn:lemma\t美丽+的
"""


@pytest.fixture
def wordnet(save, tmp_path):
    return Wordnet([str(tmp_path / save("wn.tab", TAB))], Folding.standard(), None)


def answered(wordnet, text, words, *chosen):
    links = wordnet.suggest(text, words)
    return {"text": text, "qie_synsets": links, "accept": list(chosen), "answer": "accept"}


def test_suggestions_are_the_whole_then_the_head_then_the_rest(wordnet):
    def suggested(text, *words):
        return [(link["relation"], link["synset"]) for link in wordnet.suggest(text, list(words))]

    expected = [("hypernym", "00000001-n"), ("also", "00000002-v")]
    assert suggested("競選總部", "競選", "總部") == suggested("竞选总部", "竞选总部") == expected
    assert suggested("換句話說", "換", "句", "話", "說") == [("synonym", "00000003-r")]
    assert suggested("美丽动人", "美丽", "动人") == [("also", "00000004-a")]


def test_tasks_offer_the_classes_and_the_synsets(qie, save):
    output = qie("export", "wordnet", save("wn.tab", TAB), "--top", "5000", "--traditional")
    tasks = {task["text"]: task for task in map(json.loads, output.splitlines())}
    frequencies = [task["meta"]["frequency"] for task in tasks.values()]
    assert frequencies == sorted(frequencies, reverse=True)
    options = [option["id"] for option in tasks["換句話說"]["options"]]
    assert options == ["concept", "quasi-compound", "formula", "00000003-r"]
    answer = tasks["換句話說"] | {"accept": options[2:], "answer": "accept"}
    assert 'language="cmn-Hant"' in qie("import", "wordnet", save("a.jsonl", [answer]))


def test_accepted_tasks_validate_and_load_in_wn(qie, save, wordnet, tmp_path, monkeypatch):
    markup = '<a b="c">&🙂 ]]>'
    tasks = [
        answered(
            wordnet, "竞选总部", ["竞选", "总部"], "quasi-compound", "00000001-n", "00000002-v"
        ),
        answered(wordnet, "公司总部", ["公司", "总部"], "00000001-n", "concept"),
        answered(wordnet, "换句话说", ["换句话说"], "formula", "00000003-r"),
        answered(wordnet, markup, [], "formula"),
        answered(wordnet, "两个类别", [], "formula", "concept"),
        answered(wordnet, "不要这个", [], "concept") | {"answer": "reject"},
    ]
    ili = save("ili.tab", "i11\t00000001-n\ni33\t00000003-r\n")
    qie("import", "wordnet", save("a.jsonl", tasks + tasks[:1]), "--ili", ili, "-o", "out.xml")
    assert "a.jsonl, line 5: unusable" in qie.messages
    assert "a.jsonl, line 7: duplicate" in qie.messages

    [lexicon] = wn.lmf.load("out.xml", progress_handler=None)["lexicons"]
    checks = wn.validate.validate(lexicon, select=("E", "W"), progress_handler=None)
    assert len(checks) > 10
    assert {code: check for code, check in checks.items() if check["items"]} == {}

    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add("out.xml", progress_handler=None)
    ours = wn.Wordnet("qie:1.0", expand="")
    lemmas = {word.lemma() for word in ours.words()}
    assert lemmas == {"竞选总部", "公司总部", "换句话说", markup, "总部", "竞选"}
    [sense] = ours.senses("竞选总部")
    assert sense.metadata()["type"] == "quasi-compound"
    assert sense.synset().hypernyms() == ours.synsets(ili="i11") == ours.synsets("总部")
    assert sense.synset().get_related("also") == ours.synsets("竞选")
    assert ours.synsets("换句话说") == ours.synsets(ili="i33") != []


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (
            {"text": "坏\x01字", "qie_synsets": [], "accept": ["concept"]},
            "line 1: .*control character",
        ),
        (
            {"text": "换句话说", "qie_synsets": [], "accept": ["other"]},
            "line 1: 'other' is not one",
        ),
        ({"text": "换句话说", "accept": ["IDIOM"]}, "line 1: this is not a task from"),
        ({"text": "换句话说", "qie_synsets": [], "accept": []}, "No task was accepted"),
    ],
)
def test_bad_tasks_get_one_line(qie, save, task, message):
    with pytest.raises(SystemExit, match=message):
        qie("import", "wordnet", save("a.jsonl", [task | {"answer": "accept"}]))


def test_a_file_that_is_no_wordnet_is_refused(qie, save):
    with pytest.raises(SystemExit, match=r"wn\.tab, line 2: expected a synset"):
        qie("export", "wordnet", save("wn.tab", "# words\n总部\n"))
