import csv
import gzip
import io
import json
import random
import sys
from pathlib import Path

import pytest
import spacy
from spacy import displacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_qie.formats import docbin, stream
from spacy_qie.formats.colors import COLORS
from spacy_qie.idiomaticity.scores import SCORES

TEXT = "他總能化險為夷。好久不見！\n\n我們明天去巴基斯坦 看 NBA。\n"
FORMATS = ["table", "jsonl", "csv", "html", "prodigy", "docbin"]


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_jsonl_holds_what_the_pipeline_finds(qie, save, nlp):
    found = records(qie("annotate", save("a.txt", TEXT), "--format", "jsonl"))
    assert [record["text"] for record in found] == TEXT.splitlines()
    for record in found:
        doc = nlp(record["text"])
        assert record["tokens"] == [token.text for token in doc]
        assert record["spans"] == [
            {
                "text": span.text,
                "start": span.start_char,
                "end": span.end_char,
                "label": span.label_,
            }
            | {name: span._.get(name) for name in ("canonical", "match", "confidence", *SCORES)}
            for span in doc.spans["qie"]
        ]
    assert [span["label"] for record in found for span in record["spans"]] == list(COLORS)


def test_the_table_shows_words_then_scored_expressions(qie, save, nlp):
    header, _, words, row = qie("annotate", save("a.txt", "他总能化险为夷\x1b。")).splitlines()
    assert header.split() == ["expression", "label", *SCORES]
    assert words.startswith("1   他/PRON ")
    assert words.endswith("化险为夷/VERB \\x1b/X 。/PUNCT")
    doc = nlp("他总能化险为夷。")
    span = doc.spans["qie"][0]
    assert row.split()[:3] == ["化险为夷", "IDIOM", f"{span._.variation:.2f}"]


def test_each_format_carries_classes_and_names(qie, save, nlp):
    name = save("a.txt", "林若曦在浙江大学总能化险为夷")
    doc = nlp("林若曦在浙江大学总能化险为夷")
    classes = [token.pos_ for token in doc]
    names = [
        (entity.text, entity.start_char, entity.end_char, entity.label_) for entity in doc.ents
    ]
    assert [each[3] for each in names] == ["PERSON", "ORG"]
    row, task = (json.loads(qie("annotate", name, "-f", layout)) for layout in ("jsonl", "prodigy"))
    assert row["pos"] == [token["pos"] for token in task["tokens"]] == classes
    assert [tuple(each.values()) for each in row["ents"]] == names and task["ents"] == row["ents"]
    first = next(csv.DictReader(qie("annotate", name, "-f", "csv", "--ents").splitlines()))
    assert (first["text"], first["label"], first["pos"]) == ("林若曦", "PERSON", "PROPN")
    assert "林若曦 PERSON" in " ".join(qie("annotate", name).split())
    assert qie("tokenize", name, "--pos").startswith("[林若曦/PROPN]PERSON 在/ADP [浙江")
    qie("annotate", name, "-o", "a.spacy")
    [stored] = DocBin().from_disk("a.spacy").get_docs(spacy.blank("zh").vocab)
    assert [token.pos_ for token in stored] == classes
    assert [entity.label_ for entity in stored.ents] == ["PERSON", "ORG"]


@pytest.mark.parametrize("layout", FORMATS)
def test_one_text_saved_in_any_way_gives_identical_output(qie, save, layout):
    Path("压缩.txt.gz").write_bytes(gzip.compress(TEXT.encode()))
    names = [save(f"{name}.txt", TEXT, name) for name in ("utf-8", "utf-8-sig", "utf-16", "gbk")]
    names += [save("繁體 檔案.txt", TEXT.replace("\n", "\r\n"), "big5"), "压缩.txt.gz"]
    outputs = set()
    for name in names:
        qie("annotate", name, "--format", layout, "-o", "out")
        outputs.add(Path("out").read_bytes())
    assert len(outputs) == 1


