"""The whole of `zh_qie`, in each way that programs run it."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import active_children

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_qie.errors import QieError

VALUES = "canonical match confidence variation compoundness compositeness cpr opacity percentiles"
PIECES = [
    "化险为夷",
    "化險為夷",
    "油刃有余",
    "好久不见",
    "巴基斯坦",
    "一",
    "不",
    "的",
    " ",
    "。",
    "\u200d",
]
any_text = st.lists(st.text(max_size=4) | st.sampled_from(PIECES), max_size=12).map("".join)


def summary(doc):
    spans = [
        (span.start, span.end, span.label_, *map(span._.get, VALUES.split()))
        for span in doc.spans["qie"]
    ]
    return [(token.text_with_ws, token.is_sent_start) for token in doc], spans


@pytest.fixture(scope="module")
def texts(sample):
    return [
        "",
        "他🙂油刃有余。好久不見！",
        *(sample / "text.txt").read_text(encoding="utf-8").split(),
    ]


@pytest.fixture(scope="module")
def copies(nlp, tmp_path_factory):
    nlp.to_disk(folder := tmp_path_factory.mktemp("pipeline"))
    empty = spacy.util.load_model_from_config(nlp.config)
    return pickle.loads(pickle.dumps(nlp)), spacy.load(folder), empty.from_bytes(nlp.to_bytes())


def python(program, **environment):
    done = subprocess.run(
        [sys.executable, *program], env=os.environ | environment, capture_output=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


@given(any_text)
def test_any_text_comes_back_whole_with_spans_in_order(nlp, text):
    doc = nlp(text)
    assert doc.text == "".join(sentence.text_with_ws for sentence in doc.sents) == text
    edges = [edge for span in doc.spans["qie"] for edge in (span.start, span.end)]
    assert edges == sorted(edges)
    assert all(len(span.text) >= 4 for span in doc.spans["qie"])


@given(st.lists(any_text, max_size=4))
def test_batches_pickling_and_saving_change_nothing(nlp, copies, batch):
    wanted = [summary(nlp(text)) for text in batch]
    for pipeline in (nlp, *copies):
        assert list(map(summary, pipeline.pipe(batch, batch_size=3))) == wanted


def test_threads_and_docbins_change_nothing(nlp, fresh_nlp, texts):
    wanted = [summary(nlp(text)) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(summary, pool.map(fresh_nlp, texts * 10))) == wanted * 10
    stored = DocBin(docs=nlp.pipe(texts), store_user_data=True).to_bytes()
    assert list(map(summary, DocBin().from_bytes(stored).get_docs(nlp.vocab))) == wanted


@pytest.mark.parametrize(("method", "seed"), [("fork", "1"), ("spawn", "2")])
def test_processes_hash_seeds_and_locales_change_nothing(nlp, texts, tmp_path, method, seed):
    (tmp_path / "run.py").write_text(
        f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.load("zh_qie")
    nlp.add_pipe("merge_entities")  # with only our components, no process would start
    docs = nlp.pipe({texts!a}, n_process=2, batch_size=2)
    print(ascii([[(s.start, s._.canonical, s._.variation) for s in d.spans["qie"]] for d in docs]))
""",
        encoding="ascii",
    )
    wanted = [
        [(s.start, s._.canonical, s._.variation) for s in d.spans["qie"]] for d in nlp.pipe(texts)
    ]
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": seed}
    assert python([tmp_path / "run.py"], **plain).strip() == ascii(wanted)


def test_processes_start_only_for_components_that_are_not_ours(fresh_nlp, texts):
    def workers(nlp=fresh_nlp, **options):
        docs = nlp.pipe(((text, 7) for text in texts), as_tuples=True, n_process=2, **options)
        found = [(doc.text, context, len(active_children())) for doc, context in docs]
        assert [row[:2] for row in found] == [(text, 7) for text in texts]
        return found[0][2] - len(active_children())

    assert workers() == 0
    assert workers(spacy.load("zh_qie", config={"nlp.after_creation": None})) == 2
    fresh_nlp.add_pipe("merge_entities")
    assert (workers(), workers(disable=["merge_entities"])) == (2, 0)


def test_other_languages_and_help_do_not_load_numba():
    check = "import sys; print('numba' in sys.modules)"
    assert python(["-c", f"import spacy; spacy.blank('en'); {check}"]).strip() == "False"
    assert "numpy" not in subprocess.getoutput(
        f'"{sys.executable}" -X importtime -m spacy_qie --help'
    )


def test_every_truncated_file_of_ours_is_refused(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    files = [path for path in tmp_path.glob("*/*") if path.parent.name != "vocab"]
    assert len(files) >= 4
    for path in files:
        data = path.read_bytes()
        path.write_bytes(data[: len(data) // 2])
        with pytest.raises(QieError, match="again"):
            spacy.load(tmp_path)
        path.write_bytes(data)


@pytest.mark.parametrize("bad", ["\ud800", "好" * 1_000_001, None], ids=["half", "long", "none"])
def test_the_docs_before_a_bad_text_arrive(nlp, bad):
    docs = []
    with pytest.raises(ValueError):
        docs.extend(nlp.pipe(["化险为夷"] * 10 + [bad]))
    assert len(docs) == 10


def test_arguments_that_spacy_refuses_are_refused(nlp):
    for options in {"disabel": []}, {"component_cfg": {"qie_detector": {"threshold": 1}}}:
        with pytest.raises(TypeError):
            nlp("好", **options)
        with pytest.raises(TypeError):
            list(nlp.pipe(["好"], **options))


@pytest.mark.parametrize("as_docs", [False, True])
def test_a_batch_of_one_reads_no_further(nlp, as_docs):
    texts = iter(["好"] * 5)
    next(nlp.pipe(map(nlp.make_doc, texts) if as_docs else texts, batch_size=1))
    assert len(list(texts)) == 4
