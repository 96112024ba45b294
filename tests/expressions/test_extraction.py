"""Extraction from corpora of random filler in which we have planted what must be found."""

import csv
import json
import math
import pickle
import random

import numpy as np
import pytest
import spacy

import spacy_qie.pipeline.factories.multiword  # noqa: F401
from spacy_qie.cli import main
from spacy_qie.corpus.counting import TableSettings
from spacy_qie.corpus.indexing import build_index
from spacy_qie.errors import InputError, MissingError, StorageError
from spacy_qie.expressions.constructions import find_constructions
from spacy_qie.expressions.matcher import FORMAT, MultiwordMatcher
from spacy_qie.expressions.multiword import extract_expressions
from spacy_qie.pipeline.word_reader import WordReader


def planted(folder, filler, plants, separator, **options):
    """Each `_` of a plant becomes a filler."""
    rng = random.Random(0)
    lines = [
        separator.join(
            [
                *rng.choices(filler, k=12),
                *(rng.choice(filler) if unit == "_" else unit for unit in plant),
                *rng.choices(filler, k=12),
            ]
        )
        for plant, count in plants
        for _ in range(count)
    ]
    rng.shuffle(lines)
    (folder / "a.txt").write_text("\n\n".join(lines), encoding="utf-8")
    return build_index(folder / "a.txt", folder / "index", **options)


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    plants = {
        "in spite of": 20,
        "New York": 9,
        "take advantage of": 15,
        "take _ _ into account": 8,
        "take _ into account": 8,
        "take": 20,
        "loose pair": 3,
        "loose _ pair": 12,
    }
    return planted(
        tmp_path_factory.mktemp("english"),
        [f"w{n}" for n in range(2000)],
        [(plant.split(), count) for plant, count in plants.items()],
        " ",
        reader=WordReader(spacy.blank("en")),
    )


@pytest.fixture(scope="module")
def chinese(tmp_path_factory):
    plants = {
        "畫蛇添足": 9,
        "画蛇添足": 3,
        "中华人民共和国": 10,
        "，好久不见！": 15,
        "魑杉": 8,
        "教育": 9,
    }
    filler = [chr(code) for code in range(0x3400, 0x3C00)]
    return planted(tmp_path_factory.mktemp("chinese"), filler, plants.items(), "")


def texts(found):
    return [row[0] for row in found]


def test_expressions_come_ranked_and_without_their_fragments(english):
    found = extract_expressions(english)
    assert texts(found) == [
        "in spite of",
        "into account",
        "take advantage of",
        "New York",
        "loose pair",
    ]
    assert "spite of" in texts(extract_expressions(english, nested=True))
    assert texts(extract_expressions(english, lengths=[2], min_frequency=10)) == ["into account"]
    assert texts(extract_expressions(english, rank="pmi", lengths=[2], limit=1)) == ["New York"]


@pytest.mark.parametrize("rank", ["cpr", "pmi", "logdice", "frequency"])
def test_the_ranking_does_not_depend_on_its_batches(english, monkeypatch, rank):
    whole = extract_expressions(english, rank=rank, nested=True)
    assert whole == sorted(whole, key=lambda row: (-getattr(row, rank), -row.frequency))
    monkeypatch.setattr("spacy_qie.expressions.multiword.FIRST_BATCH", 1)
    assert extract_expressions(english, rank=rank, nested=True) == whole


def test_the_measures_follow_their_formulas(english):
    [found] = [row for row in extract_expressions(english) if row.expression == "loose pair"]
    total = len((english.folder.parent / "a.txt").read_text(encoding="utf-8").split())
    assert found[1:] == pytest.approx(
        (3, 3 / 15, math.log2(3 * total / 15**2), 14 + math.log2(3 / 15))
    )


def test_an_expression_is_spelt_as_the_corpus_mostly_spells_it(chinese):
    assert texts(extract_expressions(chinese)) == ["好久不见", "畫蛇添足"]


def test_a_longer_table_shows_longer_expressions(chinese, tmp_path):
    index = build_index(chinese.folder.parent / "a.txt", tmp_path, table=TableSettings(12))
    assert "中华人民共和国" in texts(extract_expressions(index))


def test_constructions_are_found_and_can_be_queried(english):
    found = find_constructions(english, "take")
    assert sorted(texts(found)) == ["take advantage of", "take … into account"]
    for pattern, frequency, cpr, example in found:
        result = english.query(pattern, lines=99)
        assert (result.frequency, result.score) == (frequency, cpr)
        assert example in [line.match for line in result.lines]
    assert find_constructions(english, "absent") == []


