import json

import pytest

from spacy_qie.errors import InputError
from spacy_qie.files import conllu, tables, word_lists
from spacy_qie.files.records import json_line, read_jsonl, read_records, read_rows


@pytest.fixture
def save(tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        "脑洞大开\tIDIOM\n云杉科技\tPROPER",
        "脑洞大开,IDIOM\n云杉科技,PROPER\n",
        "\ufeffword;label\r\n\r\n 脑洞大开 ; IDIOM \r\n;\r\n云杉科技;PROPER;\r\n",
        'sep=,\n"词语","类别"\n"脑洞大开", "IDIOM"\n"云杉科技","PROPER"',
        "My list\n\nidiom|label\n脑洞大开|IDIOM\n云杉科技|PROPER",
        "label,text\nIDIOM,脑洞大开\nPROPER,云杉科技\nPROPER,",
        "word,label\n脑洞大开,IDIOM\n,IDIOM\n云杉科技,PROPER",
        "IDIOM\t脑洞大开\nPROPER\t云杉科技",
        "1,脑洞大开,IDIOM\n2,云杉科技,PROPER",
        ",word,label\n0,脑洞大开,IDIOM\n1,云杉科技,PROPER",
        "# mine\n脑洞大开 IDIOM\n云杉科技\u3000PROPER",
        "```\n脑洞大开，IDIOM\n云杉科技，PROPER\n```",
    ],
)
def test_word_lists_as_people_save_and_type_them(save, text):
    rows = [cells for _, cells in read_rows(save("words.txt", text))]
    assert rows == [["脑洞大开", "IDIOM"], ["云杉科技", "PROPER"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("云杉科技\nNova 7\n一不做，二不休", [["云杉科技"], ["Nova 7"], ["一不做，二不休"]]),
        (
            "云杉 5 nt\nC++ 3\n台中\n凯特 nz",
            [["云杉", "5", "nt"], ["C++", "3"], ["台中"], ["凯特", "nz"]],
        ),
        ("小米 14\t9\n云杉", [["小米 14", "9"], ["云杉"]]),
        ("词语\n云杉\n成语", [["云杉"], ["成语"]]),
        ("成语,12\n云杉,3", [["成语", "12"], ["云杉", "3"]]),
        ("iPhone,苹果手机\n12306,网站", [["iPhone", "苹果手机"], ["12306", "网站"]]),
        ("", []),
    ],
)
def test_words_keep_what_belongs_to_them(save, text, expected):
    assert [cells for _, cells in read_rows(save("words.txt", text))] == expected


def test_rows_know_their_lines(save):
    assert read_rows(save("words.txt", "word\n\n云杉\n")) == [(3, ["云杉"])]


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
        ("t.jsonl", '{"body": "好"}', "line 1: 'text' holds no text.*--field.*body"),
        ("t.jsonl", '{"text": 7}', "line 1: 'text' holds no text"),
        ("t.jsonl", '{"text": "\\ud83d"}', "line 1: .*half of a character"),
        ("t.csv", "id,body\n1,好", "line 1: no column is called 'text'.*--field"),
        ("t.csv", "text,text\n好,好", "line 1: two columns"),
        ("t.csv", "id,text\n1,好\n2,好,不好", "line 3: the row has more cells"),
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
