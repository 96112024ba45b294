import csv
import io
import json
import random

import pytest

from spacy_qie.errors import InputError
from spacy_qie.files import conllu, tables, word_lists
from spacy_qie.files.records import json_line, read_jsonl, read_records, read_rows


@pytest.mark.parametrize(
    "text",
    [
        'id,text\n1,"他说""好"", 走了"\n2,再见',
        'Survey\n\n ID ; Text \n1;"他说""好"", 走了";\n;\n2; 再见 \n',
        'id\ttext\n1\t他说"好", 走了\n2\t再见',
        'sep=|\ntext|id\n他说"好", 走了|1\n再见',
        'text\n他说"好", 走了\n再见',
    ],
)
def test_tables_as_people_save_them(save, text):
    assert [record.text for record in read_records(save("t.csv", text))] == [
        '他说"好", 走了',
        "再见",
    ]


def test_rows_keep_their_other_cells_and_lines(save):
    records = read_records(save("t.csv", 'id,正文\n1,"上\n\n下"\n2,完'), field="正文")
    assert [(record.line, record.fields) for record in records] == [
        (2, {"id": "1", "正文": "上\n\n下"}),
        (5, {"id": "2", "正文": "完"}),
    ]


def test_speech_may_open_a_cell_of_unquoted_tsv(save):
    [record] = read_records(save("t.tsv", 'id\ttext\n1\t"好"，他说。'))
    assert record.text == '"好"，他说。'


@pytest.mark.parametrize("header", [["text"], ["id", "text"], ["text", "id"], ["id", "text", "by"]])
def test_no_quotation_mark_joins_the_rows_of_tsv(save, header):
    chance = random.Random(0)
    for _ in range(200):
        texts = chance.choices(['"好', '好"', '"好"，他说', '"', '说"好', "好"], k=5)
        rows = ["\t".join(text if name == "text" else "1" for name in header) for text in texts]
        records = read_records(save("t.tsv", "\n".join(["\t".join(header), *rows])))
        assert [(record.line, record.text) for record in records] == list(enumerate(texts, 2))


@pytest.mark.parametrize(
    ("name", "delimiter", "header"),
    [("t.tsv", "\t", ["id", "text"]), ("t.tsv", "\t", ["text", "id"]), ("t.csv", ",", ["text"])],
)
def test_quoted_cells_may_hold_line_breaks(save, name, delimiter, header):
    texts, table = ['上\n\n"下"', "左\t右", '"好'], io.StringIO()
    rows = [[text if column == "text" else 1 for column in header] for text in texts]
    csv.writer(table, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows([header, *rows])
    assert [record.text for record in read_records(save(name, table.getvalue()))] == texts


def test_a_column_without_a_name_is_kept(save):
    [record] = read_records(save("t.csv", ",text,,id\n0,好,不好,1"))
    assert record.fields == {"text": "好", "column 3": "不好", "id": "1"}


def test_a_long_cell_is_read(save):
    [record] = read_records(save("t.csv", f'id,text\n1,"{"好" * 200_000}"'))
    assert len(record.text) == 200_000


def test_jsonl_survives_empty_lines_spaces_and_joined_files(save):
    path = save("t.jsonl", '\ufeff{"a": 1}\r\n\r\n\ufeff{"a": "\\ud83d\\ude42"}  \r\n')
    assert list(read_jsonl(path)) == [(1, {"a": 1}), (3, {"a": "🙂"})]


def test_a_json_line_is_one_line_to_every_reader():
    record = {"text": "上\u2028中\x85下\n"}
    [line] = json_line(record).splitlines()
    assert json.loads(line) == record


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.jsonl", '{"text": "好"}\n{"text": ', "line 2: this is not JSON"),
        ("t.jsonl", '\n["好"]', "line 2: this is not a JSON object"),
        ("t.jsonl", "[" * 100_000, "line 1: this is not JSON"),
        ("t.jsonl", '{"body": "好"}', "line 1: 'text' holds no text.*`field=`.*body"),
        ("t.jsonl", '{"text": 7}', "line 1: 'text' holds no text"),
        ("t.jsonl", '{"text": "\\ud83d"}', "line 1: .*half of a character"),
        ("t.csv", "id,body\n1,好", "line 1: no column is called 'text'.*`field=`"),
        ("t.csv", "text,text\n好,好", "line 1: two columns"),
        ("t.csv", "id,text\n1,好\n2,好,不好", "line 3: the row has more cells"),
        ("t.csv", "id,text,\n1,好,\n2,好,不好", "line 3: the row has more cells"),
        ("t.tsv", "text\t\t\n好\t不好", "line 2: the row has more cells"),
        ("t.csv", 'id,text\n1,"好\n2,不好', "line 2: a quotation mark"),
    ],
)
def test_a_bad_record_names_its_file_and_line(save, name, text, message):
    with pytest.raises(InputError, match=f"{name}, {message}"):
        list(read_records(save(name, text)))


@pytest.mark.parametrize(
    ("module", "limit", "read", "text"),
    [
        (word_lists, "MAX_LINES", read_rows, "好\n" * 4),
        (word_lists, "MAX_CHARACTERS", read_rows, "好好\n" * 2),
        (tables, "MAX_COLUMNS", read_records, "a,b,c,text"),
        (conllu, "MAX_SENTENCE", conllu.read_conllu, ("\t".join("1好________") + "\n") * 4),
    ],
)
def test_input_past_a_limit_is_refused(save, monkeypatch, module, limit, read, text):
    list(read(path := save("t.csv", text)))
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=r"t\.csv, line .* at most"):
        list(read(path))
