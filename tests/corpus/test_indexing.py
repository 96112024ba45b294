"""Building, extending, resuming and loading an index."""

import gzip
import json
import os
import pickle
import random

import pytest

from spacy_qie import CorpusIndex
from spacy_qie.corpus import indexing
from spacy_qie.corpus.counting import TableSettings
from spacy_qie.corpus.counting import table as counting
from spacy_qie.corpus.indexing import build_index
from spacy_qie.corpus.passages import Reader
from spacy_qie.errors import InputError, MissingError, StorageError
from spacy_qie.files import opener

TEXT = "高等教育很重要。\n他看著我，說高等教育。\n\n\n高等的教育\n \n高等\n\n教育和高等教育ＡＢ\n"


def write(folder, name, text=TEXT, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def long_text(seed=0, lines=600):
    rng = random.Random(seed)
    made = ("".join(rng.choices("天地玄黄，", k=rng.choice([0, 9, 30]))) for _ in range(lines))
    return "\n".join(made)


def table_of(index):
    return [
        (level.codes.tolist(), level.frequency.tolist(), level.window_frequency.tolist())
        for level in map(index.ngrams.__getitem__, range(1, 7))
    ]


@pytest.fixture
def index(tmp_path):
    return build_index(write(tmp_path, "a.txt"), tmp_path / "index")


def test_counts_stop_at_documents(index):
    hit = index.cpr("高等教育")
    assert (hit.frequency, hit.window_frequency, hit.score, hit.strength) == (3, 4, 0.75, "strong")
    assert index.cpr("很重要").score is None
    assert index.cpr("无此") == (0, 0)
    assert index.frequency("\0") == 0


def test_scripts_and_widths_count_as_one_and_the_text_stays(index):
    assert index.frequencies(["他看着我,说", "AB", "ab"]).tolist() == [1, 1, 0]
    assert index.contexts("看着", width=3)[0][:3] == ("他", "看著", "我，說")


def test_without_folding_the_scripts_stay_apart(tmp_path):
    index = build_index(write(tmp_path, "a.txt", "頭髮 發展 发展"), tmp_path / "index", fold=False)
    assert index.frequencies("髮發发").tolist() == [1, 1, 1]


@pytest.mark.parametrize("block", [7, 50, 1 << 18])
def test_lines_and_counts_do_not_depend_on_blocks(tmp_path, monkeypatch, block):
    text = "\n \n" + long_text(lines=150).replace("，\n\n", "，\n\t\n\n\n\n")
    file = write(tmp_path, "a.txt", text)
    expected = table_of(build_index(file, tmp_path / "plain"))
    monkeypatch.setattr(opener, "BLOCK_BYTES", block)
    reader = Reader(encoding="utf-8")
    index = build_index(file, tmp_path / "index", reader=reader, shard_size=400)
    lines = [n for n, line in enumerate(text.split("\n"), 1) for _ in range(line.count("天"))]
    assert [context.line for context in index.contexts("天", None)] == lines
    assert table_of(index) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "cp950"])
def test_a_corpus_as_users_save_it(tmp_path, encoding):
    text = "他們說高等教育很重要，這是國家發展的基礎。\n\n" * 5
    saved = tmp_path / "語料.txt.gz"
    saved.write_bytes(gzip.compress(text.replace("\n", "\r\n").encode(encoding)))
    clean = build_index(write(tmp_path, "a.txt", text), tmp_path / "clean")
    assert table_of(build_index(saved, tmp_path / "index")) == table_of(clean)


def test_a_record_is_one_document(tmp_path):
    records = [{"text": "高\n\n等"}, {"text": ""}, {"text": "高"}, {"text": "等"}]
    file = write(tmp_path, "a.jsonl", "\n".join(map(json.dumps, records)))
    index = build_index(file, tmp_path / "index")
    assert index.cpr("高等") == (0, 1)
    assert [(line.source, line.line) for line in index.contexts("等")] == [
        (str(file), n) for n in (1, 4)
    ]


def test_files_are_added_once_and_replaced_on_request(tmp_path, index):
    other = write(tmp_path, "b.txt", "高等教育")
    assert build_index([other, other], index.folder).frequency("高等教育") == 4
    assert build_index([tmp_path / "a.txt", other], index.folder).frequency("高等教育") == 4
    replaced = build_index(other, index.folder, replace=True)
    assert replaced.frequency("高等教育") == 1
    assert {file.name for file in index.folder.glob("[!.]*")} == {
        "index.json",
        *replaced.manifest.files,
    }


def test_a_changed_file_is_read_again(tmp_path, index):
    assert build_index(write(tmp_path, "a.txt", "高等教育"), index.folder).frequency("高等") == 1


def test_a_file_is_read_again_with_other_options(tmp_path):
    file = write(tmp_path, "a.jsonl", '{"text": "高等", "title": "教育"}')
    build_index(file, tmp_path / "index")
    index = build_index(file, tmp_path / "index", reader=Reader(field="title"))
    assert index.frequencies(["高等", "教育"]).tolist() == [0, 1]


def test_a_moved_or_touched_file_is_not_counted_twice(tmp_path, index):
    (tmp_path / "moved").mkdir()
    moved = (tmp_path / "a.txt").rename(tmp_path / "moved" / "a.txt")
    assert build_index(moved, index.folder).frequency("高等教育") == 3
    os.utime(moved, (1, 1))
    assert build_index(moved, index.folder).frequency("高等教育") == 3


def test_files_that_are_gone_stay_in_the_index(tmp_path, index):
    (tmp_path / "a.txt").unlink()
    assert (
        build_index(write(tmp_path, "b.txt", TEXT + "。"), index.folder).frequency("高等教育") == 6
    )


