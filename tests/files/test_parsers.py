"""Any input to a parser gives a result that makes sense, or a one-line error of ours."""

import contextlib
import csv
import io
import json
import os
import random
import re

import pytest

from spacy_qie.corpus.indexing import build_index
from spacy_qie.errors import InputError
from spacy_qie.files.conllu import read_conllu
from spacy_qie.files.records import read_documents, read_lines, read_records, read_rows
from spacy_qie.pipeline.word_reader import WordReader

ROUNDS = 5 * int(os.environ.get("FUZZ_ROUNDS", 40))
SIGNS = [*"\n\n\r\t\t,;|\"'\\{}[]:#_-. 　\0\x1b\x85\ufeff好髮🙂²٣01", "text", "\\ud800", "IDIOM"]
CONLLU = (
    "# newdoc\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\n1\tdo\tdo\tAUX\tVB\t_\t_\t_\t_\t_\n"
    "2\tn't\tnot\tPART\tRB\t_\t_\t_\t_\t_\n2.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    "1\t好\t好\tADJ\tVA\t_\t_\t_\t_\tSpaceAfter=No\n"
)
SAMPLES = {
    "a.txt": "他总能化险为夷。\n\n好久不见！\n",
    "a.jsonl": '{"text": "好\\n久", "id": [1]}\n{"text": "\\ud83d\\ude42"}\n',
    "a.csv": 'Title\nid,text\n1,"他说""好"",\n走了"\n2,再见\n',
    "a.tsv": 'id\ttext\n1\t"好"，他说。\n',
}


def mutations(text):
    rng = random.Random(text)
    for _ in range(ROUNDS):
        parts = list(text)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(parts) + 1)
            parts[start : start + rng.choice([0, 1, 5])] = rng.choices(SIGNS, k=rng.randrange(3))
        data = bytearray("".join(parts).encode(rng.choice(["utf-8"] * 4 + ["gb18030", "utf-16"])))
        if data and rng.random() < 0.1:
            data[rng.randrange(len(data))] = rng.randrange(256)
        yield data


def accepted(read, path, text):
    """What `read` makes of each mutation of `text` that it does not refuse."""
    results = []
    for data in mutations(text):
        path.write_bytes(data)
        try:
            results.append(list(read(path)))
        except InputError as error:
            assert path.name in str(error)
            assert len(str(error).splitlines()) == 1
    assert results
    return results


@pytest.mark.parametrize("name", SAMPLES)
def test_documents_are_never_empty(tmp_path, name):
    for documents in accepted(read_documents, tmp_path / name, SAMPLES[name]):
        assert all(document.strip().encode() for document in documents)


@pytest.mark.parametrize(
    "text", ['词语,类别\n云杉,PROPER\n1,"a,b"', "云杉 5 nt\nNova 7\n# x\n台中"]
)
def test_rows_of_word_lists_hold_something(tmp_path, text):
    for rows in accepted(read_rows, tmp_path / "a.txt", text):
        assert all(cells and all(cells) for _, cells in rows)


def test_sentences_of_conllu_hold_words(tmp_path):
    for sentences in accepted(read_conllu, tmp_path / "a.conllu", CONLLU):
        assert all(words and all(word.text for word in words) for words, _, _ in sentences)


def test_what_the_standard_library_writes_is_read_back(tmp_path):
    rng, signs = random.Random(0), [sign for sign in SIGNS if sign not in "\r\0"]
    for _ in range(ROUNDS):
        texts = [f"好{''.join(rng.choices(signs, k=4))}好" for _ in range(3)]
        table = io.StringIO()
        csv.writer(table, delimiter=rng.choice(",;|")).writerows(enumerate(["text", *texts]))
        lines = "\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in texts)
        for path, contents in (tmp_path / "a.csv", table.getvalue()), (tmp_path / "a.jsonl", lines):
            path.write_bytes(contents.encode())
            assert [record.text for record in read_records(path)] == texts


def test_valid_utf_8_is_read_as_such(tmp_path):
    rng, path = random.Random(0), tmp_path / "a.txt"
    ranges = (0x20, 0x7F), (0xA0, 0x800), (0x4E00, 0xA000), (0x1F300, 0x1F700)
    for _ in range(ROUNDS):
        text = "".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(rng.randint(1, 8)))
        path.write_bytes(text.encode())
        assert list(read_lines(path)) == [text]


@pytest.mark.parametrize("words", [False, True])
def test_any_pattern_is_answered_or_refused(tmp_path, words):
    (path := tmp_path / ("a.conllu" if words else "a.txt")).write_bytes(CONLLU.encode() * 2)
    index = build_index(path, tmp_path / "index", reader=WordReader() if words else None)
    pieces = [
        *'好好do    ??|…<>[]{}"\\*,\0\n\ud800',
        "...",
        "…{2}",
        "…{0,٣}",
        "ADJ",
        "<V*>",
        "[do]",
    ]
    rng, answered = random.Random(0), 0
    for _ in range(ROUNDS):
        with contextlib.suppress(InputError):
            result = index.query("".join(rng.choices(pieces, k=rng.randint(0, 5))), lines=10**6)
            assert len(result.lines) == result.frequency <= result.window_frequency
            assert not any(re.search("\0", "".join(line[:3])) for line in result.lines)
            answered += 1
    assert answered > ROUNDS / 20
