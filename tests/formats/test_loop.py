"""The workflow `loop` of project.yml, from a mistake to a wheel that no longer makes it."""

import json
import shutil
import subprocess
import sys
import zipfile

import spacy

from spacy_qie.files.records import read_jsonl, write_jsonl

MISSED, WRONG = "猫咪开会", "因地制宜"


def labels(nlp, text):
    doc = nlp(text)
    return {span.text: span.label_ for span in doc.spans["qie"]}


def test_a_corrected_mistake_stays_corrected(root, tmp_path, nlp):
    shutil.copy(root / "project.yml", tmp_path)
    shutil.copytree(root / "configs", tmp_path / "configs")
    sample = (root / "assets/sample/corpus/news-hans.txt").read_text(encoding="utf-8")
    (tmp_path / "texts.txt").write_text(f"{sample}\n院子里{MISSED}。", encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "spacy",
        "project",
        "run",
        "loop",
        ".",
        "--vars.texts",
        "texts.txt",
    ]
    loop = tmp_path / "training" / "zh_qie" / "loop"

    first = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert "answers" in first.stdout + first.stderr
    tasks = [task for _, task in read_jsonl(loop / "tasks" / "spans.jsonl")]
    for task in tasks:
        task.update(answer="accept", spans=[s for s in task["spans"] if s["text"] != WRONG])
    tasks[-1]["spans"] = [{"start": 3, "end": 7, "label": "IDIOM"}]
    write_jsonl(tmp_path / "answers" / "spans.jsonl", tasks)
    subprocess.run(command, cwd=tmp_path, check=True)

    [wheel] = loop.glob("package/**/*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "unpacked")
    [config] = (tmp_path / "unpacked").glob("*/*/config.cfg")
    corrected = spacy.load(config.parent)
    new_text = "貓咪開會的時候，大家因地制宜，總算化險為夷。"
    assert labels(nlp, new_text) == {"因地制宜": "IDIOM", "化險為夷": "IDIOM"}
    assert labels(corrected, new_text) == {"貓咪開會": "IDIOM", "化險為夷": "IDIOM"}
    assert corrected.get_pipe("qie_idiomaticity").scores("化險為夷").variation is not None
    assert json.loads((loop / "after.json").read_text())["qie_f"] > 0.8
