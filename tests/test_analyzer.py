"""`spacy_qie.load()`: the pipeline without spaCy."""

import itertools
import pickle
import subprocess
import sys
import threading

import pandas as pd
import pytest
import spacy
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import spacy_qie
from spacy_qie import Expression, InputError, MissingError
from spacy_qie.workers import BATCH_SIZE

PIECES = [
    "林若曦",
    "北京",
    "化险为夷",
    "油刃有余",
    "好久不見",
    "我们",
    "12:30",
    "a.b",
    *"的 。”\n\0\1\u200d\u0301𠀋",
]
any_text = st.lists(st.text(max_size=3) | st.sampled_from(PIECES), max_size=10).map("".join)


@pytest.fixture(scope="module")
def zh():
    return spacy_qie.load()


@pytest.fixture(scope="module")
def lines(sample):
    return [record.text for record in spacy_qie.read_records(sample / "corpus")]


def imported_by(program):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{report}\n{program}"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_an_analysis(zh):
    analysis = zh.analyze("他总能化险为夷。 好久不見！")
    assert analysis.words[:2] == [("他", 0, 1, "PRON"), ("总", 1, 2, "ADV")]
    assert analysis.sentences == [("他总能化险为夷。", 0, 8), ("好久不見！", 9, 14)]
    assert [each[:6] for each in analysis.expressions] == [
        ("化险为夷", 3, 7, "IDIOM", "化险为夷", "exact"),
        ("好久不見", 9, 13, "PREFAB", "好久不見", "exact"),
    ]


@given(any_text)
def test_it_gives_what_spacy_gives(zh, nlp, text):
    analysis, doc = zh.analyze(text), nlp(text)
    assert analysis.words == [(t.text, t.idx, t.idx + len(t), t.pos_) for t in doc]
    assert analysis.entities == [(e.text, e.start_char, e.end_char, e.label_) for e in doc.ents]
    assert analysis.sentences == [(s.text, s.start_char, s.end_char) for s in doc.sents]
    assert analysis.expressions == [
        (s.text, s.start_char, s.end_char, s.label_, *map(s._.get, Expression._fields[4:]))
        for s in doc.spans["qie"]
    ]


@given(st.lists(any_text, max_size=6))
def test_a_batch_gives_what_single_calls_give(zh, texts):
    assert list(zh.cut_batch(texts)) == list(map(zh.cut, texts))
    assert list(zh.cut_batch(texts, search=True)) == [zh.cut(text, search=True) for text in texts]
    assert list(zh.analyze_batch(texts)) == list(map(zh.analyze, texts))


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_many_batches_in_threads_keep_their_order(zh, lines, threads):
    times = 4 * BATCH_SIZE // sum(map(len, lines)) + 1
    texts, cuts, analyses = lines * times, map(zh.cut, lines), map(zh.analyze, lines)
    assert list(zh.cut_batch(iter(texts), threads=threads)) == list(cuts) * times
    assert list(zh.analyze_batch(iter(texts), threads=threads)) == list(analyses) * times


@pytest.mark.parametrize("method", ["cut_batch", "analyze_batch"])
def test_an_endless_stream_is_read_little_ahead_and_leaves_no_thread(zh, method):
    read, running = itertools.count(), threading.active_count()
    results = getattr(zh, method)(("好" * 1000 for _ in read), threads=2)
    assert len(list(itertools.islice(results, 1000))) == 1000
    assert next(read) < 1000 + 4 * BATCH_SIZE // 1000
    del results
    assert threading.active_count() == running


def test_a_copy_keeps_the_users_changes():
    zh, text = spacy_qie.load(), "云杉科技园里猫咪开会"
    zh.add_words(["云杉科技"])
    zh.detector.add({"猫咪开会": "IDIOM"})
    analysis = zh.analyze(text)
    assert (analysis.tokens[0], analysis.expressions[0].text) == ("云杉科技", "猫咪开会")
    assert pickle.loads(pickle.dumps(zh)).analyze(text) == analysis