@pytest.mark.parametrize("layout", FORMATS)
def test_an_empty_file_gives_an_output(qie, save, layout):
    qie("annotate", save("a.txt", ""), "--format", layout, "-o", "out")
    assert (Path("out").stat().st_size == 0) == (layout in ("jsonl", "prodigy"))


def test_other_fields_are_kept(qie, save):
    given = {"id": 7, "正文": "化险为夷", "text": "a title", "spans": ["gold"], "tags": {"a": None}}
    [record] = records(qie("annotate", save("a.jsonl", [given]), "--field", "正文", "-f", "jsonl"))
    assert {name: record[name] for name in ("id", "正文", "tags")}.items() <= given.items()
    assert (record["input_text"], record["input_spans"]) == ("a title", ["gold"])
    assert (record["text"], record["spans"][0]["label"]) == ("化险为夷", "IDIOM")
    assert records(qie("annotate", save("b.jsonl", [record]), "-f", "jsonl")) == [record]


def test_a_table_names_its_column(qie, save):
    name = save("a.dat", "编号\t评论\n1\t画蛇添足\n")
    output = qie(
        "annotate", name, "--column", "评论", "--input-format", "tsv", "-f", "jsonl", "--gloss"
    )
    [record] = records(output)
    assert (record["编号"], record["spans"][0]["pinyin"]) == ("1", "huà shé tiān zú")


