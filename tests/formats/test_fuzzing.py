"""Altered files give a sound result, or one line that says where they are wrong."""

import copy
import json
import os
import random
import re
from pathlib import Path

import pytest
import wn.lmf
import wn.validate
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_qie.errors import QieError
from spacy_qie.idiomaticity.inventory import Inventory
from spacy_qie.idiomaticity.opacity import read_labels

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 40))
PIECES = [
    *'他 \t\n\r\0\x0c\x85\u2028\u0301\ufffe🙂𠮷,"<&+#01٣',
    "化险为夷",
    "好久不見",
    "00000001-n",
]
VALUES = [None, True, -1, 0, 1, 2, 3, 6, 10**30, 1.5, float("nan"), [], {}, [[]], [{}], [None]]
WORDS = "IDIOM NONE prefab accept reject ignore ner options concept formula synonym \ud800"
VALUES += [*PIECES, *WORDS.split(), ""]
KEYS = ["answer", "accept", "options", "_view_id", "label", "text", "spans", "tokens", "ws"]
WORDNET = "# title\n00000001-n\tcmn:lemma\t方面\n00000002-s\tcmn:lemma\t美丽+的\n"


def altered(value, chance):
    """A string, a number or a JSON value with one change somewhere inside it."""
    if isinstance(value, str) and chance.random() < 0.7:
        at = chance.randint(0, len(value))
        return value[:at] + chance.choice(["", *PIECES]) + value[at + chance.randrange(3) :]
    if type(value) is int and chance.random() < 0.7:
        return value + chance.randint(-3, 3)
    if not value or not isinstance(value, list | dict) or chance.random() < 0.05:
        return chance.choice(VALUES)
    value = copy.copy(value)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if (lot := chance.random()) < 0.7:
        value[key] = altered(value[key], chance)
    elif lot < 0.85:
        del value[key]
    elif isinstance(value, dict):
        value[chance.choice(KEYS)] = chance.choice(VALUES)
    else:
        value.append(value[key])
    return value


def alterations(*values):
    chance = random.Random(0)
    for _ in range(ROUNDS):
        value = chance.choice(values)
        for _ in range(chance.randint(1, 4)):
            value = altered(value, chance)
        yield value


def write(path, *values):
    """As JSON lines, or one string as it is."""
    is_text = Path(path).suffix in (".tab", ".tsv", ".txt") and isinstance(values[0], str)
    text = values[0] if is_text else "\n".join(map(json.dumps, values))
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(text.encode("utf-8", "surrogatepass"))


def succeeds(qie, *arguments):
    try:
        qie(*arguments)
    except SystemExit as stop:
        assert re.fullmatch(r"qie: .*(\bin\.\w|has no lemmas|nothing to score).*", stop.code)
        return False
    return True


def test_answers(qie):
    texts = ["他🙂一丝不苟，𠮷先生  去了 巴基斯坦 。", " 化险为夷", "好"]
    write("texts.jsonl", *({"text": text} for text in texts))
    lines = qie("annotate", "texts.jsonl", "-f", "prodigy").splitlines()
    *tasks, sound = (json.loads(line) | {"answer": "accept"} for line in lines)
    bare = {"text": texts[0], "spans": [{"start": 2, "end": 6, "label": "IDIOM"}]}
    tasks += [bare | {"answer": "reject", "_view_id": "ner"}, bare | {"answer": "accept"}]
    tasks += [bare | {"answer": "accept", "options": [], "accept": ["PREFAB"]}]
    for task in alterations(*tasks):
        write("in.jsonl", sound, task)
        if not succeeds(qie, "import", "annotations", "in.jsonl", "-o", "out", "--dev-share", 0):
            continue
        for doc in list(DocBin().from_disk("out/train.spacy").get_docs(Vocab()))[1:]:
            assert doc.text == task["text"]
            assert not doc.spans["qie"].has_overlap
            given = [span.get("text") for span in task.get("spans") or []] or [None]
            for span in doc.spans["qie"]:
                assert span.text == span.text.strip() != ""
                assert None in given or span.text in [str(text).strip() for text in given]


