import random
import re
import tracemalloc

import pytest

from spacy_qie.errors import InputError
from spacy_qie.files import word_lists
from spacy_qie.files.word_lists import read_rows, read_word_list
from spacy_qie.lexicon.changes import read_changes

ROWS = {
    "脑洞大开": ("脑洞大开", None, None),
    "脑洞大开 120 i": ("脑洞大开", 120, "i"),
    "脑洞大开，IDIOM": ("脑洞大开", None, "IDIOM"),
    "7,脑洞大开,IDIOM": ("脑洞大开", None, "IDIOM"),
    "IDIOM\t脑洞大开": ("脑洞大开", None, "IDIOM"),
    "脑洞大开, 120": ("脑洞大开", 120, None),
    "1,3-丁二烯 3 n": ("1,3-丁二烯", 3, "n"),
    "1,3-丁二烯": ("1,3-丁二烯", None, None),
    "阿司匹林片 100 medicine": ("阿司匹林片", 100, "medicine"),
    "云杉科技园 5 ORG": ("云杉科技园", 5, "ORG"),
    "云杉科技园 ORG": ("云杉科技园", None, "ORG"),
    "云杉科技园\u30005   nt\t": ("云杉科技园", 5, "nt"),
    "凯特 nz": ("凯特", None, "nz"),
    "青禾Pro 50": ("青禾Pro", 50, None),
    "哈利 波特 3": ("哈利 波特", 3, None),
    "云杉（东区、西区）园": ("云杉（东区、西区）园", None, None),
    "小米 14": ("小米", 14, None),
    "小米 14 9 nz": ("小米 14", 9, "nz"),
    "小米 14\t9": ("小米 14", 9, None),
    '"小米 14 Pro"': ("小米 14 Pro", None, None),
    "Nova 7": ("Nova 7", None, None),
    "Nova 7 Pro": ("Nova 7 Pro", None, None),
    "Nova 7 100": ("Nova 7", 100, None),
    "iPhone 3 nz": ("iPhone", 3, "nz"),
    "machine learning": ("machine learning", None, None),
    "维生素 C": ("维生素 C", None, None),
    "C++ 3": ("C++", 3, None),
    "#include \t 33": ("#include", 33, None),
    "12306\t50\tnz": ("12306", 50, "nz"),
    "台中 0": ("台中", 0, None),
    "台中\t1,200": ("台中", 1200, None),
    "一不做，二不休": ("一不做，二不休", None, None),
    "一不做，二不休，IDIOM": ("一不做，二不休", None, "IDIOM"),
    '"一不做,二不休",IDIOM': ("一不做,二不休", None, "IDIOM"),
    "一不做，二不休\t0\tyibuzuo，erbuxiu": ("一不做，二不休", 0, "yibuzuo，erbuxiu"),
    "成语,12": ("成语", 12, None),
    "云杉,term": ("云杉", None, "term"),
}
UNCLEAR = [
    "脑洞大开,躺平摆烂,云杉科技",
    "脑洞大开\t躺平摆烂",
    "脑洞大开;躺平摆烂",
    "apple,banana,cherry",
    "云杉,iPhone",
    "iPhone,苹果手机",
    "序号,品牌",
    "10,000小时",
    "小米 14 Pro",
    "云杉 5 名词",
    "云杉 n 5",
    "1、云杉",
    "  120 云杉",
    "（1）云杉",
    "云杉 1,000",
    "云杉 0.5",
    "云杉 1.0 n",
    "云杉 5 n # 公司",
    "云杉 n 100 v 20",
    "云杉/n",
    "'yun'shan 云杉",
    "云杉 yun'shan 5",
    "阿司匹林 药品",
    "脑洞大开、躺平摆烂、云杉科技",
    '云杉\t5\t"note',
]


def entries(path):
    return [listed[1:] for listed in read_word_list(path)]


@pytest.mark.parametrize("row", ROWS)
def test_a_row_alone(save, row):
    assert entries(save("words.txt", row)) == [ROWS[row]]


@pytest.mark.parametrize("row", UNCLEAR)
def test_an_unclear_row_is_refused_with_its_line(save, row):
    with pytest.raises(InputError, match=r"words\.txt, line 3: .*one word a line"):
        entries(save("words.txt", f"台中\n\n{row}\n台北"))


@pytest.mark.parametrize("name", ["words.txt", "words.csv", "words.tsv"])
def test_no_row_changes_how_another_is_read(save, name):
    def read(rows):
        try:  # the first row keeps any other from being a header
            return entries(save(name, "\n".join(["台北,1", *rows])))[1:]
        except InputError:
            return None

    chance, pieces = random.Random(0), [*'好好云a7  ,，;|\t"', "nz", "ORG", "IDIOM"]
    rows = [*ROWS, *("".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(300))]
    alone = {row: found for row in rows if (found := read([row])) is not None}
    assert all(found for row, found in alone.items() if "好" in row)
    for _ in range(100):
        chosen = chance.choices(list(alone), k=8)
        assert read(chosen) == [entry for row in chosen for entry in alone[row]]


