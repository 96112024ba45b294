"""Patterns, against regular expressions and on sentences that can be checked by eye."""

import csv
import json
import os
import pickle
import random
import re
import subprocess
import sys
from collections import Counter

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_qie.cli import main
from spacy_qie.corpus.indexing import build_index
from spacy_qie.corpus.queries.patterns import PatternError, parse, quote
from spacy_qie.errors import InputError
from spacy_qie.files import opener
from spacy_qie.pipeline.word_reader import WordReader

TAGGED = [
    "She/she/PRON/PRP took/take/VERB/VBD the/the/DET/DT cost/cost/NOUN/NN into/into/ADP/IN",
    "Take/take/VERB/VB it/it/PRON/PRP into/into/ADP/IN the/the/DET/DT USA/USA/PROPN/NNP",
    "The/the/DET/DT take/take/NOUN/NN went/go/VERB/VBD into/into/ADP/IN ?/?/PUNCT/.",
]


def index_of(folder, text, name="a.txt", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return build_index(folder / name, folder / "index", table=False, **options)


def conllu(sentences):
    return "".join(
        "# newdoc\n"
        + "".join(
            "\t".join([str(n), *word.split("/"), *"_____"]) + "\n"
            for n, word in enumerate(sentence.split(), 1)
        )
        + "\n"
        for sentence in sentences
    )


@pytest.fixture(scope="module", params=["conllu", "spacy"])
def tagged(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    if request.param == "conllu":
        return index_of(folder, conllu(TAGGED), "a.conllu", reader=WordReader())
    docs, vocab = DocBin(), spacy.blank("en").vocab
    for sentence in TAGGED:
        words, lemmas, pos, tags = map(
            list, zip(*(w.split("/") for w in sentence.split()), strict=True)
        )
        docs.add(Doc(vocab, words, lemmas=lemmas, pos=pos, tags=tags))
    docs.to_disk(folder / "a.spacy")
    return build_index(folder / "a.spacy", folder / "index", reader=WordReader(), table=False)


def test_counts_spans_and_fillers_equal_those_of_a_regular_expression(tmp_path, monkeypatch):
    monkeypatch.setattr(opener, "BLOCK_BYTES", 3000)
    rng = random.Random(0)
    documents = [
        "".join(rng.choices("天地玄黄,", [9, 5, 2, 1, 3], k=rng.randint(1, 150))) for _ in range(80)
    ]
    index = index_of(tmp_path, "\n\n".join(documents), shard_size=1000)
    assert len(index.shards) > 2
    elements = {"天": "天", "玄": "玄", "黄": "黄", "?": "(.)", "地|黄": "([地黄])"}
    for _ in range(60):
        parts = rng.choices(list(elements), k=rng.randint(1, 3))
        parts.insert(rng.randint(0, len(parts)), "玄")
        gaps = [rng.choice([None, (0, 1), (0, 3), (2, 2), (1, 4)]) for _ in parts[1:]]

        def joined(items, between, gaps=gaps):
            return items[0] + "".join(
                between(g) + item for g, item in zip(gaps, items[1:], strict=True)
            )

        pattern = joined(parts, lambda g: f" …{{{g[0]},{g[1]}}} " if g else " ")
        regexes = [elements[part] for part in parts]
        narrow = joined(regexes, lambda g: f"(.{{{g[0]},{g[1]}}}?)" if g else "")
        no_gap = "" if any(gaps) else ".{0,4}"
        wide = joined(regexes, lambda g, no_gap=no_gap: f".{{{g[0]},{10 * g[1]}}}" if g else no_gap)
        found, widely = (
            [match for text in documents for match in re.finditer(f"(?=({regex}))", text)]
            for regex in (narrow, wide)
        )
        result = index.query(pattern, window=5, lines=10**6, fillers=10**6)
        assert (result.frequency, result.window_frequency) == (len(found), len(widely)), pattern
        assert [line.match for line in result.lines] == [match[1] for match in found]
        for group, slot in enumerate(result.slots, 2):
            assert dict(slot.fillers) == Counter(match[group] for match in found)


def test_chinese_constructions_need_no_spaces(tmp_path):
    index = index_of(tmp_path, "越走越远，越來越好，越来越快。不知不觉？\n\n越过")
    for pattern in "越 … 越", "越……越", "越...越":
        result = index.query(pattern, gap=1)
        assert (result.frequency, result.window_frequency, result.strength) == (3, 5, "strong")
        assert result.slots[0].fillers == [("來", 2), ("走", 1)]
    assert [line.match for line in index.query("不?不?？").lines] == ["不知不觉？"]
    assert index.query("越").score is index.query("越 ?").score is None


def test_a_space_between_letters_counts_among_characters(tmp_path):
    index = index_of(tmp_path, "Nova7手机，Nova 7手机")
    assert [line.match for line in index.query("Nova 7 手 机").lines] == ["Nova 7手机"]


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("take", ["Take", "take"]),
        ("[take] … into", ["took the cost into", "Take it into", "take went into"]),
        ("[take]<VERB> ?", ["took the", "Take it"]),
        ("take<NN>", ["take"]),
        ("VB* PRON|DET", ["took the", "Take it"]),
        ("the USA", ["the USA"]),
        ('into "?"', ["into ?"]),
        ("into take", []),
        ("[fly] ADJ", []),
    ],
)
def test_words_tags_and_lemmas(tagged, pattern, matches):
    assert [line.match for line in tagged.query(pattern).lines] == matches