def test_in_pandas_and_scikit_learn(zh, lines):
    column = pd.Series(lines, index=range(7, 7 + len(lines)))
    assert column.map(zh.cut).tolist() == list(zh.cut_batch(column))
    assert pd.DataFrame(zh.analyze("他化险为夷").expressions)["label"].tolist() == ["IDIOM"]
    vectorizer = CountVectorizer(analyzer=zh.cut).fit(["我们学习历史"])
    copy = pickle.loads(pickle.dumps(vectorizer))
    assert copy.transform(["历史，历史"]).toarray().max() == 2


def test_on_a_local_dask_cluster(lines, tmp_path):
    zh = spacy_qie.load()
    zh.add_words(["云杉科技"])
    parts = [["云杉科技园开放了", *lines[start::4]] for start in range(4)]
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        shared = client.scatter(zh, broadcast=True)
        futures = client.map(lambda part, zh: list(zh.analyze_batch(part)), parts, zh=shared)
        assert client.gather(futures) == [list(map(zh.analyze, part)) for part in parts]


def test_components_can_be_left_out():
    analysis = spacy_qie.load(exclude=["qie_idiomaticity", "qie_sentencizer"]).analyze("化险为夷")
    assert (analysis.expressions[0].cpr, analysis.sentences) == (None, [])


def test_a_saved_pipelines_settings_hold_and_foreign_parts_are_named(tmp_path):
    nlp = spacy.load("zh_qie", config={"components.qie_detector.labels": ["PREFAB"]})
    nlp.add_pipe("merge_entities")
    nlp.to_disk(tmp_path)
    with pytest.raises(InputError, match=r"Only spaCy.*merge_entities.*`exclude=`"):
        spacy_qie.load(tmp_path)
    zh = spacy_qie.load(tmp_path, exclude=["merge_entities"])
    assert [each.text for each in zh.analyze("化险为夷，好久不见").expressions] == ["好久不见"]


@pytest.mark.parametrize("bad", [None, b"abc", float("nan"), ["好"], "好\ud800"])
def test_what_is_no_text_is_refused(zh, bad):
    for call in (zh.cut, zh.analyze, lambda text: list(zh.cut_batch(["好", text]))):
        with pytest.raises(InputError):
            call(bad)


@pytest.mark.parametrize("threads", [1, 3])
def test_all_results_before_an_error_arrive(zh, threads):
    def failing():
        yield from good
        raise OSError("The disk is gone.")

    good = ["他总能化险为夷。"] * 30_000
    for texts, error in ([*good, None, "好"], "index 30,000"), (failing(), "disk is gone"):
        results = []
        with pytest.raises((InputError, OSError), match=error):
            results.extend(zh.cut_batch(texts, threads=threads))
        assert len(results) == len(good)


def test_other_mistakes_are_named(zh):
    with pytest.raises(InputError, match="no component 'detector'"):
        spacy_qie.load(exclude=["detector"])
    with pytest.raises(InputError, match="not one string"):
        zh.cut_batch("我们")
    with pytest.raises(InputError, match="`threads=`"):
        zh.analyze_batch([], threads=0)
    with pytest.raises(MissingError, match="no pipeline absent"):
        spacy_qie.load("absent")


def test_it_imports_neither_spacy_nor_training():
    modules = imported_by("import spacy_qie; spacy_qie.load().analyze('他在12:30化险为夷。')")
    assert "numba" in modules
    assert not modules & {"spacy", "thinc", "torch", "spacy_qie.training", "spacy_qie.corpus"}


@pytest.mark.parametrize("layout", ["table", "jsonl", "csv", "html", "prodigy"])
def test_annotate_makes_no_doc(sample, layout):
    arguments = ["annotate", str(sample / "text.txt"), "-f", layout]
    modules = imported_by(f"from spacy_qie.cli import main; main({arguments})")
    assert "numba" in modules and "spacy" not in modules
