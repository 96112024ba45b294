"""Choosing the corpus text that teachers label."""

import random
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...files.records import read_records
from ...tokenizer.tokenizer import Tokenizer

_SENTENCE = re.compile(r"[^。！？；\s]{6,60}(?:[。！？；，]|$)")
_CLAUSE = re.compile(r"[^。！？；，：\s]{4,50}[。！？；，：]")
_COMMON_HAN = re.compile("[一-鿿]")
_DOUBT = 1.2  # log-odds nearer to 0 than this
_TIMES = 3  # how often the same two characters are asked about

Picker = Callable[[list[str], random.Random], Iterator[str]]


def sample_texts(files: Sequence[str], characters: int, pick: Picker, seed: int) -> list[str]:
    """What `pick` takes from each file's shuffled lines, up to the file's share of `characters`.

    Shares go by the square root of size, so that small genres are heard.
    """
    shuffler, texts = random.Random(seed), []
    shares = np.sqrt([Path(file).stat().st_size for file in files])
    room = 0.0
    for file, share in zip(
        tqdm(files, "Sampling", disable=None), shares / shares.sum(), strict=True
    ):
        lines = [line for record in read_records(file) for line in record.text.split("\n")]
        shuffler.shuffle(lines)
        room = min(room, 0) + share * characters
        for text in pick(lines, shuffler):
            if room <= 0:
                break
            texts.append(text)
            room -= len(text)
    shuffler.shuffle(texts)
    return texts


def any_sentences(lines: list[str], shuffler: random.Random) -> Iterator[str]:
    """One sentence of each line, then another, and so on."""
    pending = (list(filter(_is_chinese, _SENTENCE.findall(line))) for line in lines)
    while True:
        rest = []
        for sentences in filter(None, pending):
            yield sentences.pop(shuffler.randrange(len(sentences)))
            rest.append(sentences)
        if not rest:
            return
        pending = (sentences for sentences in rest)


def doubted_clauses(draft: Tokenizer) -> Picker:
    """Clauses with a gap that `draft` is unsure of, which teach it more than others."""
    asked: Counter[str] = Counter()

    def pick(lines: list[str], shuffler: random.Random) -> Iterator[str]:
        for line in lines:
            doubts = np.flatnonzero(abs(draft.gap_scores(line)) < _DOUBT).tolist()
            for clause in _CLAUSE.finditer(line) if doubts else ():
                inside = doubts[bisect(doubts, clause.start()) : bisect(doubts, clause.end() - 1)]
                pairs = [draft.model.folding(line[gap - 1 : gap + 1]) for gap in inside]
                if any(asked[pair] < _TIMES for pair in pairs) and _is_chinese(clause[0]):
                    asked.update(pairs)
                    yield clause[0]

    return pick


def _is_chinese(text: str) -> bool:
    return len(_COMMON_HAN.findall(text)) > 0.6 * len(text)