def test_wordnet_tasks(qie):
    links = [
        {"synset": "00000001-n", "relation": "hypernym", "lemma": "方面"},
        {"synset": "00000002-s", "relation": "synonym", "lemma": "另一方面"},
        {"synset": "00000002-a", "relation": "also", "lemma": "另一"},
    ]
    chosen = ["concept", *(link["synset"] for link in links)]
    sound = {"text": "另一方面", "qie_synsets": links, "accept": chosen, "answer": "accept"}
    for task in alterations(sound):
        write("in.jsonl", sound | {"text": "这一方面", "accept": chosen[:2]}, task)
        if succeeds(qie, "import", "wordnet", "in.jsonl", "-o", "out.xml"):
            [lexicon] = wn.lmf.load("out.xml", progress_handler=None)["lexicons"]
            checks = wn.validate.validate(lexicon, select=["E"], progress_handler=None)
            assert not any(check["items"] for check in checks.values())


@pytest.mark.parametrize("layout", ["table", "jsonl", "csv", "html", "prodigy", "docbin"])
def test_records(qie, layout):
    for record in alterations({"text": "他🙂化险为夷。", "meta": {"id": [1]}, "spans": []}):
        write("in.jsonl", record)
        if succeeds(qie, "annotate", "in.jsonl", "-f", layout, "-o", "out") and layout == "jsonl":
            found = json.loads(Path("out").read_bytes())
            assert "".join(found["tokens"]).replace(" ", "") == record["text"].replace(" ", "")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (WORDNET, "export wordnet --top 1"),
        ("i1\t00000001-n\ni2\t00000002-s\n", "import wordnet answers.jsonl --ili"),
        ("成语,次数\n化险为夷,3\n好久不見,1\n", "score --file"),
    ],
)
def test_tables(qie, text, command):
    task = {"text": "另一方面", "qie_synsets": [], "accept": ["concept"], "answer": "accept"}
    write("answers.jsonl", task)
    for altered_text in [text, *alterations(text)]:
        write("in.tab", altered_text)
        assert succeeds(qie, *command.split(), "in.tab") or altered_text != text


SENSE = {"def": "水。", "examples": ["去海邊"], "quotes": ["「大海」"], "synonyms": ["洋"]}
CWN_SENSE = {"definition": "水。", "examples": ["去<海>邊"], "relations": {"a": [["洋", "01"]]}}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("dictionary.jsonl", {"title": "海", "readings": [{"senses": [SENSE]}]}),
        ("moedict/0.txt", {"x": {"t": "海", "h": [{"d": [{"f": "水", "e": ["海"], "s": "洋"}]}]}}),
        ("cwn_web_data_0.json", {"海": [CWN_SENSE]}),
    ],
)
def test_inventories(tmp_path, name, value):
    for entry in alterations(value):
        write(tmp_path / name, entry)
        try:
            inventory = Inventory.from_disk(tmp_path)
        except QieError as error:
            assert re.fullmatch(f".*{re.escape(str(tmp_path))}.*", str(error))
            continue
        for character, senses in inventory.entries.items():
            assert all(sense.id for sense in senses)
            for example in (example for sense in senses for example in sense.examples):
                assert example.target == character
                assert len(example.simplified().target) == 1


def test_opacity_labels(tmp_path):
    for text in alterations("画蛇添足\t1\n尽善尽美\t0\n虎头蛇尾\tTRUE\n"):
        write(tmp_path / "in.tsv", text)
        try:
            labels = read_labels(tmp_path / "in.tsv")
        except QieError as error:
            assert re.fullmatch(r".*in\.tsv.*", str(error))
        else:
            assert labels.get("画蛇添足", True) and not labels.get("尽善尽美")
