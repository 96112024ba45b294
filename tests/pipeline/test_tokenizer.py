import gc
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from unicodedata import category

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.matcher import Matcher, PhraseMatcher
from spacy.symbols import IDS
from spacy.tokens import Doc
from spacy.training import Example

from spacy_qie.errors import InputError, QieError
from spacy_qie.pipeline import insides

OURS = {"nlp": {"tokenizer": {"@tokenizers": "spacy_qie.CprTokenizer.v1"}}}


def words(doc):
    return [token.text for token in doc]


@given(st.text() | st.text("我们在北京 \n，aX1é𠀋"))
def test_doc_holds_the_text_and_the_words_of_cut(nlp, text):
    doc = nlp.make_doc(text)
    assert doc.text == text
    pieces = [piece for token in doc for piece in (token.text, token.whitespace_) if piece]
    assert pieces == nlp.tokenizer.cut(text)
    assert [token.orth for token in doc] == [nlp.vocab.strings[word] for word in words(doc)]


def test_spacy_symbols_are_words_like_any_other(nlp):
    text = " ".join(filter(None, IDS))
    assert nlp.make_doc(text).text == text


def test_one_space_follows_its_token_and_other_whitespace_is_a_token(nlp):
    doc = nlp.make_doc(" 我们  出发\t了 ")
    assert [token.text_with_ws for token in doc] == [" ", "我们 ", " ", "出发", "\t", "了 "]


def test_a_lone_surrogate_is_refused_with_its_offset(nlp):
    with pytest.raises(InputError, match="offset 2"):
        nlp("我们\ud800")


@pytest.mark.parametrize("mode", ["trained", "lattice", "greedy"])
def test_both_scripts_are_cut_alike(mode):
    nlp = spacy.load("zh_qie", config={"nlp": {"tokenizer": {"mode": mode}}})
    assert {gap.reason for gap in nlp.tokenizer.explain("经济发展")} == {mode}
    simplified, traditional = "他看着我，说这里的经济发展很快。", "他看著我，說這裡的經濟發展很快。"
    assert [t.idx for t in nlp(simplified)] == [t.idx for t in nlp(traditional)]
    assert "經濟" in words(nlp(traditional))


def test_an_unknown_mode_is_refused():
    with pytest.raises(InputError, match="trained, lattice, greedy"):
        spacy.load("zh_qie", config={"nlp": {"tokenizer": {"mode": "fast"}}})


def test_an_idiom_is_one_token_only_where_it_fits(nlp):
    assert "大有人在" in nlp.tokenizer.cut("这样想的大有人在。")
    assert nlp.tokenizer.cut("人大有人在场") == ["人大", "有人", "在场"]


@pytest.mark.parametrize("word", ["㐬记面馆", "Nova 7", "云杉科技", "C++之父", "的确良", "在"])
def test_a_user_word_is_one_token(fresh_nlp, word):
    fresh_nlp.tokenizer.add_words([word])
    assert word in words(fresh_nlp(f"现{word}园开放了"))


def test_user_words_hold_in_the_other_script_and_never_cut_a_solid_unit(fresh_nlp):
    tokenizer = fresh_nlp.tokenizer
    tokenizer.add_words(["云杉科技", "AI", "7", "👩", "蛇添"])
    assert "雲杉科技" in tokenizer.cut("雲杉科技園開放了")
    assert tokenizer.cut("MAIL，1978，👩‍🔬") == ["MAIL", "，", "1978", "，", "👩‍🔬"]
    assert tokenizer.cut("画蛇添足") == ["画", "蛇添", "足"]
    tokenizer.remove_words(["雲杉科技", "蛇添"])
    assert "云杉科技" not in tokenizer.words
    assert tokenizer.cut("画蛇添足") == ["画蛇添足"]


def test_a_hint_holds_only_where_it_fits(fresh_nlp):
    tokenizer = fresh_nlp.tokenizer
    tokenizer.add_words(["生产", "云杉科技"], hint=True)
    assert tokenizer.cut("学生产生了兴趣")[:2] == ["学生", "产生"]
    assert "云杉科技" in tokenizer.cut("他在云杉科技工作")
    tokenizer.add_words(["生產"])
    assert "生产" in tokenizer.cut("学生产生了兴趣")


