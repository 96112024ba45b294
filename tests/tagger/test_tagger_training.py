import json
import random
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_qie
from spacy_qie import InputError
from spacy_qie.cli import main
from spacy_qie.evaluation import as_tagged, class_accuracy, name_f1, raw_text, word_scores
from spacy_qie.files.tagged import Name, Tagged, parse_line, read_tagged
from spacy_qie.pipeline.gold import read_all_gold, read_any_gold
from spacy_qie.training.substitutes import Substitutes
from spacy_qie.training.teachers.conventions import conventional

ROOT = Path(__file__).parents[2]
WRITTEN = ROOT / "assets" / "labels" / "written"
DRUGS = ["阿莫西林", "布洛芬", "二甲双胍", "氯雷他定", "奥美拉唑", "阿司匹林"]
FRAMES = ["医生给{}开了{}。", "{}每天服用{}。", "{}对{}过敏。"]


def assemble(config, **paths):
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    loaded = spacy.util.load_config(ROOT / "configs" / config, overrides, interpolate=True)
    nlp = spacy.util.load_model_from_config(loaded, auto_fill=True)
    with nlp.select_pipes(enable=["qie_tagger", "qie_ner"]):
        nlp.initialize()
    return nlp


def scores(folder):
    gold = read_all_gold(WRITTEN / "dev")
    found = list(map(as_tagged, spacy_qie.load(folder).analyze_batch(each.text for each in gold)))
    words = word_scores(*([each.words for each in own] for own in (gold, found))).f1
    return words, class_accuracy(gold, found), name_f1(gold, found, ("PERSON", "LOC", "ORG"))


def drug_examples(nlp):
    for frame in FRAMES:
        for person, drug in zip(["王建国", "李秀英", "陈志明"] * 2, DRUGS, strict=True):
            text = frame.format(person, drug)
            spans = [(person, "PERSON"), (drug, "DRUG")]
            entities = [
                (text.index(word), text.index(word) + len(word), label) for word, label in spans
            ]
            yield Example.from_dict(nlp.make_doc(text), {"entities": entities})


def test_the_shipped_pipeline_keeps_its_accuracy_on_our_held_out_sentences():
    words, classes, names = scores("zh_qie")
    assert words > 0.9 and classes > 0.92 and names > 0.72


def test_training_from_nothing_learns_and_repeats(tmp_path):
    paths = {"tokenizer": "zh_qie", "gold": WRITTEN / "train"}
    (nlp := assemble("tagger.cfg", **paths)).to_disk(tmp_path)
    _, classes, names = scores(tmp_path)
    assert classes > 0.85 and names > 0.5
    again = assemble("tagger.cfg", **paths)
    assert again.get_pipe("qie_ner").to_bytes() == nlp.get_pipe("qie_ner").to_bytes()


def test_updates_teach_a_new_label_and_keep_the_old_ones(fresh_nlp, tmp_path):
    fresh_nlp.tokenizer.add_words(DRUGS)
    examples, losses = list(drug_examples(fresh_nlp)), []
    for _ in range(10):
        with fresh_nlp.select_pipes(enable=["qie_tagger", "qie_ner"]):
            losses.append(fresh_nlp.update(examples)["qie_ner"])
    fresh_nlp.to_disk(tmp_path)
    found = spacy_qie.load(tmp_path).analyze("赵小兰在北京买了布洛芬。").entities
    assert [entity.label for entity in found] == ["PERSON", "LOC", "DRUG"]
    assert losses[-1] < losses[0] / 4
    assert fresh_nlp.evaluate(examples)["ents_f"] == 1
    assert scores(tmp_path)[2] > scores("zh_qie")[2] - 0.03


def test_gold_of_names_alone_leaves_the_classes(nlp, tmp_path, capsys):
    DocBin(docs=[example.reference for example in drug_examples(nlp)] * 3).to_disk(
        gold := tmp_path / "a.spacy"
    )
    (adapted := assemble("tagger_update.cfg", gold=gold)).to_disk(tmp_path / "mine")
    assert adapted.get_pipe("qie_tagger").to_bytes() == nlp.get_pipe("qie_tagger").to_bytes()
    for model in ("zh_qie", tmp_path / "mine"):
        with pytest.raises(SystemExit, match="0"):
            main(["evaluate", str(gold), "--model", str(model)])
    before, after = (json.loads(line)["ents_f"] for line in capsys.readouterr().out.splitlines())
    assert before < 0.7 < 0.9 < after


