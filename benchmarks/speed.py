"""Text to `Doc` on one core, beside the peers. The texts are those of the SIGHAN test sets."""

import re
from collections import deque
from functools import partial

import jieba
import rjieba
import spacy
from spacy.tokens import Doc

from spacy_qie.files.pipelines import COMPONENTS
from spacy_qie.tokenizer.gold import read_gold

from .common import parser, print_table, race


def rjieba_pipeline():
    nlp = spacy.blank("zh")
    vocab = nlp.vocab

    def tokenizer(text):
        words = rjieba.cut(text)
        return Doc(vocab, words, [False] * len(words))

    nlp.tokenizer = tokenizer
    return nlp


def spacy_pipeline(segmenter):
    return spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": segmenter}}})


def pkuseg_pipeline():
    nlp = spacy.load("zh_core_web_sm")
    nlp.select_pipes(enable=[])
    return nlp


def sighan_text(data):
    paths = sorted((data / "gold" / "sighan2005").glob("*_test_gold.utf8"))
    return "".join("".join(words) for path in paths for words in read_gold(path))


def sentences_of(text):
    return re.findall("[^。！？\n]+[。！？]", text)


def started(pipelines):
    loaded = {name: make() for name, make in pipelines.items()}
    for nlp in loaded.values():
        nlp("他总能在12:30化险为夷。")  # loads kernels and dictionaries
    return loaded


def each(function, texts):
    return lambda: deque(map(function, texts), 0)


def piped(nlp, texts, **options):
    return lambda: deque(nlp.pipe(texts, **options), 0)


def rates(texts, runners, rounds=5):
    """Million characters a second."""
    characters = sum(map(len, texts))
    return {name: characters / time / 1e6 for name, time in race(runners, rounds).items()}


def versus(texts, ours, theirs):
    ours, theirs = rates(texts, {"ours": ours, "theirs": theirs}).values()
    return f"{ours:.1f} / {theirs:.1f} = **{ours / theirs:.2f}**"


def main():
    arguments = parser(__doc__).parse_args()
    jieba.setLogLevel("WARNING")
    text = sighan_text(arguments.data)
    sentences = sentences_of(text)
    inputs = {
        "clauses": re.findall("[^。！？，]+[。！？，]", text)[::2],
        "sentences": sentences,
        "documents": [text[start : start + 10_000] for start in range(0, len(text), 10_000)],
    }
    ours, theirs = spacy.load(arguments.model, exclude=COMPONENTS), rjieba_pipeline()
    rows = [
        [
            f"{name} of {sum(map(len, texts)) // len(texts):,} characters",
            versus(texts, each(ours.tokenizer, texts), each(theirs.tokenizer, texts)),
            versus(texts, each(ours, texts), each(theirs, texts)),
            versus(texts, piped(ours, texts), piped(theirs, texts)),
            versus(texts, each(ours.tokenizer.cut, texts), each(rjieba.cut, texts)),
        ]
        for name, texts in inputs.items()
    ]
    header = ["ours / rjieba", "`nlp.tokenizer(text)`", "`nlp(text)`", "`nlp.pipe`", "`cut`"]
    print_table("Million characters a second, warm vocabulary", header, rows)

    load = partial(spacy.load, arguments.model)
    pipelines = {
        "`zh_qie`, whole pipeline": load,
        **{
            f"`{mode}`": partial(load, exclude=COMPONENTS, config={"nlp.tokenizer.mode": mode})
            for mode in ("trained", "lattice", "greedy")
        },
        "rjieba plus `Doc`": rjieba_pipeline,
        "spaCy's characters": partial(spacy_pipeline, "char"),
        "spaCy's jieba": partial(spacy_pipeline, "jieba"),
        "spaCy's pkuseg": pkuseg_pipeline,
    }
    few = sentences[::4]
    loaded = started(pipelines)
    documents = ["".join(few[start : start + 250]) for start in range(0, len(few), 250)]
    columns = [
        rates(texts, {name: piped(nlp, texts) for name, nlp in loaded.items()}, rounds)
        for texts, rounds in ((few, 1), (few, 4), (documents, 4))
    ]
    rows = [[name, *(f"{column[name]:.2f}" for column in columns)] for name in loaded]
    header = ["`nlp.pipe`", "sentences, cold vocabulary", "sentences", "documents"]
    print_table("Million characters a second", header, rows)

    whole = loaded["`zh_qie`, whole pipeline"]
    rows = []
    for name, texts in list(inputs.items())[1:]:
        runners = {count: piped(whole, texts, n_process=count) for count in (1, 2)}
        rows.append([name, *(f"{rate:.2f}" for rate in rates(texts, runners, 2).values())])
    print_table("Million characters a second", ["`zh_qie`", "one process", "`n_process=2`"], rows)


if __name__ == "__main__":
    main()
