"""A word with a count is evidence, and competes with its neighbours."""

from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_qie import Analyzer, InputError
from spacy_qie.files.tagged import read_tagged
from spacy_qie.tokenizer.tokenizer import Tokenizer


@pytest.fixture
def tokenizer(nlp):
    return Tokenizer(model=nlp.tokenizer.model)


@pytest.fixture(scope="module", params=["counts", "hints"])
def with_jiebas_words(request, nlp, tmp_path_factory):
    rows = [row.split() for row in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    rows = sorted(rows, key=lambda row: -int(row[1]))[:100_000]
    tokenizer = Tokenizer(model=nlp.tokenizer.model)
    if request.param == "hints":
        tokenizer.add_words([row[0] for row in rows], hint=True)
    else:
        path = tmp_path_factory.mktemp("words") / "dict.txt"
        path.write_text("\n".join(map(" ".join, rows)), "utf-8")
        tokenizer.add_words_from(path)
    return tokenizer


def edges(words):
    return set(accumulate(map(len, words), initial=0))


def crossing(tokenizer, gold):
    """How many tokens take part of a word together with some of its neighbour."""
    count = 0
    for words in gold:
        true, start = edges(words), 0
        for end in sorted(edges(tokenizer.cut("".join(words))))[1:]:
            count += any(start < edge < end for edge in true) and not {start, end} <= true
            start = end
    return count


@pytest.mark.parametrize(
    "words", ["研究 生命 的 起源", "录取 的 和 尚未 录取 的", "錄取 的 和 尚未 錄取 的"]
)
def test_a_large_list_leaves_overlaps_to_their_context(with_jiebas_words, words):
    assert with_jiebas_words.cut(words.replace(" ", "")) == words.split()


@pytest.mark.parametrize("word", ["大鼠", "颞骨"])
def test_a_sure_word_does_not_fall_into_its_listed_characters(tokenizer, word):
    tokenizer.add_words(list(word), count=5000)
    assert word in tokenizer.cut(f"我们介绍了{word}的情况")


def test_a_large_list_adds_no_tokens_across_true_boundaries(with_jiebas_words, tokenizer, sample):
    gold = [each.words for path in (sample / "gold").iterdir() for each in read_tagged(path)]
    assert crossing(with_jiebas_words, gold) <= crossing(tokenizer, gold)


@pytest.mark.parametrize("term", ["机器学习平台", "阿司匹林肠溶片", "云杉科技园"])
def test_a_term_with_a_small_count_is_whole_and_beats_its_parts(tokenizer, term):
    assert term not in tokenizer.cut(text := f"我们介绍了{term}的情况")
    tokenizer.add_words(tokenizer.cut(term), count=5000)
    tokenizer.add_words([term], count=3)
    assert term in tokenizer.cut(text)


@pytest.mark.parametrize(
    ("name", "text"), [("萧炎", "望着萧炎道"), ("极阴", "就在极阴万天明等人上方")]
)
def test_a_name_that_is_news_splits_the_models_tokens(tokenizer, name, text):
    assert name not in tokenizer.cut(text)
    tokenizer.add_words([name], count=3)
    assert name in tokenizer.cut(text)


def test_a_count_of_0_says_that_it_is_no_word(tokenizer, tmp_path):
    assert "台中" in tokenizer.cut("他住在台中")
    (tmp_path / "words.txt").write_text("台中 0\n云杉科技 0\n", "utf-8")
    tokenizer.add_words_from(tmp_path / "words.txt")
    assert tokenizer.cut("他住在臺中")[-2:] == ["臺", "中"]
    assert "云杉科技" not in tokenizer.cut("他在云杉科技工作")
    assert not tokenizer.words


@pytest.mark.parametrize("written", ["T恤", "t恤", "Ｔ恤", "ｔ恤"])
@pytest.mark.parametrize("listed", ["T恤", "ｔ恤"])
@pytest.mark.parametrize("count", [None, 5])
def test_a_word_covers_each_case_and_width(tokenizer, listed, written, count):
    tokenizer.add_words([listed], count=count)
    assert written in tokenizer.cut(f"这件{written}很好看")
    tokenizer.remove_words([written])
    assert not tokenizer.words


@pytest.mark.parametrize("count", [-1, 1.5, "3"])
def test_a_bad_count_is_refused(tokenizer, count):
    with pytest.raises(InputError, match="`count=`"):
        tokenizer.add_words(["云杉"], count=count)


pieces = st.text("研究生命和尚a1. \u0301", max_size=8)


@given(
    st.dictionaries(pieces.filter(str.strip), st.none() | st.integers(0, 9), max_size=6),
    st.lists(pieces, max_size=4),
)
def test_any_words_keep_the_text_and_no_text_sees_another(nlp, counts, texts):
    zh = Analyzer(Tokenizer(model=nlp.tokenizer.model))
    for word, count in counts.items():
        zh.add_words([word], count=count)
    alone = list(map(zh.cut, texts))
    assert list(map("".join, alone)) == texts
    assert list(zh.cut_batch(texts)) == alone


def test_words_added_while_other_threads_cut_all_apply(tokenizer):
    words = [f"云杉{first}{second}园" for first in "甲乙丙丁戊" for second in "子丑寅卯辰巳"]

    def add_and_cut(word):
        tokenizer.add_words([word])
        return [tokenizer.cut(f"去{word}看看") for _ in range(20)]

    with ThreadPoolExecutor(4) as pool:
        for word, results in zip(words, pool.map(add_and_cut, words), strict=True):
            assert all(word in result for result in results)
    assert all(tokenizer.cut(word) == [word] for word in words)
