"""The detector of the committed pipeline, as users call it."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_qie.errors import InputError, StorageError
from spacy_qie.lexicon import glosses
from spacy_qie.pipeline import docs


def spans(doc, *names):
    return [(span.text, *(span._.get(name) for name in names)) for span in doc.spans["qie"]]


def labelled(doc):
    return [(span.text, span.label_) for span in doc.spans["qie"]]


def cut(nlp, text):
    return Doc(nlp.vocab, text.split(), [False] * len(text.split()))


@pytest.fixture(scope="module")
def detector(nlp):
    return nlp.get_pipe("qie_detector")


@pytest.mark.parametrize(
    "marked",
    [
        "他总能[化险为夷 IDIOM]。[好久不见 PREFAB]！",
        "他總能[化險為夷 IDIOM]。[好久不見 PREFAB]！",
        "[換句話說 PREFAB]，他去了[巴基斯坦 PROPER]。",
        "[一丝不苟 IDIOM]",
        "他🙂[一丝不苟 IDIOM]🙂",
        "字显示在屏幕上。",
        "三分之一的孤寡老人千万不要外出，可不可以？",
        "这是一个跨党派的小组。",
        "公司今天发布公告，经济发展情况良好，工作人员表示满意。",
        "别再[挂羊头卖狗肉 IDIOM]了。",
        "正所谓[塞翁失马，焉知非福 IDIOM]。",
        "正所谓[冰冻三尺，非一日之寒 IDIOM]。",
        "我们要[一心一意 IDIOM][一心一意 IDIOM]地做事。",
        "他们[兢兢业业 IDIOM][任劳任怨 IDIOM]。",
        "",
        " \n",
    ],
)
def test_finds_what_is_marked_and_nothing_else(nlp, marked):
    pattern = re.compile(r"\[(\S+) (\w+)\]")
    assert labelled(nlp(pattern.sub(r"\1", marked))) == pattern.findall(marked)


@pytest.mark.parametrize(
    ("accident", "text"),
    [
        ("力不从心", "他的能力不从心理学来。"),
        ("下不为例", "以下不为例外情况。"),
        ("天下第一", "明天下第一场雨。"),
    ],
)
def test_a_listed_idiom_across_word_boundaries_is_an_accident(nlp, detector, accident, text):
    assert detector.lookup(accident)
    assert accident not in dict(labelled(nlp(text)))


@pytest.mark.parametrize(
    ("written", "canonical", "match"),
    [
        ("游刃有余", "游刃有余", "exact"),
        ("油刃有余", "游刃有余", "misspelt"),  # sounds alike
        ("油刃有餘", "遊刃有餘", "misspelt"),
        ("迫不急待", "迫不及待", "misspelt"),
        ("再接再励", "再接再厉", "misspelt"),  # a headword of the loose lists
        ("按步就班", "按部就班", "misspelt"),  # a headword of the Xinhua list
        ("如火如茶", "如火如荼", "misspelt"),  # looks alike
        ("草管人命", "草菅人命", "misspelt"),  # a rare character
        ("大名顶顶", "大名鼎鼎", "misspelt"),  # two slips
        ("意向不到", "意想不到", "misspelt"),  # the slip makes a word
        ("凭空拟造", "凭空捏造", "misspelt"),  # a near sound
        ("针贬时弊", "针砭时弊", "misspelt"),  # an idiom that only a verdict lists
        ("踔厉奋发", "踔厉奋发", "exact"),  # far commoner than the dictionaries' 踔厉风发
        ("爱财如命", "爱财如命", "exact"),
        ("坐无虚席", "座无虚席", "misspelt"),  # folding merges 坐 and 座
        ("无精打彩", "无精打采", "variant"),  # the more frequent of the two
        ("狂风骤雨", "狂风骤雨", "exact"),
        ("狂风暴雨", "狂风暴雨", "exact"),
        ("不孚众望", "不孚众望", "exact"),  # sounds like 不负众望, and means the opposite
        ("不以为意", "不以为意", "exact"),
        ("无所不至", "无所不至", "exact"),
    ],
)
def test_spellings(nlp, written, canonical, match):
    doc = nlp(f"他，{written}。")
    assert spans(doc, "canonical", "match") == [(written, canonical, match)]
    assert doc.spans["qie"][0].label_ == "IDIOM"


@pytest.mark.parametrize("written", ["靠天吃水", "不干不湿", "人去店空"])
def test_a_writers_own_variation_is_no_misspelling(nlp, written):
    assert (written, "misspelt") not in spans(nlp(f"他，{written}。"), "match")


def test_a_misspelt_prefab_keeps_its_label(nlp):
    doc = nlp("真相终于付出水面。")
    assert spans(doc, "canonical", "match") == [("付出水面", "浮出水面", "misspelt")]
    assert doc.spans["qie"][0].label_ == "PREFAB"


def test_the_text_decides_the_script_where_the_span_does_not(nlp):
    assert spans(nlp("他们对这件事再接再力。"), "canonical") == [("再接再力", "再接再厉")]
    assert spans(nlp("他們對這件事再接再力。"), "canonical") == [("再接再力", "再接再厲")]


def test_both_scripts_give_the_same(nlp):
    def shape(text):
        doc = nlp(text)
        return [(s.start_char, s.label_, s._.match, s._.confidence) for s in doc.spans["qie"]]

    found = shape("他看着我，迫不急待地说：换句话说，要脚踏实地。")
    assert len(found) == 3
    assert found == shape("他看著我，迫不急待地說：換句話說，要腳踏實地。")


def test_unseen_spans_follow_the_thinc_model(nlp, detector, sample):
    text = (sample / "text.txt").read_text("utf-8") + "他英俊潇洒，笑意盈盈，倾尽所有也能省则省。"
    eager = spacy.load("zh_qie", config={"components": {"qie_detector": {"threshold": 0.01}}})
    doc = eager(text)
    chances = {each.start_char: each.probabilities for each in detector.candidates(doc)}
    unseen = [span for span in doc.spans["qie"] if span._.match == "unseen"]
    assert len(unseen) >= 3
    for span in unseen:
        own = chances[span.start_char]
        expected = own["PROPER"] if span.label_ == "PROPER" else own["IDIOM"] + own["PREFAB"]
        assert span._.confidence == pytest.approx(expected, abs=1e-4)
        assert span._.canonical == span.text
        assert detector.lookup(span.text) is None


def test_settings():
    def load(**settings):
        return spacy.load("zh_qie", config={"components": {"qie_detector": settings}})

    doc = load(labels=["IDIOM"], misspellings=False, unseen=False, spans_key="mine")(
        "好久不见，他化险为夷，油刃有余。"
    )
    assert [span.text for span in doc.spans["mine"]] == ["化险为夷"]
    with pytest.raises(InputError, match="between 0 and 1"):
        load(threshold=50)
    with pytest.raises(InputError, match="no label 'idiom'"):
        load(labels=["idiom"])


@given(
    st.lists(
        st.sampled_from([*"一心意不三四的🙂a \n\u0301𠀋", "画蛇添足", "好久不见"]), max_size=30
    )
)
def test_spans_are_disjoint_and_the_text_stays(nlp, pieces):
    text = "".join(pieces)
    doc = nlp(text)
    edges = [edge for span in doc.spans["qie"] for edge in (span.start_char, span.end_char)]
    assert doc.text == text
    assert edges == sorted(edges)
    assert all(0.5 <= span._.confidence <= 1 for span in doc.spans["qie"])


class TestOtherTokenizers:
    def test_matching_is_on_characters_and_never_merges(self, nlp, detector):
        doc = detector(cut(nlp, "这 是 画蛇 添足"))
        assert labelled(doc) == [("画蛇添足", "IDIOM")]
        assert len(doc) == 4

    @pytest.mark.parametrize("work", [0, 10**6])
    def test_a_plain_doc_is_split_at_the_edges(self, nlp, detector, monkeypatch, work):
        monkeypatch.setattr(docs, "_IN_PLACE_WORK", work)
        doc = Doc(nlp.vocab, ["这", "是画蛇", "添足啊", "OK"], [False, False, True, False])
        doc.user_data["id"] = 7
        doc = detector(doc)
        assert [token.text_with_ws for token in doc] == ["这", "是", "画蛇", "添足", "啊 ", "OK"]
        assert labelled(doc) == [("画蛇添足", "IDIOM")]
        assert doc.user_data["id"] == 7

    @pytest.mark.parametrize("annotation", ["tag", "entity", "span"])
    def test_an_annotated_doc_is_left_intact(self, nlp, detector, annotation):
        doc = cut(nlp, "张三 是画蛇 添足 ， 守株 待兔")
        if annotation == "tag":
            doc[0].tag_ = "NR"
        elif annotation == "entity":
            doc.ents = [Span(doc, 0, 1, "PERSON")]
        else:
            doc.spans["mine"] = [doc[2:3]]
        before = doc.to_json()
        after = detector(doc).to_json()
        assert [(span["start"], span["end"]) for span in after["spans"].pop("qie")] == [(8, 12)]
        assert {"spans": {}, **before} == after

    def test_a_users_word_stays_one_token(self, fresh_nlp):
        fresh_nlp.tokenizer.add_words(["画蛇添足奖"])
        doc = fresh_nlp("他得了画蛇添足奖。")
        assert "画蛇添足奖" in [token.text for token in doc]
        assert labelled(doc) == []

    def test_a_blank_pipeline_takes_the_installed_data(self):
        blank = spacy.blank("zh")
        blank.add_pipe("qie_detector")
        assert labelled(blank("这是画蛇添足。")) == [("画蛇添足", "IDIOM")]

    def test_after_zh_core_web_sm(self):
        other = pytest.importorskip("zh_core_web_sm").load()
        text = "王明在北京化险为夷，随后去了巴基斯坦。"
        before = other(text).to_json()
        other.add_pipe("qie_detector")
        doc = other(text)
        assert labelled(doc) == [("化险为夷", "IDIOM"), ("巴基斯坦", "PROPER")]
        assert before["ents"] and doc.to_json() == {**before, "spans": doc.to_json()["spans"]}

    @pytest.mark.parametrize(
        ("text", "idiom"), [("他一鼓作氣擊敗對手", "一鼓作氣"), ("散户望而却步。", "望而却步")]
    )
    @pytest.mark.parametrize("base", ["jieba", "zh_core_web_sm"])
    def test_right_after_another_tokenizer(self, base, text, idiom):
        pytest.importorskip(base)
        with_jieba = {"nlp": {"tokenizer": {"segmenter": "jieba"}}}
        other = spacy.blank("zh", config=with_jieba) if base == "jieba" else spacy.load(base)
        other.add_pipe("qie_detector", first=True)
        for doc in (other(text), *other.pipe([text])):
            assert (doc.text, labelled(doc)) == (text, [(idiom, "IDIOM")])


class TestLaterComponents:
    TEXT = "云杉科技公司总能化险为夷，大家都很佩服。"

    def test_spans_survive_merged_entities(self, fresh_nlp):
        expected = spans(fresh_nlp(self.TEXT), "canonical", "cpr")
        pattern = {"label": "ORG", "pattern": "云杉科技公司"}
        fresh_nlp.add_pipe("entity_ruler").add_patterns([pattern])
        fresh_nlp.add_pipe("merge_entities")
        doc = fresh_nlp(self.TEXT)
        stored = DocBin(docs=[fresh_nlp(self.TEXT)], store_user_data=True).to_bytes()
        copies = *DocBin().from_bytes(stored).get_docs(doc.vocab), fresh_nlp(self.TEXT).copy()
        sent = fresh_nlp.pipe([self.TEXT], n_process=2)
        for each in (doc, *copies, *sent, pickle.loads(pickle.dumps(fresh_nlp(self.TEXT)))):
            assert each[0].text == "云杉科技公司"
            assert spans(each, "canonical", "cpr") == expected != []
        assert [span["start"] for span in fresh_nlp(self.TEXT).to_json()["spans"]["qie"]] == [8]

    @pytest.mark.parametrize("word", ["公司", "化险为夷", "佩服"])
    def test_spans_survive_a_split_before_inside_or_after_them(self, nlp, word):
        doc = nlp(self.TEXT)
        [token] = [token for token in doc if token.text == word]
        with doc.retokenize() as retokenizer:
            retokenizer.split(token, list(word), [(token, 0)] * len(word))
        assert labelled(doc) == [("化险为夷", "IDIOM")]

    def test_spans_of_a_stored_doc_survive_a_pipeline_that_merges(self, nlp, fresh_nlp):
        pattern = {"label": "ORG", "pattern": "云杉科技公司"}
        fresh_nlp.add_pipe("entity_ruler").add_patterns([pattern])
        fresh_nlp.add_pipe("merge_entities")
        one, other = DocBin(docs=nlp.pipe([self.TEXT] * 2)).get_docs(fresh_nlp.vocab)
        with fresh_nlp.select_pipes(disable=nlp.pipe_names):
            for doc in (fresh_nlp(one), *fresh_nlp.pipe([other])):
                assert (doc[0].text, labelled(doc)) == ("云杉科技公司", [("化险为夷", "IDIOM")])

    def test_a_merge_and_a_split_that_keep_the_length_are_noticed(self, nlp):
        doc = nlp(self.TEXT)
        length, before = len(doc), labelled(doc)
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[:2])
            retokenizer.split(doc[-2], ["佩", "服"], [(doc[-2], 0)] * 2)
        assert (len(doc), labelled(doc)) == (length, before)

    def test_spans_can_be_counted_after_their_doc_is_gone(self, nlp):
        groups = nlp(self.TEXT).spans
        assert len(groups["qie"]) == 1

    def test_a_span_that_a_merge_swallows_is_dropped(self, nlp):
        doc = nlp("他画蛇添足，总能化险为夷。")
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[:2])
        assert labelled(doc) == [("化险为夷", "IDIOM")]


class TestChanges:
    TEXT = "他躺平摆烂，內卷，画蛇添足，化险为夷，山高坡陡，按步就班，卡拉OK。"

    def change(self, nlp):
        detector = nlp.get_pipe("qie_detector")
        detector.add(
            {"躺平摆烂": "IDIOM", "内卷": "prefab", "卡拉OK": "PROPER", "化險為夷": "PREFAB"}
        )
        detector.remove(["畫蛇添足", "山高坡陡", "按部就班"])
        return [
            ("躺平摆烂", "IDIOM"),
            ("內卷", "PREFAB"),
            ("化险为夷", "PREFAB"),
            ("卡拉OK", "PROPER"),
        ]

    def test_changes_hold_in_both_scripts_and_are_saved(self, fresh_nlp, tmp_path):
        expected = self.change(fresh_nlp)
        fresh_nlp.to_disk(tmp_path)
        for copy in (fresh_nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(fresh_nlp))):
            assert labelled(copy(self.TEXT)) == expected
            assert spans(copy("他躺平擺濫。"), "canonical") == [("躺平擺濫", "躺平擺爛")]
            assert labelled(copy("这是画蛇天足。")) != [("画蛇天足", "IDIOM")]

    def test_loading_undoes_earlier_changes(self, nlp, detector, fresh_nlp):
        self.change(fresh_nlp)
        fresh_nlp.get_pipe("qie_detector").from_bytes(detector.to_bytes())
        assert labelled(fresh_nlp(self.TEXT)) == labelled(nlp(self.TEXT))

    def test_no_threads_change_is_lost(self, fresh_nlp):
        detector = fresh_nlp.get_pipe("qie_detector")
        new = [f"猫咪开{n}" for n in "甲乙丙丁戊己庚辛"]

        def add_and_find(text):
            detector.add({text: "IDIOM"})
            return labelled(fresh_nlp(text))

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(add_and_find, new)) == [[(text, "IDIOM")] for text in new]
        assert all(map(detector.lookup, new))

    def test_the_last_change_counts(self, fresh_nlp):
        detector = fresh_nlp.get_pipe("qie_detector")
        detector.remove(["画蛇添足"])
        assert detector.lookup("画蛇添足") is None
        detector.add({"畫蛇添足": "IDIOM", "按步就班": "IDIOM"})
        doc = fresh_nlp("画蛇添足，按步就班")
        assert spans(doc, "match") == [("画蛇添足", "exact"), ("按步就班", "exact")]

    @pytest.mark.parametrize(
        ("name", "content", "encoding"),
        [
            ("a.txt", "躺平摆烂\r\n\r\n画蛇添足 NONE\r\n", "gb18030"),
            ("a.csv", "text,label\n躺平摆烂, idiom\n画蛇添足,NONE\n", "utf-8-sig"),
            ("a.tsv", "躺平摆烂\t\n画蛇添足\tNONE\n", "utf-16"),
            ("a.txt", "躺平摆烂 30 i\n画蛇添足 NONE\n", "utf-8"),
            ("a.jsonl", '{"text": "躺平摆烂"}\n{"text": "画蛇添足", "label": "NONE"}', "utf-8"),
        ],
    )
    def test_files(self, fresh_nlp, tmp_path, name, content, encoding):
        (tmp_path / name).write_bytes(content.encode(encoding))
        fresh_nlp.get_pipe("qie_detector").add_file(tmp_path / name)
        assert labelled(fresh_nlp("躺平摆烂，画蛇添足")) == [("躺平摆烂", "IDIOM")]

    def test_bad_changes_change_nothing(self, fresh_nlp, tmp_path):
        detector = fresh_nlp.get_pipe("qie_detector")
        (tmp_path / "a.tsv").write_text("躺平摆烂\tIDIOM\n内卷\tSLANG\n", "utf-8")
        with pytest.raises(InputError, match=r"a\.tsv.*2.*no label 'SLANG'"):
            detector.add_file(tmp_path / "a.tsv")
        for bad in (
            ["躺平摆烂"],
            {"躺平摆烂": "IDIOM", "": "IDIOM"},
            {"躺平\n摆烂": "IDIOM"},
            {"躺" * 99: "IDIOM"},
        ):
            with pytest.raises(InputError):
                detector.add(bad)
        with pytest.raises(InputError, match="not one string"):
            detector.remove("画蛇添足")
        assert detector.lookup("躺平摆烂") is None


def test_values_survive_a_docbin_threads_and_memory_zones(nlp):
    text, names = "他油刃有余，好久不见。", ("canonical", "match", "confidence")
    expected = spans(nlp(text), *names)
    data = DocBin(docs=[nlp(text)], store_user_data=True).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("zh").vocab)
    assert spans(doc, *names) == expected
    assert [span.label_ for span in doc.spans["qie"]] == ["IDIOM", "PREFAB"]
    with nlp.memory_zone():
        assert spans(nlp(text), *names) == expected
    with ThreadPoolExecutor(4) as pool:
        assert all(spans(doc, *names) == expected for doc in pool.map(nlp, [text] * 200))


@pytest.mark.parametrize("name", ["lexicon.npz", "evidence.npz", "model.npz"])
def test_damaged_data_is_refused(fresh_nlp, tmp_path, name):
    detector = fresh_nlp.get_pipe("qie_detector")
    detector.to_disk(tmp_path)
    data = np.fromfile(tmp_path / name, np.uint8)
    data[len(data) // 2] ^= 1
    data.tofile(tmp_path / name)
    with pytest.raises(StorageError, match="damaged"):
        detector.from_disk(tmp_path)


def test_pinyin_and_gloss_are_those_of_the_canonical_form(nlp):
    doc = nlp("油刃有余，畫蛇添足")
    assert spans(doc, "pinyin") == [("油刃有余", "yóu rèn yǒu yú"), ("畫蛇添足", "huà shé tiān zú")]
    assert "snake" in doc.spans["qie"][1]._.gloss
    assert doc.char_span(4, 5)._.gloss is None


def test_without_the_dictionary_a_warning_says_what_to_install(nlp, monkeypatch):
    monkeypatch.setattr(glosses, "available", lambda: False)
    with pytest.warns(UserWarning, match=r"spacy-qie\[gloss\]"):
        assert spans(nlp("画蛇添足"), "gloss") == [("画蛇添足", None)]
