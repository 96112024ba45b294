"""The Unicode rules hold in every mode."""

import json
from itertools import accumulate
from pathlib import Path

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from spacy_qie.tokenizer.model import MODES
from spacy_qie.tokenizer.tokenizer import Tokenizer

LINES = (Path(__file__).parent / "cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
AWKWARD = "好人a1.@-: \n\r\t\u200d\ufe0f\u0301\u20e3\U000e0100\u0600\u0903🇨🇳👩🏾각ᄀ"


@pytest.fixture(scope="module", params=MODES)
def tokenizer(nlp, request):
    return Tokenizer(request.param, nlp.tokenizer.model)


def edges(words):
    return set(accumulate(map(len, words), initial=0))


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_reported_cases(nlp, case):
    doc = nlp(case["text"])
    assert set(case["whole"]) <= {token.text for token in doc}
    assert set(case["cuts"]) <= {i for token in doc for i in (token.idx, token.idx + len(token))}


@pytest.mark.parametrize(
    "unit",
    [
        "https://example.org/a_(b)?x=1&y=%E4#top",
        "HTTP://EXAMPLE.ORG:8080/",
        "github.com/owner/name",
        "example.com.cn",
        "first.last+tag@mail.example.co.uk",
        "1,250,000.75",
        "2031/4/18",
        "2031-04-18T08:45:00Z",
        "010-12345678",
        "23:59:59",
        "3/4",
        "12.5%",
        "９８．５％",
        "v2.10.3",
        "COVID-19",
        "Wi-Fi",
        "don't",
        "AT&T",
        "C++",
        "C#",
        "Node.js",
        "snake_case",
        "U.S.",
        "cafe\u0301",
        "naïve",
        "ひらがな",
        "コーヒー",
        "한국어",
        "हिन्दी",
        "1️⃣",
        "🇨🇳",
        "🏳️‍🌈",
        "……",
        "——",
        "...",
    ],
)
def test_a_unit_is_one_token(tokenizer, unit):
    assert unit in tokenizer.cut(f"他写下{unit}，就走了")
    assert tokenizer.cut(unit) == [unit]


@pytest.mark.parametrize(
    "words",
    [
        ["3", "-", "5"],
        ["1990", "-", "1995"],
        ["1", ",", "2", ",", "3"],
        ["1", "，", "234"],
        ["为", "-3.5"],
        ["元", "-", "6"],
        ["(", "https://example.org/a", ")", "."],
        ["https://example.org/a", ",", "好"],
        ["Python", ",", "Java"],
        ["TCP", "/", "IP"],
        ["🇨🇳", "🇯🇵"],
        ["🎉", "🎉"],
        ["iPhone", "ケース"],
        ["a", " ", "  ", "b"],
        [" ", "好", "\r\n\n", "好", " "],
    ],
    ids="".join,
)
def test_neighbours_stay_apart(tokenizer, words):
    assert tokenizer.cut("".join(words)) == words


@given(st.text() | st.text(AWKWARD))
def test_no_text_is_lost_and_no_grapheme_cluster_is_cut(tokenizer, text):
    words = tokenizer.cut(text)
    assert "".join(words) == text
    assert all(words)
    assert edges(words) <= edges(regex.findall(r"\X", text))


@pytest.mark.parametrize(
    "unit", ["春夏秋冬", "a", "1.", "a.", "a-", "1,", "a@", "http://(", "\u0301"]
)
def test_long_repeats_come_back_whole(tokenizer, unit):
    assert "".join(tokenizer.cut(unit * 20_000)) == unit * 20_000


def test_a_long_run_of_flags_is_cut_into_flags(tokenizer):
    assert tokenizer.cut("🇨🇳" * 50_000) == ["🇨🇳"] * 50_000
