"""An index knows a text by its content: none is lost, and none counts twice."""

import gzip
import io
import lzma
import os
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest
import spacy

from spacy_qie import CorpusIndex
from spacy_qie.corpus import indexing
from spacy_qie.corpus.counting import table as counting
from spacy_qie.corpus.indexing import build_index
from spacy_qie.corpus.passages import Reader
from spacy_qie.errors import InputError, MissingError
from spacy_qie.files import opener
from spacy_qie.pipeline.word_reader import WordReader

STORED = Path(__file__).parents[1] / "stored"
JAN, FEB, MAR = (f"{month}月的天气很好，我们去看电影。\n" for month in "一二三")
BEANS = "We spill the beans.\n\nThey spill the tea.\n" * 3


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, text, encoding="utf-8"):
    compress = {".gz": gzip.compress, ".xz": lzma.compress}.get(Path(name).suffix, bytes)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(compress(text.encode(encoding)))
    return name


def pipe(monkeypatch, text):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    return "-"


def add(*names, **options):
    """Each month that the index then holds, with the name of its file."""
    index = build_index(names, "index", table=False, **options)
    return sorted((line.left, Path(line.source).as_posix()) for line in index.contexts("月", None))


def test_another_file_of_the_same_name_and_size_is_added():
    add(save("jan/part.txt", JAN))
    shutil.rmtree("jan")
    assert add(save("feb/part.txt", FEB)) == [("一", "jan/part.txt"), ("二", "feb/part.txt")]


@pytest.mark.parametrize("name", ["new/a.txt", "b.txt", "a.txt.gz", "b.md.xz"])
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_text_in_another_file_only_gets_its_name(name, encoding, end):
    add(save("a.txt", JAN))
    shards = set(Path("index").glob("shard*"))
    Path("a.txt").unlink()
    assert add(save(name, JAN.replace("\n", end), encoding)) == [("一", name)]
    assert set(Path("index").glob("shard*")) == shards


def test_copies_count_once_until_one_changes(caplog):
    assert add(save("a.txt", JAN), save("b.txt", JAN)) == [("一", "a.txt")]
    assert caplog.messages == ["Counted once, since the index has the same text: b.txt"]
    assert add(save("a.txt", FEB)) == [("一", "b.txt"), ("二", "a.txt")]


