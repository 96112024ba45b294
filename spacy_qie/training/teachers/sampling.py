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
from ...text.labels import ENTITY_NAMES
from ...tokenizer.tokenizer import Tokenizer
from ..lexicon.dictionaries import read_jieba
from .voters import simplified

_SENTENCE = re.compile(r"[^。！？；\s]{6,60}(?:[。！？；，]|$)")
_CLAUSE = re.compile(r"[^。！？；，：\s]{4,50}[。！？；，：]")
_PIECE = re.compile(r"[^。！？\s]{1,80}[。！？]|\S{1,80}[，；]|\S{1,80}")
_COMMON_HAN = re.compile("[一-鿿]")
_DOUBT = 1.2  # log-odds nearer to 0 than this
_TIMES = 3  # how often the same two characters are asked about
_ANY_SHARE = 0.3  # of the sentences with no new name, which are taken all the same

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


def sentences_with_names() -> Picker:
    """Mostly those in which jieba's dictionary sees a name that few earlier ones had."""
    import jieba

    names = {word for word, _, tag in read_jieba() if tag in ENTITY_NAMES}
    asked: Counter[str] = Counter()

    def pick(lines: list[str], shuffler: random.Random) -> Iterator[str]:
        for sentence in any_sentences(lines, shuffler):
            words = jieba.lcut(simplified(sentence))
            # A word that jieba guessed is often a name too.
            own = [w for w in words if w in names or (_is_chinese(w) and w not in jieba.dt.FREQ)]
            if any(asked[word] < _TIMES for word in own) or shuffler.random() < _ANY_SHARE:
                asked.update(own)
                yield sentence

    return pick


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


def sample_passages(files: Sequence[str], characters: int, size: int) -> Iterator[list[str]]:
    """Stretches of about `size` characters, as many from each file, cut into sentences."""
    shuffler, count = random.Random(3), max(round(characters / size / len(files)), 1)
    for file in files:
        text = "\n".join(record.text for record in read_records(file))
        for start in sorted(shuffler.randrange(max(len(text) - size, 1)) for _ in range(count)):
            yield _PIECE.findall(text, start, start + size)[1:-1]
