"""`qie_tagger` and `qie_ner`, in the one analysis and after other components."""

import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span

import spacy_qie
from spacy_qie import InputError
from spacy_qie.text.scripts import to_traditional

TEXT = "林若曦在杭州的浙江大学读书。"
NAMES = [("林若曦", "PERSON"), ("杭州", "LOC"), ("浙江大学", "ORG")]
PIECES = [
    "林若曦",
    "北京",
    "大学",
    "有限公司",
    "说",
    "Steve",
    "Jobs",
    "化险为一",
    "3.5%",
    *"的 。“”\n𠀋\0",
]
any_text = st.lists(st.text(max_size=2) | st.sampled_from(PIECES), max_size=12).map("".join)


def names(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


def annotations(doc):
    return [(token.text, token.pos_, token.ent_iob_, token.ent_type_) for token in doc]


def one_by_one(nlp, text):
    doc = nlp.make_doc(text)
    for _, component in nlp.pipeline:
        doc = component(doc)
    return doc


def test_classes_and_names(nlp):
    doc = nlp(TEXT)
    assert names(doc) == NAMES
    assert [token.pos_ for token in doc][:4] == ["PROPN", "ADP", "PROPN", "PART"]
    assert [token.pos_ for token in nlp("她已经吃了三个苹果\n")] == [
        *("PRON", "ADV", "VERB", "AUX", "NUM", "NOUN", "NOUN", "SPACE")
    ]
    assert doc.has_annotation("POS", require_complete=True)
    assert doc.has_annotation("ENT_IOB", require_complete=True)


def test_both_scripts_get_the_same(nlp, sample):
    for line in spacy_qie.read_lines(sample / "corpus" / "news-hans.txt"):
        one, other = nlp(line), nlp(to_traditional(line))
        assert [row[1:] for row in annotations(one)] == [row[1:] for row in annotations(other)]


@given(any_text)
def test_the_components_alone_give_what_the_analysis_gives(nlp, text):
    fused, apart = nlp(text), one_by_one(nlp, text)
    assert annotations(fused) == annotations(apart)
    assert [(s.start, s.end) for s in fused.spans["qie"]] == [
        (s.start, s.end) for s in apart.spans["qie"]
    ]
    assert not any(
        entity.text != entity.text.strip() or "\n" in entity.text for entity in fused.ents
    )


def test_cut_and_the_pipeline_give_the_same_words(nlp, sample):
    for record in spacy_qie.read_records(sample / "corpus"):
        words = [word for word in nlp.tokenizer.cut(record.text) if word != " "]
        assert [token.text for token in nlp(record.text) if token.text != " "] == words


@pytest.mark.parametrize("left_out", ["qie_tagger", "qie_ner"])
def test_each_can_be_excluded(nlp, left_out):
    doc = spacy.load("zh_qie", exclude=[left_out])(TEXT)
    analysis = spacy_qie.load(exclude=[left_out]).analyze(TEXT)
    classes = ["" if left_out == "qie_tagger" else token.pos_ for token in nlp(TEXT)]
    assert [token.pos_ for token in doc] == [word.pos for word in analysis.words] == classes
    assert (
        names(doc)
        == [(e.text, e.label) for e in analysis.entities]
        == NAMES * (left_out != "qie_ner")
    )


def test_earlier_entities_and_classes_are_kept(fresh_nlp):
    ruler = fresh_nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "CITY", "pattern": "杭州"}, {"label": "KIND", "pattern": "大学"}])
    fresh_nlp.add_pipe("attribute_ruler", first=True).add([[{"ORTH": "在"}]], {"POS": "X"})
    doc = fresh_nlp("林若曦在杭州的一所大学读书。")
    assert names(doc) == [("林若曦", "PERSON"), ("杭州", "CITY"), ("大学", "KIND")]
    assert [token.pos_ for token in doc[:2]] == ["PROPN", "X"]


def test_a_blocked_token_is_no_name(nlp):
    doc = nlp.make_doc(TEXT)
    doc.set_ents([], blocked=[Span(doc, 0, 1)], default="unmodified")
    assert names(nlp.get_pipe("qie_ner")(doc)) == NAMES[1:]


def test_they_follow_another_tokenizer():
    other = spacy.blank("zh")
    for name in ("qie_tagger", "qie_ner"):
        other.add_pipe(name)
    doc = other(Doc(other.vocab, ["陳怡君", "住", "在", "臺南", "。"], [False] * 5))
    assert names(doc) == [("陳怡君", "PERSON"), ("臺南", "LOC")]
    assert doc[1].pos_ == "VERB"


