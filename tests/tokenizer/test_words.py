"""Kinds of words that the n-grams alone get wrong. A model misses some, so kinds have floors."""

import json
from itertools import accumulate
from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "words.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [case for case in map(json.loads, LINES) if "sents" not in case]


def holds(nlp, case):
    words, text = nlp.tokenizer.cut(case["text"]), case["text"]
    cuts = {text.index(mark.replace("|", "")) + mark.index("|") for mark in case.get("cut", ())}
    return set(case.get("whole", ())) <= set(words) and cuts <= set(accumulate(map(len, words)))


@pytest.mark.parametrize("case", [case for case in CASES if case.get("always")], ids=str)
def test_what_can_always_be_right(nlp, case):
    assert holds(nlp, case)


def test_most_of_what_takes_judgement(nlp):
    results = [holds(nlp, case) for case in CASES if not case.get("always")]
    assert sum(results) >= 0.6 * len(results)


@pytest.mark.parametrize(
    "marked",
    [
        "A股 市场 下跌",
        "他 去 做 B超",
        "補充 維生素K",
        "data 股 很多",
        "5G 股 很多",
        "点 C 位于 中心",
        "2.1 . JavaScript 和 1.x 和 2.jpg 和 163.com",
    ],
)
def test_letters_beside_han_characters(nlp, marked):
    assert nlp.tokenizer.cut(marked.replace(" ", "")) == marked.split()


def test_what_follows_a_forced_word_is_read_afresh(fresh_nlp):
    fresh_nlp.tokenizer.add_words(["阿小美"])
    assert fresh_nlp.tokenizer.cut("阿小美国际象棋")[:2] in (
        ["阿小美", "国际"],
        ["阿小美", "国际象棋"],
    )


def test_a_counted_word_can_overrule_a_name(fresh_nlp):
    assert "欧阳青" in fresh_nlp.tokenizer.cut("欧阳青说话了")
    fresh_nlp.tokenizer.add_words(["欧阳青说"], count=50)
    assert "欧阳青说" in fresh_nlp.tokenizer.cut("欧阳青说了")