def test_raw_text_is_cut_by_a_pipeline_and_keeps_its_lines(tmp_path):
    text = "Don’t spill\nthe beans.\n\n\nSpill the  beans, spill\n\nthe beans"
    index = index_of(tmp_path, text, reader=WordReader(spacy.blank("en")))
    assert index.cpr("spill the beans") == (2, 2)
    assert index.frequency(["do", "n't"]) == 1
    assert index.query("don't spill").absent == ["don't"]
    assert [(c.left, c.match, c.right, c.line) for c in index.contexts("the beans", width=1)] == [
        ("spill ", "the beans", ".", 2),
        ("Spill ", "the beans", ",", 5),
        ("", "the beans", "", 7),
    ]
    with pytest.raises(PatternError, match="no tags"):
        index.query("spill DET")


def test_words_are_added_and_resumed_in_one_vocabulary(tmp_path):
    reader, text = WordReader(spacy.blank("en")), "".join(f"a w{n} b\nc\n\n" for n in range(30))
    index = index_of(tmp_path, text, reader=reader, shard_size=20)
    (index.folder / index.manifest.shards[3].file).unlink()
    index_of(tmp_path, "new w29 b", "b.txt", reader=reader, shard_size=20)
    index = build_index(tmp_path / "a.txt", index.folder, reader=reader)
    lines = index.query("? b", lines=99).lines
    assert [line.match for line in lines] == [f"w{n} b" for n in [*range(30), 29]]
    assert [line.line for line in lines] == [*range(1, 90, 3), 1]


def test_conllu_contractions_read_as_a_tokenizer_cuts_them(tmp_path):
    rows = ["1-2 del", "1 de", "2 el", "2.1 x", "3-4 don't", "3 do", "4 n't", "5 go"]
    text = "\r\n".join("\t".join([*row.split(), *"________"]) for row in rows)
    index = index_of(tmp_path, text, "a.conllu", reader=WordReader())
    assert index.query("del do n't go").lines[0].match == "del don't go"
    with pytest.raises(InputError, match=r"b\.conllu, line 2"):
        index_of(tmp_path, "# text\n1 word", "b.conllu", reader=WordReader())


@pytest.mark.parametrize(
    "marked",
    [
        "▶",
        "▶… 越",
        "越 ▶…",
        "越 … ▶… 越",
        "越 ▶…{101} 越",
        "越 ▶…{3,2} 越",
        "越 …▶{x} 越",
        "越 …▶{99999999999} 越",
        '越 ▶"来',
        "越|▶ 来",
        "越 ▶<n",
        "越 ▶<n>",
        "▶因为|由于",
        "▶? … ?",
        "越" + " ?" * 11 + " ▶?",
    ],
)
def test_a_bad_pattern_is_refused_with_its_place(marked):
    with pytest.raises(PatternError) as caught:
        parse(marked.replace("▶", ""), words=False)
    assert caught.value.offset == marked.index("▶")
    assert str(pickle.loads(pickle.dumps(caught.value))).endswith(marked)


def test_any_text_can_be_quoted():
    rng = random.Random(1)
    for _ in range(500):
        text = "".join(rng.choices('aZ?….|<>[]{}"\\ $*', k=rng.randint(1, 5)))
        [element] = parse(quote(text), words=True)
        assert element.options == ((text, None, None, False),)


def qie(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


def test_the_commands_index_and_query(tmp_path, capsys):
    corpus, index = tmp_path / "a.txt", tmp_path / "index"
    corpus.write_text("=1高等教育\x1b\n高等教育\n高等教育", encoding="utf-8")
    assert not qie("index", corpus, "-o", index)
    assert not qie("query", index, "高等教育")
    shown = capsys.readouterr().out
    assert "cpr 1.000 (strong)" in shown
    assert "a.txt:3" in shown
    assert "\x1b" not in shown
    assert not qie("query", index, "高 ? 教", "无", "--format", "jsonl")
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["slots"][0]["fillers"], second["frequency"]) == ([["等", 3]], 0)
    assert not qie("query", index, "高等", "-o", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert next(csv.DictReader(stream))["left"] == "'=1"
    assert "高▶…" in qie("query", index, "高…")
    assert "also the output" in qie("query", index, "高等", "-o", corpus)


def test_a_locale_that_is_not_utf_8_knows_the_same_files_and_patterns(tmp_path):
    index = index_of(tmp_path, "高等教育", "语料.txt")
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*arguments):
        command = [sys.executable, "-m", "spacy_qie", *arguments]
        return subprocess.run(command, env=locale, capture_output=True, check=True).stdout.decode()

    run("index", tmp_path / "语料.txt", "-o", index.folder, "--no-table")
    assert re.search(r"frequency 1 .*\n.*语料.txt:1", run("query", index.folder, "高等"))