def test_a_cell_that_starts_like_a_formula_stays_text(qie, save):
    qie("annotate", save("=a.txt", '=1+1,"化险为夷@SUM(A1)'), save("b.txt", ""), "-o", "out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    [row] = csv.DictReader(io.StringIO(Path("out.csv").read_text(encoding="utf-8-sig")))
    assert (row["file"], row["left"], row["right"]) == ("'=a.txt", "'=1+1,\"", "'@SUM(A1)")
    assert float(row["compoundness"]) < 0


def test_a_docbin_keeps_spans_scores_sentences_and_fields(qie, save, nlp):
    text = "他总能化险为夷。好久不见！"
    qie("annotate", save("a.jsonl", [{"id": 7, "text": text}]), "-o", "out.spacy")
    [doc] = DocBin().from_disk("out.spacy").get_docs(Vocab())

    def contents(doc):
        names = ("canonical", "match", "confidence", "percentiles", *SCORES)
        spans = [(span.text, span.label_, *map(span._.get, names)) for span in doc.spans["qie"]]
        return [token.text for token in doc], [sentence.text for sentence in doc.sents], spans

    assert contents(doc) == contents(nlp(text))
    assert doc.spans["qie"][0]._.variation is not None
    assert doc.user_data["fields"]["id"] == 7


@pytest.mark.parametrize("attrs", [["ORTH"], ["ORTH", "SENT_START"]])
def test_the_plain_docbin_is_spacys_own(nlp, attrs):
    docs = [*map(nlp, TEXT.splitlines()), nlp.make_doc("没有 ORG 分组")]
    docs[0].spans["other"] = [docs[0][:2]]
    docs[0].spans["qie"].attrs["partial"] = True
    ours, theirs = (kind(attrs, True, docs) for kind in (docbin.PlainDocBin, DocBin))
    assert ours.strings <= theirs.strings
    theirs.strings = ours.strings
    assert ours.to_bytes() == theirs.to_bytes()


def test_other_components_keep_their_annotations(qie, save, fresh_nlp):
    ruler = fresh_nlp.add_pipe("entity_ruler")
    ruler.add_patterns([{"label": "NUMBER", "pattern": [{"LIKE_NUM": True}]}])
    fresh_nlp.to_disk("mine")
    qie("annotate", save("a.txt", "化险为夷 三百 次"), "--model", "mine", "-o", "out.spacy")
    [doc] = DocBin().from_disk("out.spacy").get_docs(Vocab())
    assert ([e.text for e in doc.ents], doc.spans["qie"][0].text) == (["三百"], "化险为夷")


def test_the_commands_shortcuts_change_no_result(qie, sample, nlp):
    for record in records(qie("annotate", sample / "corpus", "-f", "jsonl")):
        doc = nlp(record["text"])
        assert record["tokens"] == [token.text for token in doc]
        found = [(span["start"], span["label"], span["confidence"]) for span in record["spans"]]
        assert found == [(s.start_char, s.label_, s._.confidence) for s in doc.spans["qie"]]


def test_too_much_for_one_docbin_goes_into_parts(qie, save, monkeypatch):
    monkeypatch.setattr(docbin, "MAX_CHARACTERS", 10)
    monkeypatch.setattr(docbin, "PART_CHARACTERS", 1)
    with pytest.raises(SystemExit, match="give --parts"):
        qie("annotate", save("a.txt", TEXT), "-o", "out.spacy")
    qie("annotate", save("b.txt", TEXT * 3), "-f", "docbin", "--parts", "-o", "out")
    qie("annotate", "a.txt", "-f", "docbin", "--parts", "-o", "out")
    parts = [DocBin().from_disk(path) for path in sorted(Path("out").iterdir())]
    assert len(parts) == 3
    assert [doc.text for part in parts for doc in part.get_docs(Vocab())] == TEXT.splitlines()


def test_users_words_and_expressions(qie, save):
    lists = [
        "--words",
        save("w.txt", "云杉科技 5 nt"),
        "--expressions",
        save("e.csv", "猫咪开会,IDIOM"),
    ]
    [record] = records(
        qie("annotate", save("a.txt", "云杉科技园里猫咪开会"), "-f", "jsonl", *lists)
    )
    assert record["tokens"][0] == "云杉科技"
    assert ("猫咪开会", "IDIOM") in [(span["text"], span["label"]) for span in record["spans"]]


def test_tokenize_goes_line_for_line(qie, save, nlp):
    text = TEXT + " \u3000\n上\u2028下\x1f  好\n"
    expected = [" ".join(t.text for t in nlp(line) if not t.is_space) for line in text.split("\n")]
    assert qie("tokenize", save("a.txt", text)).split("\n") == expected
    assert (
        qie("tokenize", save("a.jsonl", [{"text": "再见\n朋友"}]), "--separator", "/")
        == "再见/朋友\n"
    )


def test_tokenize_agrees_with_cut_on_any_line(qie, save, nlp):
    chance = random.Random(0)
    pieces = [*"他说，a1.\t\0 \u3000\u0301\x85🙂𠮷\n", "化险为夷", "高等教育", "http://a.cn/b"]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(2000)]
    expected = [" ".join(w for w in nlp.tokenizer.cut(text) if not w.isspace()) for text in texts]
    output = qie("tokenize", save("a.jsonl", [{"text": text} for text in texts]))
    assert output.split("\n")[:-1] == [line.replace("\n", " ") for line in expected]


def test_tokenize_takes_a_mode_and_finds_inner_words(qie, save, fresh_nlp):
    name = save("a.txt", text := "中华人民共和国的高等教育")
    assert qie("tokenize", name, "--search").split() == fresh_nlp.tokenizer.cut(text, search=True)
    assert qie("tokenize", name, "--mode", "greedy") != qie("tokenize", name)
    with pytest.raises(SystemExit, match="no mode 'fast'"):
        qie("tokenize", name, "--mode", "fast")


def test_a_bad_record_leaves_the_old_output(qie, save):
    save("out.jsonl", "old")
    with pytest.raises(SystemExit, match=r"a\.jsonl, line 2"):
        qie("annotate", save("a.jsonl", [{"text": "好"}, {"body": "好"}]), "-o", "out.jsonl")
    assert Path("out.jsonl").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["a.jsonl", "out.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("annotate a.txt -o a.txt", "also the output"),
        ("annotate . -o a.txt", "also the output"),
        ("tokenize a.txt -o ./a.txt", "also the output"),
        ("tokenize b.txt --words a.txt -o a.txt", "also the output"),
        ("annotate a.txt -o .", "is a folder"),
        ("annotate absent.txt", "no file or folder absent.txt"),
        ("annotate a.txt --model absent", "no pipeline absent"),
    ],
)
def test_mistakes_get_one_line(qie, save, arguments, message):
    save("a.txt", TEXT)
    save("b.txt", TEXT)
    with pytest.raises(SystemExit, match=message) as stop:
        qie(*arguments.split())
    assert "\n" not in stop.value.code
    assert Path("a.txt").read_text(encoding="utf-8") == TEXT


