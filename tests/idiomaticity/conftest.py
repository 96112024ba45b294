import json
from pathlib import Path

import pytest

from spacy_qie.cli import main
from spacy_qie.corpus.indexing import build_index

SAMPLE = Path(__file__).parents[2] / "assets" / "sample"
IDIOMS = "狂风骤雨 刮目相看 虎头蛇尾 来龙去脉 沧海桑田 尽善尽美 化险为夷 画蛇添足 龙头蛇尾"
LEXICON = dict.fromkeys(IDIOMS.split(), "IDIOM") | {"好久不见": "PREFAB"}
LABELS = "画蛇添足\t1\n沧海桑田\t1\n虎头蛇尾\t1\n尽善尽美\t0\n全力以赴\t0\n各抒己见\t0\n"


@pytest.fixture
def index_of(tmp_path):
    """Indexes a text, in which an empty line ends a document."""

    def index_of(text, name="index", **settings):
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
        return build_index(tmp_path / f"{name}.txt", tmp_path / name, jobs=1, **settings)

    return index_of


@pytest.fixture(scope="session")
def qie():
    """Runs the command, and returns its error message or None."""

    def qie(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code or None

    return qie


@pytest.fixture(scope="session")
def build(tmp_path_factory, qie):
    """The sample's index and character vectors, with a small lexicon and labels."""
    pytest.importorskip("node2vec")
    folder = tmp_path_factory.mktemp("build")
    build_index(SAMPLE / "corpus", folder / "index", jobs=1)
    lines = (json.dumps({"text": text, "label": label}) + "\n" for text, label in LEXICON.items())
    (folder / "lexicon.jsonl").write_text("".join(lines))
    (folder / "labels.tsv").write_text(LABELS, encoding="utf-8")
    sources = "--index", folder / "index", "--inventory", SAMPLE / "lexicon"
    assert qie("train", "characters", *sources, "-o", folder / "characters.npz") is None
    return folder


@pytest.fixture(scope="session")
def train_scores(build, qie):
    pytest.importorskip("transformers")

    def train_scores(*options):
        return qie(
            *("train", "scores", build / "lexicon.jsonl", "--index", build / "index"),
            *("--inventory", SAMPLE / "lexicon", "--characters", build / "characters.npz"),
            *("--opacity", build / "labels.tsv", "--cache", build / "cache", *options),
        )

    return train_scores


@pytest.fixture(scope="session")
def trained(build, train_scores):
    """The output of `qie train scores` on the sample, with the real BERT."""
    assert train_scores("-o", build / "scores") is None
    return build / "scores"