def test_constructions_generalise_over_tags(tmp_path):
    nlp = spacy.blank("en")
    verbs = [f"v{n}" for n in range(30)]
    nlp.add_pipe("attribute_ruler").add([[{"ORTH": {"IN": verbs}}]], {"POS": "VERB"})
    plants = [([verb, "their", "way"], 1) for verb in verbs]
    index = planted(tmp_path, [f"w{n}" for n in range(500)], plants, " ", reader=WordReader(nlp))
    assert texts(find_constructions(index, "way")) == ["<VERB> their way"]


def qie(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code


def test_the_command_writes_each_format(chinese, tmp_path, capsys):
    assert not qie("extract", chinese.folder)
    assert capsys.readouterr().out.splitlines()[1].split()[:3] == ["好久不见", "15", "1.000"]
    assert not qie("extract", chinese.folder, "--format", "jsonl", "--limit", 1)
    assert json.loads(capsys.readouterr().out)["expression"] == "好久不见"
    assert not qie("extract", chinese.folder, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert [row["frequency"] for row in csv.DictReader(stream)] == ["15", "12"]
    assert "--around" in qie("extract", chinese.folder, "--kind", "constructions")
    assert "--gap does not apply" in qie("extract", chinese.folder, "--gap", 3)
    assert "from 2 to 6" in qie("extract", chinese.folder, "--length", 7)


def test_prefabs_leave_out_idioms(chinese, capsys):
    assert not qie("extract", chinese.folder, "--kind", "prefabs", "--format", "words")
    assert capsys.readouterr().out.split() == ["好久不见"]


def marked(nlp, text):
    doc = nlp(text)
    spans = doc.spans["multiword"]
    return [(s.text, s.label_, s._.association, s._.corpus_frequency) for s in spans]


def marking(lang, index, **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("qie_multiword", config=config).use_index(index.folder)
    return nlp


def test_the_component_marks_words_as_the_index_counts_them(english):
    text = "In spite\nof new york, a loose pair in spite\n\nof it"
    expected = [("In spite\nof", "STRONG", 1.0, 20), ("new york", "STRONG", 1.0, 9)]
    assert marked(marking("en", english), text) == expected
    weaker = marked(marking("en", english, min_cpr=0.065), text)
    assert weaker == [*expected, ("loose pair", "SIGNIFICANT", 0.2, 3)]
    assert marked(marking("en", english), "") == []


def test_the_component_marks_characters_in_both_scripts(chinese):
    found = marked(marking("zh", chinese), "别画蛇添足，好久不見，好久 不见")
    assert [span[0] for span in found] == ["画蛇添足", "好久不見"]


def test_the_component_is_saved_with_its_expressions(english, tmp_path):
    nlp, text = marking("en", english), "We live in New York"
    nlp.to_disk(tmp_path)
    blank = spacy.blank("en")
    pipe = blank.add_pipe("qie_multiword")
    with pytest.raises(MissingError, match="use_index"):
        blank(text)
    with pytest.raises(StorageError):
        pipe.from_bytes(b"damaged")
    with pytest.raises(InputError):
        blank.add_pipe("qie_multiword", "other", config={"min_cpr": 40.0})
    for copy in (
        spacy.load(tmp_path),
        pickle.loads(pickle.dumps(nlp)),
        blank.from_bytes(nlp.to_bytes()),
    ):
        assert marked(copy, text) == [("New York", "STRONG", 1.0, 9)]
    [doc] = nlp.pipe([text], n_process=2)
    assert doc.spans["multiword"][0]._.corpus_frequency == 9


@pytest.mark.parametrize(
    ("keys", "counts"),
    [(b"\xff\n", [[3, 3]]), (b"a\n", [[3, 2]]), (b"a\n", [[0, 0]]), (b"a\nb\n", [[3, 3]])],
)
def test_stored_expressions_that_make_no_sense_are_refused(keys, counts):
    arrays = {
        "keys": np.frombuffer(keys, np.uint8),
        "counts": np.array(counts, np.uint32),
        "folding": np.empty((0, 2), np.uint32),
    }
    with pytest.raises(StorageError, match="damaged"):
        MultiwordMatcher.load(FORMAT.pack(arrays))
