"""The time of a cpr query, beside a regular-expression scan of the same text in memory."""

import dataclasses
import os
import random
import re
import tempfile
import time
from collections.abc import Callable
from unittest import mock

import numpy as np

from spacy_qie import CorpusIndex
from spacy_qie.corpus.association import MAX_LENGTH, WINDOW
from spacy_qie.text.folding import from_codes, is_han
from spacy_qie.training.lexicon.dictionaries import read_jieba

from ._needs import training_index
from .common import parser, print_table
from .scale import command_rows

QUERIES, SCANS = 1000, 25
CONSTRUCTIONS = ["越 … 越", "不 ? 不 ?", "除了 … 之外", "的 ? 是"]


def running_ngram(index: CorpusIndex, rng: random.Random, longest: int) -> str:
    """Drawn by position, so frequent characters are as frequent in the queries as in the text."""
    length = rng.randint(2, longest)
    while True:
        codes = rng.choice(index.shards).codes
        start = rng.randrange(len(codes) - length)
        if is_han(codes[start : start + length]).all():
            return from_codes(codes[start : start + length])


def scan(text: str, ngram: str) -> tuple[int, int]:
    """Both counts in one pass, which the literal first character keeps quick."""
    first, *rest = map(re.escape, ngram)
    chain = "".join(rf"[^\0]{{0,{WINDOW - 1}}}?{item}" for item in rest)
    starts = [match.start() for match in re.finditer(f"{first}(?={chain})", text)]
    return sum(text.startswith(ngram, start) for start in starts), len(starts)


def timed(function: Callable[[str], object], queries: list[str]) -> tuple[list[object], np.ndarray]:
    answers, times = [], []
    for query in queries:
        start = time.perf_counter()
        answers.append(function(query))
        times.append(time.perf_counter() - start)
    return answers, np.array(times) * 1000


def main() -> None:
    index = training_index(parser(__doc__).parse_args())
    bare = CorpusIndex(index.folder, dataclasses.replace(index.manifest, table=None))
    text, rng = "".join(from_codes(shard.codes) for shard in index.shards), random.Random(0)
    words = [word for word, _, _ in read_jieba() if 2 <= len(word) <= MAX_LENGTH]
    first, second = map(chr, np.argsort(index.totals * index.vocabulary.lexical())[:-3:-1])
    kinds = {
        "words of jieba's dictionary": list(map(index.folding, rng.sample(words, QUERIES))),
        "running text, 2 to 12 characters": [running_ngram(index, rng, 12) for _ in range(QUERIES)],
        "running text, 2 characters": [running_ngram(index, rng, 2) for _ in range(QUERIES)],
        f"{first}{second}, the two commonest characters": [first + second] * 3,
    }
    index.query("加 … 载"), index.cpr("加载"), bare.cpr("加载")  # loads the kernels
    rows = []
    for kind, queries in kinds.items():
        scanned, scans = timed(lambda ngram: scan(text, ngram), queries[:SCANS])
        rows.append([kind, f"{np.median(scans):.0f}"])
        for each in bare, index:
            counts, times = timed(each.cpr, queries)
            if scanned != counts[:SCANS]:
                raise SystemExit(f"The index and the scan disagree on {kind}")
            median, slow = np.percentile(times, [50, 99])
            rows[-1] += [f"{median:.2f}", f"{slow:.2f}", f"{np.median(scans) / median:,.0f}"]
    figures = ["median", "99th percentile", "ratio"]
    header = ["queries", "regex", *(f"{name}, no table" for name in figures), *figures]
    print_table("cpr, in milliseconds", header, rows)
    results, times = timed(index.query, CONSTRUCTIONS)
    rows = [
        [f"`{result.pattern}`", f"{result.frequency:,}", f"{ms:.0f}"]
        for result, ms in zip(results, times, strict=True)
    ]
    print_table("Constructions, with fillers and lines", ["pattern", "frequency", "ms"], rows)
    patterns = "高等教育", "越 … 越"
    rows = command_rows({f"`qie query DIR '{p}'`": ["query", index.folder, p] for p in patterns})
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, XDG_CACHE_HOME=cache):
        _, times = timed(CorpusIndex.from_disk, [str(index.folder)] * 2)
    rows += [["opening a copy", f"{times[0] / 1000:.2f}"], ["and again", f"{times[1] / 1000:.2f}"]]
    print_table("Whole commands, and opening", ["job", "seconds"], rows)


if __name__ == "__main__":
    main()
