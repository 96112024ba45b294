"""Text to strings and to `Doc`s, beside the peers, on text from each genre of the corpus."""

import re
from collections import deque
from functools import partial

import jieba
import rjieba
import spacy
from spacy.tokens import Doc

import spacy_qie
from spacy_qie.files.pipelines import COMPONENTS

from .common import mixed_text, parser, print_table, race, sentences_of
from .gold_sets import read_gold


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


def versus(ours, theirs):
    ours, theirs = race({"ours": ours, "theirs": theirs}, 7).values()
    return f"{theirs / ours:.1f}"


def strings(zh, texts):
    """Keeping the results adds the garbage collector's work to both sides."""
    theirs = each(rjieba.cut, texts)
    return [
        versus(lambda: deque(zh.cut_batch(texts), 0), theirs),
        versus(lambda: list(zh.cut_batch(texts)), lambda: list(map(rjieba.cut, texts))),
        versus(lambda: deque(zh.cut_batch(texts, threads=1), 0), theirs),
        versus(each(zh.cut, texts), theirs),
        versus(lambda: deque(zh.analyze_batch(texts), 0), theirs),
        versus(each(zh.analyze, texts), theirs),
    ]


def docs(ours, theirs, texts):
    return [
        versus(piped(ours, texts), piped(theirs, texts)),
        versus(each(ours, texts), each(theirs, texts)),
        versus(each(ours.tokenizer, texts), each(theirs.tokenizer, texts)),
    ]


def main():
    arguments = parser(__doc__).parse_args()
    jieba.setLogLevel("WARNING")
    text = mixed_text(arguments.data)
    sentences = sentences_of(text)
    kinds = {
        "clauses": re.findall("[^。！？，\n]+[。！？，]", text),
        "sentences": sentences,
        "sentences with digits": [each for each in sentences if re.search(r"\d", each)],
        "documents": [text[start : start + 10_000] for start in range(0, len(text), 10_000)],
    }
    inputs = {f"{n} of {sum(map(len, t)) // len(t):,} characters": t for n, t in kinds.items()}
    zh = spacy_qie.load(arguments.model)
    header = ["`cut_batch`", "into a list", "on one core", "`cut`", "`analyze_batch`", "`analyze`"]
    rows = ([name, *strings(zh, texts)] for name, texts in inputs.items())
    print_table("Times as fast as `rjieba.cut`", ["", *header], rows)

    ours, theirs = spacy.load(arguments.model, exclude=COMPONENTS), rjieba_pipeline()
    rows = ([name, *docs(ours, theirs, texts)] for name, texts in inputs.items())
    header = ["", "`nlp.pipe`", "`nlp(text)`", "`nlp.tokenizer(text)`"]
    print_table("Times as fast as rjieba plus `Doc`, on one core, warm vocabulary", header, rows)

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


if __name__ == "__main__":
    main()
