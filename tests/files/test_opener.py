import bz2
import gzip
import io
import lzma
import os
import random
import re
import sys

import pytest

from spacy_qie.errors import InputError, MissingError
from spacy_qie.files import opener
from spacy_qie.files.records import find_files, read_documents, read_lines, read_records

SIMPLIFIED = ["救援人员全力以赴，终于使船员化险为夷。", "", "Nova 7 好久不见！"]
TRADITIONAL = ["救援人員全力以赴，終於使船員化險為夷～", "", "Nova 7 好久不見！"]


def saved(tmp_path, data, name="文本.txt"):
    path = tmp_path / name
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("lines", "encoding", "bom"),
    [
        (SIMPLIFIED, "utf-8", ""),
        (SIMPLIFIED, "utf-8", "\ufeff"),
        (SIMPLIFIED, "utf-16-le", "\ufeff"),
        (SIMPLIFIED, "utf-16-be", "\ufeff"),
        (SIMPLIFIED, "gbk", ""),
        (TRADITIONAL, "gbk", ""),
        (TRADITIONAL, "cp950", ""),
        ([*SIMPLIFIED, "𠮷㐬🙂"], "gb18030", ""),
    ],
)
def test_every_way_of_saving_reads_the_same(tmp_path, lines, encoding, bom, line_end):
    path = saved(tmp_path, (bom + line_end.join(lines)).encode(encoding))
    assert list(read_lines(path)) == lines
    assert list(read_lines(path, encoding)) == lines


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".BZ2", bz2), (".xz", lzma)])
def test_compressed_files_whole_and_cut_short(tmp_path, suffix, module):
    data = module.compress("\n".join(SIMPLIFIED).encode("gbk"))
    path, read = saved(tmp_path, data, f"a.txt{suffix}"), []
    assert list(read_lines(path, progress=read.append)) == SIMPLIFIED
    assert sum(read) == len(data)
    for damaged in (data[:-9], b"plain text, not compressed at all"):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=f"a.txt{suffix} cannot be read"):
            list(read_lines(path))


def test_standard_input(monkeypatch):
    data = "\r\n".join(TRADITIONAL).encode("cp950")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "ascii"))
    assert list(read_lines("-")) == TRADITIONAL


@pytest.mark.parametrize("preface", [10_000, 100_000])
def test_chinese_after_much_ascii_is_still_detected(tmp_path, preface):
    path = saved(tmp_path, b"English\n" * preface + SIMPLIFIED[0].encode("gbk"))
    assert list(read_lines(path))[-1] == SIMPLIFIED[0]


@pytest.mark.parametrize("bytes_in_block", [1, 2, 3])
@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "cp950"])
def test_chinese_may_begin_at_the_very_end_of_a_block(tmp_path, encoding, bytes_in_block):
    preface = b"\n" * (opener.BLOCK_BYTES - bytes_in_block)
    path = saved(tmp_path, preface + TRADITIONAL[0].encode(encoding))
    assert list(read_lines(path))[-1] == TRADITIONAL[0]


@pytest.mark.parametrize("word", ["你好", "雲杉科技", "腦洞大開,IDIOM", "畫蛇添足\t12\t一心一意"])
@pytest.mark.parametrize("encoding", ["gbk", "cp950"])
def test_a_list_of_one_word_is_read(tmp_path, word, encoding):
    assert list(read_lines(saved(tmp_path, word.encode(encoding)))) == [word]


@pytest.mark.parametrize("text", ["да", "25°×3", "może", "İ", "שלום", "سلام"])
def test_a_little_utf_8_of_other_languages_is_read(tmp_path, text):
    assert list(read_lines(saved(tmp_path, text))) == [text]


def test_a_little_gbk_in_much_markup_is_read(tmp_path):
    lines = [
        f'{{"id": {n}, "lemma": "{c}", "start": 0, "ws": false}}'
        for n, c in enumerate(SIMPLIFIED[0] * 9)
    ]
    assert list(read_lines(saved(tmp_path, "\n".join(lines).encode("gbk")))) == lines


@pytest.mark.parametrize("good_lines", [3, 20_000])
def test_bad_bytes_name_the_file_the_line_and_the_option(tmp_path, good_lines):
    path = saved(tmp_path, f"{SIMPLIFIED[0]}\n".encode() * good_lines + b"\xff\xfe\n")
    with pytest.raises(InputError, match=f"文本.txt, line {good_lines + 1}: .*`encoding=`"):
        list(read_lines(path))


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        ("化险为夷".encode() * 9 + b"\xe5\x8c", None, "utf-8 fails"),
        ("化险为夷".encode("gbk"), "utf-8", "utf-8 fails"),
        (b"PK\x03\x04" + bytes(range(256)), None, "not plain text"),
        ("".join(TRADITIONAL * 2).encode("cp950") + b"\x81\x40", None, "unclear.*`encoding=`"),
        ("Die Bürger müssen öfter wählen".encode("cp1252"), None, "unclear.*`encoding=`"),
        ("售价20".encode("gbk") + b"\x80\n", None, "line 1: .*€ of Windows GBK"),
        ("好\r好\r".encode("gbk") + b"\xff\r", "gbk", "line 3: .*gbk fails"),
        ("上\n上".encode("utf-16") + b"\0\xdc\n\0", "utf-16", "line 2: "),
        (b"a\x80\n", "utf-8", "utf-8 fails"),
        (b"text", "klingon", "no encoding 'klingon'"),
        (b"text", "hex", "no encoding 'hex'"),
    ],
)
def test_what_cannot_be_decoded_is_refused(tmp_path, data, encoding, message):
    with pytest.raises(InputError, match=message):
        list(read_lines(saved(tmp_path, data), encoding))


