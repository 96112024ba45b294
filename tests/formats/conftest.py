import json
from pathlib import Path

import pytest
import spacy

from spacy_qie.cli import main


@pytest.fixture(scope="package")
def pipeline():
    """zh_qie for the commands, which change its settings and so must not share `nlp`."""
    return spacy.load("zh_qie")


@pytest.fixture
def qie(pipeline, tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder and gives its output. A failure raises SystemExit."""
    load = spacy.load

    def run(*arguments):
        is_plain = not {"--words", "--expressions", "--mode", "--model", "edit"} & set(arguments)
        monkeypatch.setattr(spacy, "load", (lambda *_, **__: pipeline) if is_plain else load)
        capsys.readouterr()
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            if stop.code:
                raise
        output, run.messages = capsys.readouterr()
        return output

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def save(tmp_path):
    """Writes a string, or records as JSONL, and gives the file's name."""

    def save(name, content, encoding="utf-8"):
        if not isinstance(content, str):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
        (tmp_path / name).write_bytes(content.encode(encoding))
        return name

    return save


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]
