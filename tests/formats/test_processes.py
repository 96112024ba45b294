"""What only a real process shows: pipes, signals, locales, terminals and workers."""

import itertools
import os
import signal
import subprocess
import sys
import time

import pytest

from spacy_qie.files.records import Record
from spacy_qie.formats import jsonl, stream

QIE = [sys.executable, "-m", "spacy_qie"]
LINE = "他总能化险为夷。好久不见！\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def numbered():
    return (Record(f"第{n}次{LINE}", "a.txt", n, {}) for n in itertools.count())


@pytest.mark.parametrize("processes", [1, 2])
def test_an_endless_input_streams_in_order(pipeline, processes):
    texts = stream.Texts([], numbered(), processes, batch_characters=500)
    with texts.cleanup:
        found = list(itertools.islice(jsonl.render(pipeline, texts), 200))
    first = stream.Texts([], itertools.islice(numbered(), 200))
    assert found == list(jsonl.render(pipeline, first))


def test_threads_keep_the_order_of_lines(qie, save):
    lines = [f"第{n}次{LINE.strip()}" for n in range(20_000)]
    found = qie("tokenize", save("a.txt", "\n".join(lines))).splitlines()
    assert [line.replace(" ", "") for line in found] == lines


def test_the_vocabulary_stays_small_and_the_words_right(pipeline, monkeypatch):
    monkeypatch.setattr(stream, "ZONE_WORDS", 100)
    records = [Record(f"化险为夷 {n}", "a.txt", n, {}) for n in range(2000)]
    before = len(pipeline.vocab.strings)
    for n, line in enumerate(jsonl.render(pipeline, stream.Texts([], records, 1, 1000))):
        assert f'"tokens": ["化险为夷", "{n}"]' in line
        assert len(pipeline.vocab.strings) < before + 300
    assert n == 1999


def test_spawned_workers_give_the_same(qie, save):
    name = save("a.txt", LINE * 2000)  # more than one batch
    program = (
        "import multiprocessing as m, spacy_qie.cli as c; m.set_start_method('spawn'); c.main()"
    )
    arguments = ["annotate", name, "-f", "jsonl"]
    output = subprocess.check_output([sys.executable, "-c", program, *arguments, "-n", "2"])
    assert output.decode() == qie(*arguments)


def test_a_locale_that_is_not_utf8_changes_nothing(qie, save):
    records = [{"正文": LINE}]
    arguments = ["--field", "正文", "-f", "html", save("新闻.jsonl", records, "gbk"), "-"]
    arguments += ["--input-format", "jsonl"]
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    piped = '{"正文": "画蛇添足"}'.encode("utf-16")
    done = subprocess.run(
        [*QIE, "annotate", *arguments], input=piped, env=os.environ | locale, capture_output=True
    )
    assert done.stderr == b""
    page = qie(
        "annotate", *arguments[:5], save("standard input", [{"正文": "画蛇添足"}]), *arguments[6:]
    )
    assert done.stdout.decode() == page


@posix_only
def test_a_closed_pipe_ends_quietly(qie, save):
    command = [*QIE, "annotate", save("a.txt", LINE * 20_000), "-n", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"expression" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_old_output(tmp_path, number):
    (output := tmp_path / "out.txt").write_text("old")
    with subprocess.Popen(
        [*QIE, "tokenize", "-", "-o", output],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(LINE.encode() * 20_000)
        while not any(draft.stat().st_size for draft in tmp_path.glob(".qie-*/*")):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + number
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "old")


def test_help_imports_nothing_heavy():
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", *QIE[1:], "-h"], capture_output=True
    )
    assert b"annotate" in imported.stdout
    assert not {b"numpy", b"numba", b"spacy"} & set(imported.stderr.split())


def test_a_progress_bar_shows_only_on_a_terminal(qie, save, monkeypatch):
    qie("tokenize", save("a.txt", LINE), "-o", "out.txt")
    assert qie.messages == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    qie("tokenize", "a.txt", "-o", "out.txt")
    assert f"/{len(LINE.encode())}" in qie.messages


@pytest.mark.parametrize("command", ["tokenize a.txt", "explain 个人计算机"])
def test_commands_that_make_no_doc_do_not_import_spacy(command, tmp_path):
    (tmp_path / "a.txt").write_text("个人计算机", "utf-8")
    arguments = [sys.executable, "-X", "importtime", *QIE[1:], *command.split()]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "个人 计算机" in done.stdout
    assert " numba\n" in done.stderr and " spacy\n" not in done.stderr
