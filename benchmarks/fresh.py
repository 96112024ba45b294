"""The whole pipeline beside the peers' tokenizers, on a stream in which no text comes twice.

Each pipeline starts with an empty vocabulary. They take turns on parts of the stream.
"""

from collections import Counter
from functools import partial

import jieba
import spacy

from .common import mixed_text, parser, peoples_daily, print_table, race, sentences_of
from .speed import piped, rjieba_pipeline, sighan_text, spacy_pipeline, started

PART, DOCUMENT = 1000, 100  # sentences
START = 100_000  # characters
GENRE_LINES = 1500


def row(pipelines, sentences, size):
    loaded = started(pipelines)
    start, rest, characters = Counter(), Counter(), 0
    for first in range(0, len(sentences), PART):
        part = sentences[first : first + PART]
        texts = ["".join(part[i : i + size]) for i in range(0, len(part), size)]
        times = race({name: piped(nlp, texts) for name, nlp in loaded.items()}, rounds=1)
        (start if characters < START else rest).update(times)
        characters += sum(map(len, part))
    ratios = start["jieba"] / start["ours"], rest["jieba"] / rest["ours"]
    return [f"{ratio:.1f}" for ratio in (*ratios, rest["rjieba"] / rest["ours"])]


def main():
    arguments = parser(__doc__).parse_args()
    jieba.setLogLevel("WARNING")
    paper = ("".join(word for word, _ in words) for part in peoples_daily() for words in part)
    sources = {
        "People's Daily": "\n".join(paper),
        "SIGHAN": sighan_text(arguments.data),
        "Each genre of the corpus in turn": mixed_text(arguments.data, GENRE_LINES),
    }
    pipelines = {
        "ours": partial(spacy.load, arguments.model),
        "jieba": partial(spacy_pipeline, "jieba"),
        "rjieba": rjieba_pipeline,
    }
    rows = (
        [name, f"{len(text) / 1e6:.1f}", unit, *row(pipelines, sentences_of(text), size)]
        for name, text in sources.items()
        for unit, size in (("sentences", 1), ("documents", DOCUMENT))
    )
    header = ["Text", "Million characters", "As", f"jieba, first {START:,}", "jieba, the rest"]
    print_table("Times as fast as", [*header, "rjieba plus `Doc`, the rest"], rows)

    exclusions = [], ["qie_tagger"], ["qie_ner"], ["qie_tagger", "qie_ner"]
    pipelines = {
        f"without {' and '.join(names)}" if names else "whole": partial(
            spacy.load, arguments.model, exclude=names
        )
        for names in exclusions
    }
    pipelines["`zh_core_web_sm` without its parser"] = partial(
        spacy.load, "zh_core_web_sm", exclude=["parser"]
    )
    few = sentences_of(sources["SIGHAN"])[::4]
    times = race({name: piped(nlp, few) for name, nlp in started(pipelines).items()}, rounds=1)
    rows = (
        [name, sum(map(len, few)) / time / 1e6, f"{time / times['whole']:.2f}"]
        for name, time in times.items()
    )
    print_table("On new sentences", ["", "Million characters a second", "Time"], rows)


if __name__ == "__main__":
    main()
