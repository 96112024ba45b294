"""Training the detector: from a corpus, and from a user's spans."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_qie.cli import main
from spacy_qie.detector.features import MEASURES, SYMBOLS
from spacy_qie.detector.network import Network, probabilities_of
from spacy_qie.errors import InputError
from spacy_qie.lexicon.entries import LABELS
from spacy_qie.pipeline.detector.training import score_spans

CONFIGS = Path(__file__).parents[2] / "configs"


def qie(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    assert not stop.value.code


def reference(nlp, text, right=(), rejected=(), partial=False):
    """A token a character, so no span fits the pipeline's own tokens by construction."""
    doc = Doc(nlp.vocab, list(text), [False] * len(text))

    def span(part, label=""):
        return doc.char_span(text.index(part), text.index(part) + len(part), label)

    doc.spans["qie"] = [span(*each) for each in right]
    doc.spans["qie_rejected"] = [span(part) for part in rejected]
    doc.spans["qie"].attrs["partial"] = partial
    return doc


def labelled(doc):
    return [(span.text, span.label_) for span in doc.spans["qie"]]


def test_from_a_corpus_to_a_detector(tmp_path, sample):
    extra = "".join(
        f"{a}，好久不见，{b}！{a}去巴基斯坦{b}。{a}云卷风舒{b}。\n"
        for a, b in zip("他她你我谁咱", "呀啊吧呢啦哦", strict=True)
    )
    (tmp_path / "more.txt").write_text(extra, "utf-8")
    verdicts = "云卷风舒\tPREFAB\n從未出現\tIDIOM\n守株待兔\tNONE\n"
    (tmp_path / "labels.tsv").write_text(verdicts, "utf-8")
    (tmp_path / "out.txt").write_text("畫蛇添足\n", "utf-8")
    index, lexicon, evidence = (
        tmp_path / name for name in ("index", "lexicon.jsonl", "evidence.npz")
    )
    qie("index", sample / "corpus", tmp_path / "more.txt", "-o", index)
    shared = [index, "--evidence", evidence, "--exclude", tmp_path / "out.txt"]
    shared += ["--labels", tmp_path / "labels.tsv"]
    qie("train", "lexicon", *shared, "-o", lexicon)
    qie("train", "examples", *shared, "--lexicon", lexicon, "-o", tmp_path)
    paths = {
        "train": tmp_path / "train.spacy",
        "dev": tmp_path / "dev.spacy",
        "tokenizer": "zh_qie",
        "lexicon": lexicon,
        "evidence": evidence,
    }
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    train(
        CONFIGS / "detector.cfg",
        tmp_path / "out",
        overrides={**overrides, "training.max_steps": 40},
    )

    nlp = spacy.load(tmp_path / "out" / "model-last")
    assert labelled(nlp("好久不見，巴基斯坦化險為夷，云卷风舒。")) == [
        ("好久不見", "PREFAB"),
        ("巴基斯坦", "PROPER"),
        ("化險為夷", "IDIOM"),
        ("云卷风舒", "PREFAB"),
    ]
    detector = nlp.get_pipe("qie_detector")
    assert detector.lookup("画蛇添足") is None
    assert detector.lookup("守株待兔") is None
    assert detector.lookup("从未出现").label == "IDIOM"


