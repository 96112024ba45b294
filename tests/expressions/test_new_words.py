import json
from pathlib import Path

import pytest

import spacy_qie
from spacy_qie import InputError
from spacy_qie.cli import main
from spacy_qie.files.tagged import read_tagged

WRITTEN = Path(__file__).parents[2] / "assets" / "labels" / "written" / "dev"
NAME, TERM = "步惊弦", "噬魂幡"


@pytest.fixture(scope="module")
def story():
    """Held-out fiction in which one person does much, with one thing."""
    lines = []
    for number, sentence in enumerate(read_tagged(WRITTEN / "fiction-fantasy.txt")):
        words = list(sentence.words)
        for first, _, label in sentence.names[:1]:
            words[first] = NAME if label == "PERSON" and number % 2 else words[first]
        if "NOUN" in sentence.classes and number % 7 == 0:
            words[sentence.classes.index("NOUN")] = TERM
        lines.append("".join(words))
    return lines


def qie(*arguments):
    with pytest.raises(SystemExit, match="0"):
        main(list(map(str, arguments)))


def whole(zh, lines, word):
    return sum(words.count(word) for words in zh.cut_batch(lines)) / "".join(lines).count(word)


def test_it_learns_names_and_terms_with_their_tags(story):
    zh = spacy_qie.load()
    before = whole(zh, story, TERM)
    found = {each.word: each for each in zh.learn_words(iter(story))}
    assert set(list(found)[:2]) == {NAME, TERM}
    assert found[NAME].tag == "PERSON" and found[TERM].tag in ("NOUN", "PROPN")
    assert found[NAME].frequency == "".join(story).count(NAME) and found[NAME].cpr > 0.9
    assert whole(zh, story, NAME) > 0.95 and whole(zh, story, TERM) > max(before, 0.9)
    assert zh.analyze("步驚弦").entities[0].label == "PERSON"
    assert not zh.learn_words(story)


def test_spacy_learns_the_same_and_the_users_words_stay(fresh_nlp, story):
    expected = spacy_qie.load().learn_words(story)
    fresh_nlp.tokenizer.add_words([TERM], tag="WEAPON")
    fresh_nlp.tokenizer.add_words([expected.pop().word], count=0)
    assert fresh_nlp.tokenizer.learn_words(story) == [
        each for each in expected if each.word != TERM
    ]
    assert (fresh_nlp.tokenizer.words[TERM], fresh_nlp.tokenizer.tags[TERM]) == (False, "WEAPON")


@pytest.mark.parametrize(
    "texts", [[], [""], ["a b c"] * 5, ["好"], ["我们走吧。"] * 50, ["\0\0\0"]]
)
def test_too_little_text_teaches_nothing(texts):
    assert spacy_qie.load().learn_words(texts) == []


def test_what_is_no_list_of_texts_is_refused():
    with pytest.raises(InputError, match="list of texts"):
        spacy_qie.load().learn_words("一段文字")
    with pytest.raises(InputError, match="index 1"):
        spacy_qie.load().learn_words(["文字", None])


def test_the_commands_learn_and_list_the_same(story, tmp_path, capsys):
    (file := tmp_path / "story.txt").write_text("\n".join(story), "gb18030")
    zh = spacy_qie.load()
    words = [each.word for each in zh.learn_words(story)]
    qie("tokenize", file, "--learn")
    printed = capsys.readouterr()
    assert printed.out.splitlines() == list(map(" ".join, zh.cut_batch(story)))
    assert NAME in printed.err
    qie("annotate", file, "--learn", "--format", "jsonl")
    rows = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [row["pos"] for row in rows] == [each.classes for each in zh.analyze_batch(story)]
    assert [[tuple(e.values()) for e in row["ents"]] for row in rows] == [
        each.entities for each in zh.analyze_batch(story)
    ]
    spacy_qie.build_index(file, tmp_path / "index")
    qie("extract", str(tmp_path / "index"), "--kind", "words", "-o", str(tmp_path / "new.csv"))
    (other := spacy_qie.load()).tokenizer.add_words_from(tmp_path / "new.csv")
    assert list(other.tokenizer.words)[:2] == words[:2]
    assert other.tokenizer.tags[NAME] == "PERSON"
    qie("extract", tmp_path / "index", "--kind", "words", "--length", 3, "-o", tmp_path / "new.txt")
    assert (tmp_path / "new.txt").read_text("utf-8").split()[:2] == words[:2]
