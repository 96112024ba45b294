"""The workflow's wiring and first step. CI runs the whole of it on the sample."""

import configparser
import hashlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from spacy.cli.debug_config import debug_config
from weasel.util import load_project_config

from spacy_qie.cli.prepare import prepare
from spacy_qie.cli.release import release
from spacy_qie.errors import MissingError, StorageError

ROOT = Path(__file__).parents[1]
SETUP = configparser.ConfigParser()
SETUP.read(ROOT / "setup.cfg", encoding="utf-8")


def requirements(lines):
    return {each.name: each.specifier for each in map(Requirement, filter(None, lines.split("\n")))}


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


def test_a_fresh_clone_fetches_every_asset(sample, tmp_path):
    """With a local repository or file in place of each address."""
    project, clone = srsly.read_yaml(ROOT / "project.yml"), tmp_path / "clone"
    for number, asset in enumerate(project["assets"]):
        source = tmp_path / str(number)
        if git := asset.get("git"):
            (source / git["path"]).mkdir(parents=True)
            (source / git["path"] / "text.txt").write_text(asset["dest"], encoding="utf-8")
            user = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false"
            for command in (f"init -b {git['branch']}", "add .", "commit -m text"):
                subprocess.run(f"{user} {command}".split(), cwd=source, check=True)
            git["repo"] = source.as_posix()
        else:
            source.write_text("1\t你好\tO\t_\t_\t_\t_\t_\t_\t_\n\n", encoding="utf-8")
            asset.update(url=str(source), checksum=hashlib.md5(source.read_bytes()).hexdigest())
    shutil.copytree(sample, clone / "assets" / "sample")
    srsly.write_yaml(clone / "project.yml", project)
    for command in ("assets --extra", "run prepare"):
        spacy_project = [sys.executable, "-m", "spacy", "project", *command.split()]
        subprocess.run(spacy_project, cwd=clone, check=True)
    for asset in filter(lambda asset: "git" in asset, project["assets"]):
        assert (clone / asset["dest"] / "text.txt").read_text(encoding="utf-8") == asset["dest"]
    assert (clone / "training/zh_qie/gold/dev.txt").read_text(encoding="utf-8") == "[你好/_]_\n"


def script_lines(**variables):
    overrides = {f"vars.{name}": value for name, value in variables.items()}
    commands = load_project_config(ROOT, overrides=overrides)["commands"]
    return {command["name"]: command["script"] for command in commands}


def test_windows_gets_the_same_arguments_and_paths_stay_whole():
    paths = (
        "data build cache opacity pkuseg lac written more_written base texts answers my_gold my_dev"
    )
    for lines in script_lines(**dict.fromkeys(paths.split(), "my 语料")).values():
        for line in lines:
            posix, windows = shlex.split(line), shlex.split(line, posix=False)  # as weasel does
            if windows[:3] == ["python", "-m", "spacy_qie.step"]:
                windows = [argument.strip('"') for argument in windows]
            assert windows == posix
            assert sum(argument.startswith("my 语料") for argument in posix) == line.count("语料")


@pytest.mark.parametrize("posix", [True, False])
def test_a_step_runs_on_paths_with_spaces_however_it_is_split(sample, tmp_path, posix):
    shutil.copytree(sample, tmp_path / "my 语料")
    shutil.copy(ROOT / "project.yml", tmp_path)
    [line] = script_lines(data="my 语料", build="my build")["prepare"]
    subprocess.run([sys.executable, *shlex.split(line, posix=posix)[1:]], cwd=tmp_path, check=True)
    assert (tmp_path / "my build" / "gold" / "train.txt").stat().st_size


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(path.name, marks=[pytest.mark.bert] if "trf" in path.name else [])
        for path in sorted(ROOT.glob("configs/*.cfg"))
    ],
)
def test_spacy_accepts_each_config(name, capsys):
    if "trf" in name:
        pytest.importorskip("spacy_transformers")
    given = {"train": "train.spacy", "dev": "dev.spacy", "detector": "zh_qie", "tagger": "zh_qie"}
    paths = spacy.util.load_config(ROOT / "configs" / name)["paths"]
    overrides = {f"paths.{key}": path for key, path in given.items() if paths.get(key, "") is None}
    debug_config(ROOT / "configs" / name, overrides=overrides)
    assert "Config is valid" in capsys.readouterr().out


def test_every_dependency_has_a_floor():
    for lines in (SETUP["options"]["install_requires"], *SETUP["options.extras_require"].values()):
        assert [
            name for name, range_ in requirements(lines).items() if ">=" not in str(range_)
        ] == []


def test_a_released_pipeline_declares_our_version_and_range_of_spacy(nlp, tmp_path):
    release(str(nlp.path), ROOT / "configs" / "meta.json", tmp_path / "zh_qie")
    version = SETUP["metadata"]["version"]
    assert load_project_config(ROOT)["vars"]["version"] == version
    for folder in ("zh_qie", f"zh_qie/zh_qie-{version}"):
        meta = srsly.read_json(tmp_path / folder / "meta.json")
        supported = requirements(SETUP["options"]["install_requires"])["spacy"]
        assert (meta["version"], SpecifierSet(meta["spacy_version"])) == (version, supported)
