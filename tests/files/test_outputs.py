import gzip
import os
from pathlib import Path

import pytest

from spacy_qie.errors import InputError
from spacy_qie.files.outputs import output_file, output_folder


def contents(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_text(encoding="utf-8")
        for path in folder.rglob("*")
    }


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new" / "结果.txt.gz"
    with output_file(path) as stream:
        stream.write("好\n")
        stream.flush()
        assert not path.exists()
    assert gzip.decompress(path.read_bytes()) == "好\n".encode()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("failure", [ValueError, KeyboardInterrupt])
def test_a_failure_harms_nothing(tmp_path, failure):
    (tmp_path / "old.txt").write_text("old")
    for name in ("old.txt", "new.txt"):
        with pytest.raises(failure), output_file(tmp_path / name) as stream:
            stream.write("half")
            raise failure
    with pytest.raises(failure), output_folder(tmp_path / "new") as folder:
        (folder / "a").write_text("half")
        raise failure
    assert contents(tmp_path) == {"old.txt": "old"}


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_safe_under_any_name(tmp_path, link):
    source = tmp_path / "in.txt"
    source.write_text("mine")
    link(source, tmp_path / "alias.txt")
    for name in ("in.txt", "alias.txt"):
        with (
            pytest.raises(InputError, match="also the output"),
            output_file(tmp_path / name, inputs=[source]),
        ):
            pass
    assert source.read_text() == "mine"


def test_replacing_keeps_links_and_permissions(tmp_path):
    private, link = tmp_path / "private.txt", tmp_path / "link.txt"
    private.touch(0o600)
    link.symlink_to(private)
    with output_file(link) as stream:
        stream.write("new")
    assert link.is_symlink()
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with output_file(pipe) as stream:
        stream.write("through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)


def test_a_folder_keeps_what_the_user_put_in_it(tmp_path):
    for name in ("meta", "part-1", "part-2", "notes"):
        (tmp_path / name).write_text("old")
    with output_folder(tmp_path, marker="meta", stale="part-*") as folder:
        (folder / "meta").write_text("new")
        (folder / "part-1").write_text("new")
    assert contents(tmp_path) == {"meta": "new", "part-1": "new", "notes": "old"}


def test_somebody_elses_folder_and_inputs_are_refused(tmp_path):
    (tmp_path / "a.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"), output_folder(tmp_path, marker="m"):
        pass
    with (
        pytest.raises(InputError, match="holds an input"),
        output_folder(tmp_path, inputs=[tmp_path / "a.txt"]) as folder,
    ):
        (folder / "a.txt").write_text("ours")
    assert contents(tmp_path) == {"a.txt": "mine"}


@pytest.mark.parametrize("moves", range(4))
def test_an_interrupted_exchange_is_undone(tmp_path, monkeypatch, moves):
    for name in "ab":
        (tmp_path / name).write_text("old")
    rename, calls = Path.rename, []

    def interrupted(source, destination):
        calls.append(source)
        if len(calls) == moves + 1:
            raise KeyboardInterrupt
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), output_folder(tmp_path) as folder:
        for name in "ab":
            (folder / name).write_text("new")
    assert contents(tmp_path) == {"a": "old", "b": "old"}