@pytest.mark.parametrize("bad", ["云杉", [""], [None], ["好" * 201], ["一\n二"]])
def test_bad_user_words_change_nothing(nlp, bad):
    with pytest.raises(InputError):
        nlp.tokenizer.add_words(bad)
    assert not nlp.tokenizer.words


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_words_come_from_a_file_in_jiebas_format(fresh_nlp, tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("云杉科技 3 nt\r\n\r\n创新办公室 i\r\n机器学习平台\r\n".encode(encoding))
    fresh_nlp.tokenizer.add_words_from(path)
    assert list(fresh_nlp.tokenizer.words) == ["云杉科技", "创新办公室", "机器学习平台"]


def test_user_words_are_saved_and_loading_replaces_them(nlp, fresh_nlp, tmp_path):
    text = "云杉科技园开放了"
    fresh_nlp.tokenizer.add_words(["云杉科技"])
    fresh_nlp.to_disk(tmp_path)
    assert words(spacy.load(tmp_path)(text))[0] == "云杉科技"
    assert words(pickle.loads(pickle.dumps(fresh_nlp))(text))[0] == "云杉科技"
    fresh_nlp.tokenizer.from_bytes(nlp.tokenizer.to_bytes())
    assert words(fresh_nlp(text)) == words(nlp(text))
    assert not fresh_nlp.tokenizer.words


def test_search_mode_adds_the_words_inside_long_words(fresh_nlp):
    fresh_nlp.tokenizer.add_words(["中国科学院"])
    found = fresh_nlp.tokenizer.cut("他在中国科学院", search=True)
    assert {"中国", "科学", "学院", "科学院"} < set(found)
    assert "国科" not in found
    assert found[-1] == "中国科学院"


def test_explain_accounts_for_each_decision(nlp):
    text = "个人计算机，画蛇添足"
    gaps = nlp.tokenizer.explain(text)
    assert [gap.offset for gap in gaps if gap.cut] == [token.idx for token in nlp(text)][1:]
    assert [gap.reason for gap in gaps] == ["trained"] * 4 + ["unicode"] + ["idiom"] * 4
    assert gaps[0].cpr > gaps[1].cpr and gaps[0].frequency > 1000
    rests = [gap.score - sum(clue.weight for clue in gap.evidence) for gap in gaps]
    assert rests == pytest.approx([rests[0]] * len(gaps))  # the bias


@pytest.mark.parametrize(
    ("attribute", "yes", "no"),
    [
        (
            "like_num",
            "三 十五 一百零五 兩千萬 3.5万 １２ 12.5% 第三 三分之一 1,250",
            "万一 一起 十分",
        ),
        ("is_stop", "的 我们 我們 這個 待 對待 具體 顯著 ２．３％", "经济 經濟 呆 俱"),
        ("is_punct", "。 …… 「 ！", "好 3"),
        ("is_left_punct", "「 （ 《 “", "」 。"),
        ("is_quote", "「 』 ”", "（"),
        ("is_bracket", "（ 】", "「 。"),
    ],
)
def test_token_attributes(nlp, attribute, yes, no):
    passing = [word for word in f"{yes} {no}".split() if getattr(nlp.vocab[word], attribute)]
    assert passing == yes.split()


def test_the_quicker_attributes_equal_those_of_spacy(nlp):
    names = "lower_ norm_ shape_ prefix_ suffix_ lang_ is_punct is_currency like_url like_email"
    pieces = [*"好Aaǅℂ1$。.@ ", "www.", ".com", "http://", "好" * 98]
    generator, plain = random.Random(0), spacy.blank("zh").vocab
    for _ in range(2000):
        word = "".join(generator.choices(pieces, k=generator.randint(1, 5)))
        for name in names.split():
            assert getattr(nlp.vocab[word], name) == getattr(plain[word], name), (word, name)


@given(st.text(min_size=1, max_size=6))
def test_each_stand_in_equals_spacys_function_on_any_text(text):
    assert all(quick(text) == plain(text) for plain, quick in insides._QUICKER.items())


def test_every_opening_mark_of_unicode_is_left_punctuation(nlp):
    marks = [mark for mark in map(chr, range(0x110000)) if category(mark) in ("Ps", "Pi")]
    assert len(marks) > 80 and all(nlp.vocab[mark].is_left_punct for mark in marks)


def test_threads_that_meet_the_same_new_words_agree(fresh_nlp):
    texts = [f"第{number}号，{number + 1}元" for number in range(3000) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        assert [doc.text for doc in pool.map(fresh_nlp.tokenizer, texts)] == texts


def test_the_garbage_collector_is_left_alone():
    before = gc.get_threshold()
    for _ in spacy.load("zh_qie").pipe(["化险为夷"] * 3):
        assert (gc.isenabled(), gc.get_threshold()) == (True, before)


def test_tokens_stay_right_inside_and_after_a_memory_zone(fresh_nlp):
    fresh_nlp("他总能化险为夷，第0号")
    strings = len(fresh_nlp.vocab.strings)
    for _ in range(3):
        with fresh_nlp.memory_zone():
            for number in range(300):
                assert fresh_nlp(f"编号是{number}号").text == f"编号是{number}号"
        assert len(fresh_nlp.vocab.strings) == strings
    assert words(fresh_nlp("编号是217"))[-1] == "217"


def test_threads_change_nothing(nlp, sample):
    texts = (sample / "text.txt").read_text(encoding="utf-8").split() * 20
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nlp.tokenizer.cut, texts)) == list(map(nlp.tokenizer.cut, texts))


