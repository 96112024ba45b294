"""The workflow's wiring and first step. CI runs the whole of it on the sample."""

import shutil
from pathlib import Path

import pytest
from weasel.util import load_project_config

from spacy_qie.cli.prepare import prepare
from spacy_qie.errors import MissingError, StorageError

ROOT = Path(__file__).parents[1]


def test_each_step_of_all_needs_only_data_or_what_earlier_steps_made():
    project = load_project_config(ROOT, overrides={"vars.data": "assets/sample"})
    steps = {command["name"]: command for command in project["commands"]}
    made = [Path("training/zh_qie/gold")]
    for step in map(steps.get, project["workflows"]["all"]):
        for need in map(Path, step.get("deps", [])):
            is_made = any(need.is_relative_to(path) or path.parent == need for path in made)
            assert is_made or (need.parts[0] != "training" and (ROOT / need).exists())
            assert ", " not in str(need)
        made += map(Path, step.get("outputs", []))
    assert [name for name, step in steps.items() if "packages/" in str(step["script"])] == [
        "release"
    ]


def test_missing_and_damaged_assets_are_named(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = Path("assets/corpus"), Path("assets/lexicon"), Path("assets/gold")
    arguments = *folders, Path("out"), ROOT / "project.yml"
    with pytest.raises(MissingError, match=r"assets.corpus.*spacy project assets"):
        prepare(*arguments)
    shutil.copytree(sample, "assets")
    with pytest.raises(MissingError, match="xinwenlianbo is missing"):
        prepare(*arguments)
    for name in ("xinwenlianbo", "laws", "luxun", "transcripts", "gazette"):
        (folders[0] / name).mkdir()
    Path("assets/gold/train.conllu").write_text("404: Not Found", encoding="utf-8")
    with pytest.raises(StorageError, match=r"train\.conllu is damaged"):
        prepare(*arguments)


def test_local_data_needs_no_assets(sample, tmp_path):
    prepare(sample / "corpus", sample / "lexicon", sample / "gold", tmp_path, ROOT / "project.yml")
    written, given = (folder / "dev.txt" for folder in (tmp_path, sample / "gold"))
    assert written.read_text(encoding="utf-8").split() == given.read_text(encoding="utf-8").split()