def test_chinese_words_are_read_as_jieba_reads_them(save, monkeypatch):
    jieba, chance = pytest.importorskip("jieba"), random.Random(0)
    words = ["云杉", "T恤", "1,3-丁二烯", "Edu Trust认证", "一不做，二不休", "C#语言", "好"]
    parts = words, ["", " 0", " 2000"], ["", " n", " medicine"]
    rows = ["".join(map(chance.choice, parts)) for _ in range(300)]
    groups = (jieba.re_userdict.match(row).groups() for row in rows)
    expected = [(word, count and int(count), tag and tag.strip()) for word, count, tag in groups]
    assert entries(path := save("words.txt", "\n".join(rows))) == expected
    monkeypatch.setattr(word_lists, "_USUAL_ROW", re.compile("(?!)"))
    assert entries(path) == expected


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
        ("编号,关键词\nA1,云杉\nA2,小米 14", [("云杉", None, None), ("小米 14", None, None)]),
        ("成语,释义,词频,编号\n画蛇添足,多此一举,12.0,7", [("画蛇添足", 12, None)]),
        ("word,id\n云杉,0\nword,id\n台中,1", [("云杉", None, None), ("台中", None, None)]),
        ("词语 词频 词性\n云杉 5 n", [("云杉", 5, "n")]),
        ("词语\n云杉\n成语", [("云杉", None, None), ("成语", None, None)]),
        ("word,note,type,label\n云杉,None,idiom,PROPER", [("云杉", None, "PROPER")]),
        ("word,note\n云杉,None", [("云杉", None, None)]),
        ("词语,n\n云杉,n", [("词语", None, "n"), ("云杉", None, "n")]),
        ("云杉\n关键词\tkeyword", [("云杉", None, None), ("关键词", None, "keyword")]),
        ("", []),
    ],
)
def test_a_header_names_the_columns(save, text, expected):
    assert entries(save("words.txt", text)) == expected


@pytest.mark.parametrize(
    "text", ["word,count,\n1,3-丁二烯,5", "id,word\n云杉", "成语,画蛇添足\n成语,虎头蛇尾"]
)
def test_a_row_that_does_not_fit_its_header_is_refused(save, text):
    with pytest.raises(InputError, match="line 2: "):
        entries(save("words.csv", text))


@pytest.mark.parametrize(
    "text", ["成语,text\n一鼓作气,他一鼓作气", "序号 词语\n1 云杉", "2,4-滴,5", "1,3-丁二烯"]
)
def test_a_table_that_leaves_the_word_in_doubt_is_refused(save, text):
    with pytest.raises(InputError, match="line 1: "):
        entries(save("words.csv", text))


def test_jiebas_row_is_read_in_a_csv_file_too(save):
    assert entries(save("words.csv", "1,3-丁二烯 3 n")) == [("1,3-丁二烯", 3, "n")]


def test_a_very_long_row_takes_linear_time(save):
    with pytest.raises(InputError, match="unclear"):
        entries(save("words.txt", "云、" * 500_000 + "）"))


def test_json_is_refused(save):
    with pytest.raises(InputError, match="not JSON"):
        entries(save("words.jsonl", '{"text": "云杉"}'))


def test_what_is_left_out_is_told(save, caplog):
    path = save("words.csv", "Mine\n\nword,count\n云杉,1.200\n台中,3?")
    assert list(read_word_list(path)) == [(4, "云杉", None, None), (5, "台中", None, None)]
    title, counts = caplog.messages
    assert "title above line 3" in title
    assert "line 4: left out counts such as '1.200'" in counts


def test_a_list_streams_in_flat_memory(save):
    path = save("words.txt", f"{'云杉' * 50} 5 n\n" * 40_000)
    tracemalloc.start()
    count = sum(1 for _ in read_word_list(path, "utf-8"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 40_000
    assert peak < path.stat().st_size / 4


def test_a_label_is_told_from_a_part_of_speech(save):
    path = save("changes.txt", "躺平摆烂 i\n脑洞大开 3 idiom\n云杉科技 5 PROPER\n青禾科技 5 ORG")
    labels = list(read_changes(path, "PREFAB").values())
    assert labels == ["PREFAB", "IDIOM", "PROPER", "PREFAB"]
    assert read_changes(save("a.txt", "画蛇添足 0\n躺平摆烂 nrt")) == {
        "画蛇添足": "NONE",
        "躺平摆烂": "IDIOM",
    }


@pytest.mark.parametrize(
    "text", ["躺平摆烂,3,NOEN", "躺平摆烂,PREFB,5", "词,词频,标签\n躺平,5,删除"]
)
def test_a_count_hides_no_wrong_label(save, text):
    with pytest.raises(InputError, match="no label"):
        read_changes(save("changes.csv", text))