@pytest.mark.parametrize("options", ["--parts -o x", "-f docbin --parts -o -", "--gloss"])
def test_options_that_do_not_go_together_get_status_2(qie, save, options):
    with pytest.raises(SystemExit, match=r"^2$"):
        qie("annotate", save("a.txt", TEXT), *options.split())
    assert [path.name for path in Path().iterdir()] == ["a.txt"]


@pytest.mark.parametrize(
    "command",
    [
        "train characters",
        "train scores x --characters x --opacity x",
        "experiments x --characters x --idioms x",
    ],
)
def test_a_missing_extra_says_how_to_install_it(qie, monkeypatch, command):
    for name in ("scores.graph", "scores.senses", "experiments.classification"):
        monkeypatch.setitem(sys.modules, f"spacy_qie.training.{name}", None)
    with pytest.raises(SystemExit, match=r"pip install 'spacy-qie\[train\]'"):
        qie(*command.split(), "--index", "x", "--inventory", "x", "-o", "y")


def test_a_missing_pipeline_says_how_to_install_it(qie, save, monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", lambda **_: [])
    with pytest.raises(SystemExit, match=r"pip install \./packages/zh_qie"):
        qie("annotate", save("a.txt", TEXT), "--model", "zh_qie")


def test_a_text_over_the_limit_is_refused(qie, save, monkeypatch):
    monkeypatch.setattr(stream, "MAX_CHARACTERS", limit := stream.BATCH_SIZE)
    with pytest.raises(SystemExit, match=r"a\.txt, line 4: the text is over"):
        qie("annotate", save("a.txt", TEXT + "好" * (limit + 1)))


def test_displacy_uses_our_colours(nlp):
    markup = displacy.render(nlp(TEXT), style="span", options={"spans_key": "qie"})
    assert all(color in markup for color in COLORS.values())


def test_tokenize_follows_the_mode_and_words_of_a_saved_pipeline(qie, save, sample):
    nlp = spacy.load("zh_qie", config={"nlp.tokenizer.mode": "greedy"})
    nlp.tokenizer.add_words(["能化"])
    nlp.config["paths"]["mode"], nlp.config["nlp"]["tokenizer"]["mode"] = "greedy", "${paths.mode}"
    nlp.to_disk("mine")
    assert "${paths.mode}" in Path("mine/config.cfg").read_text()
    text = "总能化险为夷" + "".join((sample / "text.txt").read_text("utf-8").split())
    cut = qie("tokenize", save("a.txt", text), "--model", "mine")
    assert cut.split() == [token.text for token in nlp(text)]
    assert cut != qie("tokenize", "a.txt", "--model", "mine", "--mode", "trained")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('[nlp]\n[nlp.tokenizer]\n@tokenizers = "spacy.Tokenizer.v1"', "does not have spacy-qie's"),
        ('[nlp]\n[nlp.tokenizer]\n@tokenizers = "spacy_qie.CprTokenizer.v1"', "no pipeline mine"),
        ("[nlp]", "does not load"),
        ("not a config", "does not load"),
    ],
)
def test_tokenize_says_what_is_wrong_with_a_pipeline(qie, save, config, message):
    Path("mine").mkdir()
    Path("mine/config.cfg").write_text(config)
    with pytest.raises(SystemExit, match=message):
        qie("tokenize", save("a.txt", TEXT), "--model", "mine")
