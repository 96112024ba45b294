"""The workflow `loop` of project.yml, from a mistake to a wheel that no longer makes it."""

import json
import shutil
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from spacy_qie.files.records import read_jsonl, write_jsonl

MISSED, WRONG = "猫咪开会", "因地制宜"
TEXT = "貓咪開會的時候，大家因地制宜，總算化險為夷。"
BEFORE = {"因地制宜": "IDIOM", "化險為夷": "IDIOM"}
REPORT = f"""
import json, spacy, sys
nlp = spacy.load(sys.argv[1])
assert nlp.get_pipe("qie_idiomaticity").scores({"化險為夷"!a}).variation is not None
doc = nlp({TEXT!a})
print(json.dumps([{{span.text: span.label_ for span in doc.spans["qie"]}}, nlp.meta]))
"""


@pytest.fixture
def python(tmp_path):
    """Runs Python in an environment that sees our packages and keeps its own installs."""
    folder = tmp_path / "environment"
    venv.create(folder)
    paths = sysconfig.get_paths(vars={"base": folder})
    lines = (f"import site; site.addsitedir({path!a})\n" for path in site.getsitepackages())
    Path(paths["purelib"], "ours.pth").write_text("".join(lines), encoding="ascii")

    def python(*arguments):
        command = [Path(paths["scripts"], "python"), *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return python


@pytest.fixture
def run(root, tmp_path, python):
    shutil.copy(root / "project.yml", tmp_path)
    shutil.copytree(root / "configs", tmp_path / "configs")
    variables = ["--vars.texts", "my texts.txt", "--vars.build", "my build"]
    return lambda name: python("-m", "spacy", "project", "run", name, ".", *variables)


def install(python, folder, name):
    """What the pipeline finds in TEXT once pip has met the folder's one wheel, and its meta."""
    [wheel] = folder.glob("*/dist/*.whl")
    assert "Successfully installed" in python(
        "-m", "pip", "install", "--no-index", "--no-deps", wheel
    )
    return json.loads(python("-c", REPORT, name))


def test_each_round_installs_and_starts_again_from_the_base(root, tmp_path, python, run):
    sample = (root / "assets/sample/corpus/news-hans.txt").read_text(encoding="utf-8")
    (tmp_path / "my texts.txt").write_text(f"{sample}\n院子里{MISSED}。", encoding="utf-8")
    loop = tmp_path / "my build" / "loop"

    with pytest.raises(AssertionError, match=r"Missing dependency.*import-answers"):
        run("loop")
    tasks = [task | {"answer": "accept"} for _, task in read_jsonl(loop / "tasks" / "spans.jsonl")]
    tasks[-1]["spans"] = [{"text": MISSED, "start": 3, "end": 7, "label": "IDIOM"}]
    strict = [task | {"spans": [s for s in task["spans"] if s["text"] != WRONG]} for task in tasks]
    write_jsonl(tmp_path / "answers" / "spans.jsonl", strict)
    run("loop")
    found, _ = install(python, loop / "package", "zh_qie_corrected")
    assert found == {"貓咪開會": "IDIOM", "化險為夷": "IDIOM"}
    assert json.loads((loop / "after.json").read_text())["qie_f"] > 0.8

    # The answers that removed WRONG are withdrawn.
    kept = [task for task in tasks if WRONG not in task["text"]]
    write_jsonl(tmp_path / "answers" / "spans.jsonl", kept)
    run("loop")
    found, _ = install(python, loop / "package", "zh_qie_corrected")
    assert found == BEFORE | {"貓咪開會": "IDIOM"}


def test_the_wheel_of_all_replaces_the_installed_pipeline(root, tmp_path, python, run, qie, save):
    qie("lexicon", "edit", save("new.txt", MISSED), "-o", "my build/pipeline")
    run("package")
    found, meta = install(python, tmp_path / "my build" / "package", "zh_qie")
    assert found == BEFORE | {"貓咪開會": "IDIOM"}
    ours = json.loads((root / "configs" / "meta.json").read_text(encoding="utf-8"))
    assert meta["spacy_version"] == ours["spacy_version"]
    assert meta["version"].startswith(f"{ours['version']}+")