def test_a_users_spans_teach_the_model_and_changes_reach_the_lexicon(nlp, tmp_path):
    text = "我们都在摸鱼划水，那里山陡路滑。"
    docs = [reference(nlp, text, [("摸鱼划水", "PREFAB")], ["山陡路滑"], partial=True)]
    DocBin(docs=docs).to_disk(tmp_path / "train.spacy")
    DocBin().to_disk(tmp_path / "dev.spacy")
    (tmp_path / "changes.tsv").write_text("画蛇添足\tNONE\n", "utf-8")
    names = {"train": "train.spacy", "dev": "dev.spacy", "changes": "changes.tsv"}
    overrides = {f"paths.{key}": str(tmp_path / name) for key, name in names.items()}
    train(CONFIGS / "detector_update.cfg", tmp_path / "out", overrides=overrides)
    taught = spacy.load(tmp_path / "out" / "model-last")

    def doubts(pipeline):
        candidates = pipeline.get_pipe("qie_detector").candidates(pipeline.make_doc(text))
        return {each.text: each.probabilities["NONE"] for each in candidates}

    before, after = doubts(nlp), doubts(taught)
    assert after["摸鱼划水"] < before["摸鱼划水"]
    assert after["山陡路滑"] > before["山陡路滑"]
    doc = taught("画蛇添足，化险为夷。")
    assert labelled(doc) == [("化险为夷", "IDIOM")]
    assert doc.spans["qie"][0]._.compoundness is not None


def test_a_partial_reference_is_silent_on_the_rest(nlp):
    text = "化险为夷，画蛇添足，守株待兔，今天天气"
    right = [("化险为夷", "IDIOM"), ("今天天气", "PREFAB")]

    def scores(partial):
        example = Example(nlp(text), reference(nlp, text, right, ["画蛇添足"], partial))
        found = score_spans([example])
        return found["qie_p"], found["qie_r"]

    assert scores(partial=False) == pytest.approx((1 / 3, 1 / 2))
    assert scores(partial=True) == pytest.approx((1 / 2, 1 / 2))


def test_a_strange_label_is_refused(nlp):
    with pytest.raises(InputError, match="CHENGYU"):
        nlp.evaluate(
            [
                Example(
                    nlp.make_doc("化险为夷"), reference(nlp, "化险为夷", [("化险为夷", "CHENGYU")])
                )
            ]
        )


@pytest.mark.parametrize("layer", Network._fields)
def test_each_layer_gets_its_true_gradient(layer):
    random = np.random.default_rng(0)
    shapes = (array.shape for array in Network.untrained(rows=9, width=3, units=4))
    network = Network(*(random.normal(0, 0.2, shape).astype("f") for shape in shapes))
    rows = np.hstack([random.integers(0, 12, (5, SYMBOLS)), random.random((5, MEASURES))])
    kept = 2.0 * (random.random((5, SYMBOLS + 4)) < 0.7)
    truths = np.eye(len(LABELS))[random.integers(0, len(LABELS), 5)]
    step = random.normal(size=getattr(network, layer).shape).astype("f") / 1000

    def loss(sign):
        moved = network._replace(**{layer: getattr(network, layer) + sign * step})
        return -(np.log(probabilities_of(moved.run(rows, kept))) * truths).sum()

    layers = network.run(rows, kept)
    gradient = getattr(network.gradient(layers, probabilities_of(layers) - truths), layer)
    assert (loss(1) - loss(-1)) / 2 == pytest.approx((gradient * step).sum(), rel=0.02)


def test_spacy_evaluate_prints_the_span_scores(nlp, tmp_path, capsys):
    gold = reference(nlp, "他化险为夷，今天天气", [("化险为夷", "IDIOM"), ("今天天气", "PREFAB")])
    DocBin(docs=[gold]).to_disk(tmp_path / "gold.spacy")
    evaluate("zh_qie", tmp_path / "gold.spacy", silent=False, spans_key="qie")
    assert re.search(r"SPAN P +100\.00\s+SPAN R +50\.00", capsys.readouterr().out)


def test_edit_and_list_commands(tmp_path):
    (tmp_path / "new.txt").write_text("躺平擺爛\n", "utf-8")
    qie("lexicon", "edit", tmp_path / "new.txt", "--label", "PREFAB", "-o", tmp_path / "mine")
    qie("lexicon", "list", "--model", tmp_path / "mine", "-o", tmp_path / "all.jsonl")
    last = json.loads((tmp_path / "all.jsonl").read_text("utf-8").splitlines()[-1])
    assert (last["text"], last["traditional"], last["label"]) == ("躺平摆烂", "躺平擺爛", "PREFAB")