@pytest.mark.parametrize("run", [lambda nlp, text: nlp(text), one_by_one])
def test_a_users_word_carries_its_tag(fresh_nlp, tmp_path, run):
    (tmp_path / "words.txt").write_text("小满 5 nr\n云杉 nt\n杭州 n\n躺赢 v\n青禾 brand\n", "utf-8")
    fresh_nlp.tokenizer.add_words_from(tmp_path / "words.txt")
    fresh_nlp.tokenizer.add_words(["Nova 7"], tag="PRODUCT")
    fresh_nlp.to_disk(tmp_path / "mine")
    for nlp in (fresh_nlp, spacy.load(tmp_path / "mine"), pickle.loads(pickle.dumps(fresh_nlp))):
        doc = run(nlp, "小滿用nova 7在杭州躺贏，雲杉很满意。")
        assert names(doc) == [("小滿", "PERSON"), ("nova 7", "PRODUCT"), ("雲杉", "ORG")]
        classes = {token.text: token.pos_ for token in doc}
        assert [classes[word] for word in ("小滿", "杭州", "躺贏")] == ["PROPN", "NOUN", "VERB"]
    fresh_nlp.tokenizer.remove_words(["杭州"])
    assert ("杭州", "LOC") in names(run(fresh_nlp, TEXT))


def test_a_users_name_can_be_part_of_a_longer_one(fresh_nlp):
    fresh_nlp.tokenizer.add_words(["云杉"], tag="ORG")
    assert names(fresh_nlp("他在杭州云杉科技有限公司工作")) == [("杭州云杉科技有限公司", "ORG")]


def test_a_wrong_tag_is_refused_and_nothing_is_added(fresh_nlp):
    with pytest.raises(InputError, match="`tag=`"):
        fresh_nlp.tokenizer.add_words(["云杉"], tag="noun")
    rows = [
        (f"词{number}", 5, "L" + "A" * (number // 2 + 1) + "B" * (number % 2))
        for number in range(70)
    ]
    with pytest.raises(InputError, match="at most 62"):
        fresh_nlp.tokenizer.add_rows(rows)
    assert not fresh_nlp.tokenizer.words


def test_labels_outlast_a_memory_zone(fresh_nlp):
    fresh_nlp.tokenizer.add_words(["云杉"], tag="TREE_KIND")
    for _ in range(2):
        with fresh_nlp.memory_zone():
            assert names(fresh_nlp("云杉很高")) == [("云杉", "TREE_KIND")]


def test_the_pieces_of_a_word_that_the_users_expression_splits_keep_its_tags():
    fresh_nlp = spacy.load("zh_qie", config={"components.qie_detector.threshold": 0.0})
    fresh_nlp.get_pipe("qie_detector").add({"和国成立": "IDIOM"})
    text = "庆祝刚果共和国成立了。"
    assert "共和国" in fresh_nlp.tokenizer.cut(text)
    doc = fresh_nlp(text)
    assert "和国成立" in [span.text for span in doc.spans["qie"]]
    assert annotations(fresh_nlp(text)) == annotations(one_by_one(fresh_nlp, text))


def test_an_address_is_no_name_and_width_changes_nothing(fresh_nlp):
    fresh_nlp.tokenizer.add_words(["TCP/IP"])
    text = "请看 https://example.org/a 或 desk@example.org 的TCP/IP和ａｐｐ"
    doc = fresh_nlp(text)
    assert [token.pos_ == "X" for token in doc if len(token) > 5] == [True, True, False]
    assert not any("example" in entity.text for entity in doc.ents)
    assert annotations(doc) == annotations(one_by_one(fresh_nlp, text))


def test_signs_have_their_own_classes_and_are_no_names(nlp):
    doc = nlp("👍说a=①，😀★¥……")
    signs = [token.pos_ for token in doc if not token.is_alpha]
    assert signs == ["SYM", "SYM", "NUM", "PUNCT", "SYM", "SYM", "SYM", "PUNCT"]
    assert not doc.ents


def test_a_title_is_mostly_no_part_of_a_name(nlp):
    titles = ["先生", "女士", "老师", "经理", "教授", "医生"]
    texts = [f"{surname}{title}来了。" for surname in "王李张刘陈" for title in titles]
    assert sum(names(doc) == [(doc.text[0], "PERSON")] for doc in nlp.pipe(texts)) > 0.8 * len(
        texts
    )