def test_it_serves_another_pipeline_with_matchers_and_evaluation(tmp_path):
    nlp = spacy.blank("zh", config=OURS)
    doc = nlp("我们正在学习历史。")
    matcher, phrases = Matcher(nlp.vocab), PhraseMatcher(nlp.vocab)
    matcher.add("study", [[{"TEXT": "学习"}, {"IS_PUNCT": False}]])
    phrases.add("study", [nlp("学习历史")])
    assert [m[1:] for m in matcher(doc)] == [m[1:] for m in phrases(doc)] == [(2, 4)]
    gold = Doc(nlp.vocab, ["我们", "正", "在", "学习", "历史", "。"], [False] * 6)
    scores = nlp.evaluate([Example(doc, gold)])
    assert (scores["token_p"], scores["token_r"]) == (4 / 5, 4 / 6)


def test_it_replaces_the_tokenizer_of_a_saved_pipeline(tmp_path):
    spacy.blank("zh").to_disk(tmp_path)
    assert words(spacy.load(tmp_path, config=OURS)("学习历史")) == ["学习", "历史"]


@pytest.mark.parametrize("name", ["model.npz", "words.npz"])
@pytest.mark.parametrize("damage", ["truncate", "flip", "delete"])
def test_a_damaged_tokenizer_is_refused(nlp, tmp_path, name, damage):
    nlp.tokenizer.to_disk(tmp_path)
    data = bytearray((tmp_path / name).read_bytes())
    (tmp_path / name).unlink()
    if damage != "delete":
        data[100] ^= 1
        (tmp_path / name).write_bytes(data if damage == "flip" else data[: len(data) // 2])
    with pytest.raises(QieError, match="install or train"):
        spacy.blank("zh", config=OURS).tokenizer.from_disk(tmp_path)


@pytest.mark.parametrize(
    "sentences",
    [
        ["他总能化险为夷。", "好久不见！"],
        ["他来了。", "“你好吗？”", "我没有回答。"],
        ["「走吧！」，他說。\n\n", "第二段"],
        ["真的吗？！ ", "请看https://example.org/?a=1和3.5版。"],
        ["1. 打开文件\n", "It works. ", "Good"],
        ["好"],
    ],
)
def test_sentences(nlp, sentences):
    assert [sentence.text_with_ws for sentence in nlp("".join(sentences)).sents] == sentences


def test_the_mode_can_change_after_use(fresh_nlp, sample):
    text = (sample / "text.txt").read_text("utf-8")
    greedy = spacy.load("zh_qie", config={"nlp.tokenizer.mode": "greedy"}).tokenizer.cut(text)
    assert [token.text for token in fresh_nlp.make_doc(text)] != greedy
    fresh_nlp.tokenizer.mode = "greedy"
    assert fresh_nlp.tokenizer.cut(text) == greedy


def test_a_text_past_the_limit_is_refused(nlp):
    with pytest.raises(InputError, match="at most 100,000,000"):
        nlp.tokenizer.cut("a" * 100_000_001)
