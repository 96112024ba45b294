import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

LINES = (Path(__file__).parent / "words.jsonl").read_text(encoding="utf-8").splitlines()
CASES = ["|".join(case["sents"]) for case in map(json.loads, LINES) if "sents" in case]


@pytest.mark.parametrize(
    "marked",
    [
        *CASES,
        "《你好，李焕英！》上映了。|我们去看了〈谁？〉一文。",
        "他（真的吗？）没来。|（他笑了。|她也笑了。）|后来呢？",
        "他走了（后来又回来了。）|我们都很高兴。",
        "【快讯！】|今天放假。",
        "他说“走吧。”|大家就走了。",
        "“站住！”的喊声很响。",
        "他问：“去吗？|我不去。”|没人回答。",
        '"去吗？"|"不去。"|他摇摇头。',
        "她说：'好。'|我们就走了。",
        '屏幕是5"的。|"真大！"|他说。',
        "他说：＂好。＂|我们走了。",
        "他沉默了……|“走吧。”",
        "我……我不知道。",
        "标题\n|——副标题\n|……好吧",
        "“你——”|他气得说不出话。",
        "“算了...”|他转身走了。",
        "“算了……”，他想。",
        "今天下雨.|我没出门.",
        "我见到了玛丽.居里",
        "我见到了山田.太郎。",
        "请找Dr. Wang和Mr.李。|Apple Inc.发布了新品",
        "It works. |It is fast.",
        "他读了《未完的书。|然后睡了。",
        '他说："走。\n|"好。"|她说。',
    ],
)
def test_sentences(nlp, marked):
    doc = nlp(marked.replace("|", ""))
    assert "|".join(sentence.text_with_ws for sentence in doc.sents) == marked


@given(st.lists(st.text("好a1.。！…\"'“”（）《》 \n的", max_size=12), max_size=4))
def test_no_mark_reaches_into_the_next_text(nlp, texts):
    together, alone = nlp.pipe(texts), map(nlp, texts)
    assert [[s.text for s in d.sents] for d in together] == [
        [s.text for s in d.sents] for d in alone
    ]


@pytest.mark.parametrize("unit", ["（", "好“", "a. ", "好.", "…", '"。', "。\n.", "！"])
def test_many_marks_take_linear_time(nlp, unit):
    """In quadratic time this would run for hours."""
    assert nlp(unit * 300_000).has_annotation("SENT_START")