def test_adding_keeps_the_settings_of_the_table(tmp_path):
    build_index(write(tmp_path, "a.txt"), tmp_path / "index", table=TableSettings(3, 2, 5))
    table = build_index(write(tmp_path, "b.txt"), tmp_path / "index").ngrams
    assert (table.max_length, table.min_frequency, table.window) == (3, 2, 5)
    table = build_index(tmp_path / "b.txt", tmp_path / "index", table={"window": 9}).ngrams
    assert (table.max_length, table.min_frequency, table.window) == (3, 2, 9)


@pytest.mark.parametrize("block", [300, 1 << 18])
def test_a_file_is_taken_up_again_after_any_shard(tmp_path, monkeypatch, block):
    monkeypatch.setattr("spacy_qie.corpus.passages.PASSAGE_LENGTH", 7)
    file, folder = write(tmp_path, "a.txt", long_text(lines=200)), tmp_path / "index"
    expected = build_index(file, folder, table=False, shard_size=200).contexts("天", None)
    monkeypatch.setattr(opener, "BLOCK_BYTES", block)
    for kept in range(1, 6):
        manifest = CorpusIndex.from_disk(folder).manifest
        del manifest.shards[kept:]
        (folder / "index.json").unlink()
        manifest.write(folder / "unfinished.json")
        index = build_index(file, folder, table=False, shard_size=200)
        assert index.manifest.shards[:kept] == manifest.shards
        assert index.contexts("天", None) == expected


@pytest.mark.parametrize(
    ("module", "step"),
    [(indexing, "write_shard"), (counting, "count_endings"), (counting, "count_windows")],
)
def test_an_interrupted_run_harms_nothing_and_resumes(tmp_path, monkeypatch, index, module, step):
    monkeypatch.setattr(opener, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(counting, "PART_SIZE", 5000)
    monkeypatch.setattr(counting, "CHECKPOINT_SECONDS", 0)
    file, calls, real = write(tmp_path, "long.txt", long_text()), [], getattr(module, step)

    def counted(*arguments):
        calls.append(step)
        if len(calls) in failing:
            raise KeyboardInterrupt
        return real(*arguments)

    def build(folder):
        calls.clear()
        return build_index(file, folder, replace=True, shard_size=1000, jobs=1)

    monkeypatch.setattr(module, step, counted)
    failing = ()
    whole, all_calls = build(tmp_path / "whole"), len(calls)
    failing = (3,)
    with pytest.raises(KeyboardInterrupt):
        build(index.folder)
    assert CorpusIndex.from_disk(index.folder).frequency("高等教育") == 3
    failing = ()
    resumed = build(index.folder)
    assert len(calls) == all_calls - 2
    assert table_of(resumed) == table_of(whole)
    assert resumed.contexts("天地玄") == whole.contexts("天地玄")


def test_a_bad_file_leaves_the_index_as_it_was(tmp_path, index):
    with pytest.raises(InputError, match=r"b\.jsonl, line 2"):
        build_index(write(tmp_path, "b.jsonl", '{"text": "高等教育"}\n{'), index.folder)
    assert build_index(write(tmp_path, "c.txt", "你好"), index.folder).frequency("高等教育") == 3


def test_two_runs_cannot_write_one_index(tmp_path, index):
    def second_run(_):
        build_index(tmp_path / "a.txt", index.folder)

    with pytest.raises(InputError, match="Another run"):
        build_index(write(tmp_path, "b.txt", "新"), index.folder, progress=second_run)


def test_refusals_say_what_to_do(tmp_path, index):
    with pytest.raises(InputError, match="corpus is empty"):
        build_index(write(tmp_path, "empty.txt", " \n\n"), tmp_path / "new")
    assert not (tmp_path / "new").exists()
    with pytest.raises(InputError, match="holds other files"):
        build_index(tmp_path / "a.txt", tmp_path)
    with pytest.raises(InputError, match="`replace=True`"):
        build_index(tmp_path / "a.txt", index.folder, fold=False)
    with pytest.raises(MissingError, match="no corpus index"):
        CorpusIndex.from_disk(tmp_path / "nowhere")
    with pytest.raises(MissingError, match="`table=False`"):
        _ = build_index(tmp_path / "a.txt", tmp_path / "bare", table=False).ngrams
    for ngram, window in ("高", 20), ("高" * 13, 20), ("", 20), ("高等", 0), ("高等", 10**6):
        with pytest.raises(InputError):
            index.cpr(ngram, window)


def test_a_newer_index_is_refused(index):
    path = index.folder / "index.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))
    with pytest.raises(StorageError, match="upgrade spacy-qie"):
        CorpusIndex.from_disk(index.folder)


@pytest.mark.parametrize("name", ["index", "shard", "ngrams", "windows"])
@pytest.mark.parametrize("harm", ["cut", "empty", "altered"])
def test_damage_is_named_and_the_advice_mends_it(tmp_path, index, name, harm):
    [path] = index.folder.glob(f"{name}*")
    data = path.read_bytes()
    path.unlink()
    altered = bytes(byte ^ 0x55 for byte in data[:40]) + data[40:]
    path.write_bytes({"cut": data[: len(data) // 2], "empty": b"", "altered": altered}[harm])
    with pytest.raises(StorageError, match=r"damaged.*`replace=True`"):
        _ = CorpusIndex.from_disk(index.folder).ngrams
    assert table_of(build_index(tmp_path / "a.txt", index.folder, replace=True)) == table_of(index)


def test_an_index_pickles_as_its_path(index):
    assert pickle.loads(pickle.dumps(index)).cpr("高等") == index.cpr("高等")