def test_a_change_is_seen_under_the_same_size_and_time(caplog):
    add(save("a.txt", JAN))
    before = Path("a.txt").stat()
    os.utime(save("a.txt", FEB), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert add("a.txt") == [("二", "a.txt")]
    assert caplog.messages == ["Changed, so the earlier text has left the index: a.txt"]


def test_two_files_swap_names():
    add(save("a.txt", JAN), save("b.txt", FEB))
    assert add(save("a.txt", FEB), save("b.txt", JAN)) == [("一", "b.txt"), ("二", "a.txt")]


def test_rotated_logs_keep_the_one_that_falls_off_the_end():
    add(save("log.txt", FEB), save("log.1.txt", JAN))
    Path("log.txt").replace("log.1.txt")
    expected = [("一", "log.1.txt"), ("三", "log.txt"), ("二", "log.1.txt")]
    assert add(save("log.txt", MAR), "log.1.txt") == add("log.txt", "log.1.txt") == expected


def test_a_deleted_file_outlasts_a_change_to_its_neighbours(caplog):
    add(save("a.txt", MAR), save("b.txt", FEB))
    Path("b.txt").unlink()
    assert add(save("a.txt", JAN)) == [("一", "a.txt"), ("二", "b.txt")]
    assert "Gone, but the text stays in the index: b.txt" in caplog.messages


def test_standard_input_is_known_by_its_text_too(monkeypatch, caplog):
    assert add(pipe(monkeypatch, JAN)) == [("一", "standard input")]
    assert not caplog.messages
    assert add(pipe(monkeypatch, JAN)) == [("一", "standard input")]
    assert add(save("a.txt", JAN), pipe(monkeypatch, FEB)) == [
        ("一", "a.txt"),
        ("二", "standard input"),
    ]
    assert add(save("a.txt", MAR)) == [("三", "a.txt"), ("二", "standard input")]
    with pytest.raises(InputError, match=r"^standard input, line 1"):
        add(pipe(monkeypatch, "{"), reader=Reader(kind="jsonl"))
    assert not list(Path("index").glob(".qie-*"))


def test_options_count_only_if_they_give_another_text(monkeypatch):
    record = '{"text": "一月", "title": "二月"}\n'
    add(save("a.jsonl", record))
    same = Reader(kind="jsonl", encoding="utf-8")
    assert add(pipe(monkeypatch, record), reader=same) == [("一", "a.jsonl")]
    titles = add(save("b.jsonl", record), reader=Reader(field="title"))
    assert titles == [("一", "a.jsonl"), ("二", "b.jsonl")]


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of a file's last change")
def test_an_untouched_file_is_not_opened_again(monkeypatch):
    add(save("a.txt", JAN))
    monkeypatch.setattr("spacy_qie.corpus.passages.read_blocks", None)
    assert add("a.txt") == [("一", "a.txt")]


def test_a_damaged_index_asks_for_the_files_that_are_gone():
    add(save("a.txt", JAN))
    next(Path("index").glob("shard*")).unlink()
    assert add(save("b.txt", FEB)) == [("一", "a.txt"), ("二", "b.txt")]
    next(Path("index").glob("shard*")).unlink()
    Path("a.txt").unlink()
    with pytest.raises(MissingError, match=r"a\.txt cannot be read again.*`replace=True`"):
        add("b.txt")


@pytest.mark.parametrize("words", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_any_history_of_files_gives_the_index_of_its_texts(monkeypatch, seed, words):
    """Files come, go, move and change, and some runs are interrupted."""
    monkeypatch.setattr(opener, "BLOCK_BYTES", 64)
    rng, write_shard = random.Random(seed), indexing.write_shard
    reader = WordReader(spacy.blank("en")) if words else Reader()
    files, deleted = {}, []

    def new_text():
        lines = [
            rng.choices("天地玄黄宇宙", k=rng.choice([0, 6])) for _ in range(rng.randrange(30))
        ]
        return "\n".join(map(" ".join, [*lines, ["天", str(rng.random())]]))

    def failing(*arguments):
        if rng.random() < 0.3:
            raise KeyboardInterrupt
        write_shard(*arguments)

    def contents(index):
        lines = Counter(line[:3] + line[4:] for line in index.contexts("天", None))
        return lines, index.cpr(["天", "地"]), index.ngrams[2].window_frequency.sum()

    for step in range(12):
        old, new = rng.choice([*files] or [""]), f"{step}.txt" + rng.choice(["", ".gz"])
        action = rng.choice(["add", "edit", "move", "copy", "delete"]) if len(files) > 1 else "add"
        target = old if action == "edit" else new
        if action != "delete":
            files[target] = files[old] if action in ("move", "copy") else new_text()
            save(target, files[target])
        if action in ("move", "delete"):
            Path(old).unlink()
            deleted += {files.pop(old)} - set(files.values())
        options = {"reader": reader, "shard_size": 60, "jobs": 1}
        with monkeypatch.context() as patch:
            patch.setattr(indexing, "write_shard", failing)
            try:
                index = build_index(files, "index", **options)
            except KeyboardInterrupt:
                index = None
        index = index or build_index(files, "index", **options)
        texts = [save(f"fresh/{n}.txt", t) for n, t in enumerate({*files.values(), *deleted})]
        assert contents(index) == contents(build_index(texts, f"fresh/{step}", reader=reader))


def test_characters_of_format_1_are_recognised():
    index = CorpusIndex.from_disk(shutil.copytree(STORED / "1" / "index", "index"))
    story = index.corpus.text(2, len(index))
    assert build_index(save("a.txt", "化险为夷"), "index").frequency("化险为夷") == 4
    index = build_index(save("story.txt.gz", story), "index")
    assert [line.source for line in index.contexts("化险为夷")] == ["story.txt.gz"] * 3 + ["a.txt"]


@pytest.mark.parametrize("version", "12")
def test_a_stored_index_of_words_opens_and_grows(version):
    def add_words(name, text):
        reader = WordReader(spacy.blank("en"))
        index = build_index(save(name, text), "index", reader=reader, fold=False)
        return Counter(line.source for line in index.contexts("the", None))

    index = CorpusIndex.from_disk(shutil.copytree(STORED / version / "words", "index"))
    assert (index.cpr("spill the"), index.summary()) == ((6, 6), "60 words from 2 files")
    assert index.contexts("ice", 1, 2) == [("break the ", "ice", ".", "feb.txt", 4)]
    assert add_words("old.txt.xz", BEANS) == {"old.txt.xz": 6, "feb.txt": 6}
    assert add_words("new.txt", BEANS.replace("tea", "ink"))["new.txt"] == 6
    assert add_words("old.txt.xz", "the end") == {"old.txt.xz": 1, "feb.txt": 6, "new.txt": 6}


@pytest.fixture
def windows(monkeypatch):
    """Refuse to delete or replace a file that this process has mapped, as Windows does."""
    if not (maps := Path("/proc/self/maps")).exists():
        pytest.skip("only Linux lists the mapped files")

    def guarded(function):
        def refusing(*paths, **options):
            if any(f"{Path(path).resolve()}\n" in maps.read_text() for path in paths):
                raise PermissionError(13, "The file is in use")
            return function(*paths, **options)

        return refusing

    for name in "unlink", "replace", "rename":
        monkeypatch.setattr(Path, name, guarded(getattr(Path, name)))


def leftovers(index):
    return {path.name for path in index.folder.glob("*.bin")} - index.manifest.files


def test_on_windows_a_run_leaves_nothing_of_its_own_mapped(windows):
    build_index([save("a.txt", JAN * 3), save("b.txt", FEB * 3)], "index")
    assert not leftovers(build_index(save("c.txt", MAR * 3), "index"))
    assert not leftovers(build_index(save("a.txt", JAN), "index"))


def test_on_windows_an_open_index_stays_whole_and_is_cleared_later(windows):
    opened = build_index(save("a.txt", JAN * 3), "index")
    assert leftovers(build_index(save("a.txt", FEB * 3), "index")) == opened.manifest.files
    assert opened.cpr("一月") == (3, 3)
    del opened
    assert not leftovers(build_index("a.txt", "index"))


def test_on_windows_counting_resumes_from_its_checkpoint(windows, monkeypatch):
    calls, count_windows = [], counting.count_windows

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return count_windows(*arguments)

    monkeypatch.setattr(counting, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(counting, "count_windows", failing)
    files = [save(f"{n}.txt", JAN * n) for n in range(1, 6)]
    with pytest.raises(KeyboardInterrupt):
        build_index(files, "index", shard_size=1, jobs=1)
    assert build_index(files, "index", shard_size=1).cpr("一月") == (15, 15)


def test_a_file_that_was_moved_and_edited_is_told_of(caplog):
    add(save("old/a.txt", JAN))
    Path("old").rename("new")
    add(save("new/a.txt", JAN + FEB))
    assert "Gone, but the text stays in the index: old" in caplog.text


def test_a_dangling_link_is_named():
    save("texts/a.txt", JAN)
    Path("texts/b.txt").symlink_to("absent")
    with pytest.raises(MissingError, match=r"b\.txt"):
        add("texts")