def test_gold_without_labels_is_refused(sample):
    with pytest.raises(InputError, match="nothing for qie_tagger"):
        assemble("tagger.cfg", tokenizer="zh_qie", gold=sample / "gold" / "train.txt")


def test_the_formats_of_gold_read_alike(nlp, tmp_path):
    wanted = Tagged(
        ["他", "在", "北京", "大學", "["],
        ["PRON", "ADP", "PROPN", "NOUN", "PUNCT"],
        [Name(2, 4, "ORG")],
    )
    (tmp_path / "a.txt").write_bytes(f"\r\n{wanted.line()}\r\n".encode("utf-16"))
    tags = ["O", "O", "B-ORG", "I-ORG", "O"]
    (tmp_path / "a.iob2").write_text(
        "".join(map("{} {}\n".format, wanted.words, tags)), "utf-8-sig"
    )
    doc = spacy.tokens.Doc(nlp.vocab, wanted.words, pos=wanted.classes, ents=tags)
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert (
        read_any_gold(str(tmp_path / "a.txt"))
        == read_any_gold(str(tmp_path / "a.spacy"))
        == [wanted]
    )
    assert read_any_gold(str(tmp_path / "a.iob2")) == [wanted._replace(classes=None)]


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("a.txt", "好/ADJ\n[北京/PROPN 大学/NOUN", "brackets"),
        ("a.txt", "好/ADJ\n北京/PROPN 大学/NOUN]ORG", "brackets"),
        ("a.txt", "好/ADJ\n北京/PROPN 大学/NOUN 好/NUON", "UPOS"),
        ("a.txt", "好/ADJ\n他/PRONN 去/VERB", "UPOS"),
        ("a.iob2", "好 O\n北京 LOC", "B-ORG"),
    ],
)
def test_bad_gold_is_refused_with_its_line(tmp_path, name, text, problem):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(InputError, match=rf"{name}.*2.*{problem}"):
        list(read_tagged(tmp_path / name))


def test_any_line_is_read_or_refused_and_what_is_read_is_written_back():
    chance, pieces = random.Random(0), [*"[]/ _词", "/NOUN", "/NOUN ", "]ORG", "]_"]
    for _ in range(5000):
        try:
            sentence = parse_line("".join(chance.choices(pieces, k=chance.randint(1, 8))))
        except ValueError:
            continue
        assert parse_line(sentence.line()) == sentence


def test_a_column_between_word_and_tag_is_skipped(tmp_path):
    (tmp_path / "a.iob2").write_text("北京 ns B-LOC\n很 d O\n", "utf-8")
    assert list(read_tagged(tmp_path / "a.iob2")) == [
        Tagged(["北京", "很"], None, [Name(0, 1, "LOC")])
    ]


def test_gold_is_scored_with_the_spaces_that_its_words_need():
    assert raw_text(Tagged(["在", "New", "York", "住", "3", "年"])) == "在New York住3年"


def test_a_word_with_a_space_is_written_so_that_it_reads_back():
    line = Tagged(["Nova 7", "好"], ["PROPN", "ADJ"], [Name(0, 1, "Product-2")]).line()
    assert parse_line(line).names == [Name(0, 2, "Product-2")]


def test_substitutes_keep_the_labels_on_the_new_words():
    sentence = parse_line("[王建国/PROPN]PERSON 跑/VERB 了/AUX 12.05/NUM 公里/NOUN")
    varied = Substitutes([sentence], [("李白", "nr"), ("杜甫", "nr"), ("王维", "nr")]).vary(
        sentence
    )
    assert varied.words[1:] == ["跑", "了", "十二点零五", "公里"]
    assert (varied.classes, varied.names) == (sentence.classes, sentence.names)


def test_the_conventions_move_the_names_with_their_words():
    given = "@/SYM [爱/VERB 吃鱼的/X]PERSON 一/NUM 个/NOUN 副部長/NOUN "
    given += "[王先生/PROPN]PERSON 到/VERB 衛生署/NOUN"
    assert conventional(parse_line(given)).line() == (
        "@/SYM 爱/VERB 吃鱼的/X 一个/NUM 副/ADJ 部長/NOUN [王/PROPN]PERSON 先生/NOUN 到/VERB "
        "[衛生署/PROPN]ORG"
    )