@pytest.mark.parametrize("encoding", ["gbk", "cp936", "GB18030", "gb2312"])
def test_the_euro_of_windows_gbk_is_read_anywhere(tmp_path, monkeypatch, encoding):
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(chance.choices("€€5a好", k=chance.randint(1, 6)))
        monkeypatch.setattr(opener, "BLOCK_BYTES", chance.randint(1, 8))
        data = b"\x80".join(part.encode("gbk") for part in text.split("€"))
        assert list(read_lines(saved(tmp_path, data), encoding)) == [text]


def test_a_later_euro_needs_no_encoding(tmp_path):
    path = saved(tmp_path, f"{SIMPLIFIED[0]}\n".encode("gbk") * 200 + b"20\x80")
    assert list(read_lines(path))[-1] == "20€"


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(opener, "MAX_LINE_CHARACTERS", 100)
    with pytest.raises(InputError, match="over 100 characters"):
        list(read_lines(saved(tmp_path, "好" * 101)))


def test_blocks_of_any_size_give_the_plain_definition(tmp_path, monkeypatch):
    chance = random.Random(0)
    for _ in range(300):
        pieces = ["\n", "\n", "\r\n", " ", "\u3000", "好", "a", "🙂", "\u2028"]
        text = "".join(chance.choices(pieces, k=chance.randrange(30)))
        encoding = chance.choice(["utf-8", "utf-16", "gb18030"])
        monkeypatch.setattr(opener, "BLOCK_BYTES", chance.randrange(1, 12))
        path = saved(tmp_path, text.encode(encoding))
        lines = re.split("\r?\n", re.sub("\r?\n\\Z", "", text)) if text else []
        assert list(read_lines(path, encoding)) == lines
        joined = "\n".join(line if line.strip() else "" for line in lines).strip("\n")
        documents = re.split("\n\n+", joined) if joined else []
        assert list(read_documents(path, encoding)) == documents


def test_folders_give_their_texts_in_order(tmp_path):
    for name in ("b.md", "a.txt.gz", "sub/c.JSONL", "logo.png", ".git/d.txt", "._a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    expected = [str(tmp_path / name) for name in ("a.txt.gz", "b.md", "sub/c.JSONL")]
    assert find_files(tmp_path) == expected


def test_a_folder_gives_its_tables_and_says_what_it_leaves_out(tmp_path, caplog):
    for name, text in {
        "a.txt": "一",
        "b.csv": "id,text\n1,二",
        "c.TSV": "text\n三",
        "d.json": '{"text": "四"}',
        "e.ndjson": '{"text": "五"}',
        "package.json": '{\n"name": "site"\n}',
        "reviews.csv": "id,正文\n1,六",
        "report.docx": "",
        "report.pdf": "",
    }.items():
        saved(tmp_path, text, name)
    assert list(read_documents(tmp_path)) == list("一二三四五")
    left_out = ["package.json, line 1", "reviews.csv, line 1: no column", "2 files like .*docx"]
    assert all(re.search(*pair) for pair in zip(left_out, caplog.messages, strict=True))
    assert list(read_documents(tmp_path, field="正文")) == list("一六")


def test_a_folder_of_other_tables_names_their_columns(tmp_path):
    saved(tmp_path, "id,正文\n1,六", "reviews.csv")
    with pytest.raises(InputError, match=r"holds no text.*id,正文"):
        find_files(tmp_path)


def test_folders_that_link_to_each_other_are_read_once(tmp_path):
    for name, other in "ab", "ba":
        (tmp_path / name).mkdir()
        (tmp_path / name / "text.txt").touch()
        (tmp_path / name / "link").symlink_to(tmp_path / other)
    assert len(find_files(tmp_path)) == 2


def test_missing_files_and_empty_folders(tmp_path):
    with pytest.raises(MissingError, match="no file or folder"):
        find_files([tmp_path / "absent.txt"])
    with pytest.raises(InputError, match="holds no"):
        find_files([tmp_path])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_from_a_gbk_archive_can_be_written_out(tmp_path):
    saved(tmp_path, "好", os.fsdecode("新闻.txt".encode("gbk")))
    [record] = read_records(tmp_path)
    assert record.text == "好"
    assert record.path.encode().endswith(b".txt")
