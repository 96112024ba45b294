"""The names and terms of raw text: n-grams that behave as words there, and are rare elsewhere."""

import math
import statistics
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..corpus.association import require_range
from ..corpus.index import CorpusIndex
from ..corpus.indexing import build_index
from ..errors import InputError, MissingError
from ..files.pipelines import DEFAULT_PIPELINE
from ..files.records import write_jsonl
from ..network import Network, scores_of
from ..tagger.classes import Tagger
from ..tagger.names import Recogniser
from ..text.folding import from_codes
from ..text.labels import CLASSES
from ..tokenizer.table import MAX_LENGTH
from ..tokenizer.tokenizer import Tokenizer
from .multiword import Candidates, Measure
from .word_evidence import SAMPLE, Evidence, Reading, gather

# Chosen on development data.
LEAST_CHANCE = 0.5
# The log of how much more frequent a word must be than in our corpus, and if a dictionary has it.
LEAST_KEYNESS, KNOWN_KEYNESS = 2.0, 5.5
NAME_SHARE = 0.5  # of a word's occurrences that are recognised as a name, for it to be one
_MOST_KEYNESS, _SHADOW = 8.0, 5
_CONTEXTS, _CONTEXT = 12, 12  # occurrences that decide a word's tag, and characters on each side


class NewWord(NamedTuple):
    """A word that `learn_words` found. `tag` is its entity label, or else its class.

    `confidence` is the probability that it is one word. `cpr` is that in your texts.
    """

    word: str
    frequency: int
    cpr: float
    pmi: float
    logdice: float
    tag: str
    confidence: float


@dataclass
class _Found:
    word: NewWord
    keyness: float
    contexts: list[tuple[str, str, str]]  # the text before, in and after some occurrences

    @property
    def is_name(self) -> bool:
        return self.word.tag == "PROPN" or self.word.tag not in CLASSES

    def importance(self) -> tuple[bool, float]:
        """Two characters are more often an everyday compound than a term."""
        word, is_name = self.word, self.is_name
        weight = 2 if is_name else 1.5 if len(word.word) > 2 else 1
        worth = math.log(word.frequency) * min(self.keyness, _MOST_KEYNESS) * word.confidence
        return is_name or word.tag == "NOUN", weight * worth


def learn_words(
    texts: Iterable[str],
    tokenizer: Tokenizer,
    tagger: Tagger | None = None,
    recogniser: Recogniser | None = None,
) -> list[NewWord]:
    """Add those of `find_new_words` as words with counts. The user's own stay as they are."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if not (sample := _sample(texts, tokenizer)):
            return []
        found = find_new_words(index_of(sample, Path(folder)), tokenizer, tagger, recogniser)
    tokenizer.add_rows((each.word, each.frequency, each.tag) for each in found)
    return found


def index_of(texts: Iterable[str], folder: Path) -> CorpusIndex:
    write_jsonl(file := folder / "texts.jsonl", ({"text": text} for text in texts))
    return build_index(file, folder / "index")


def find_new_words(
    index: CorpusIndex,
    tokenizer: Tokenizer,
    tagger: Tagger | None = None,
    recogniser: Recogniser | None = None,
) -> list[NewWord]:
    """Names and nouns first, the most important at the top. None is one of the user's words."""
    if index.has_words:
        raise InputError("New words need an index of characters: build one.")
    tagger, recogniser = tagger or Tagger(), recogniser or Recogniser()
    if not (finder := tokenizer.model.finder or Tokenizer.of(DEFAULT_PIPELINE).model.finder):
        raise MissingError("The installed zh_qie cannot find new words: upgrade it.")
    trained = Tokenizer(model=tokenizer.model) if tokenizer.model.bias is not None else Tokenizer()
    reading, fold = Reading.of(index, trained, tagger, recogniser), trained.model.folding
    own = {fold(word) for word, _, _ in tokenizer.rows()}
    found = [
        each
        for evidence in gather(index, reading, trained)
        for each in _likely(evidence, index, reading, finder)
        if fold(each.word.word) not in own
    ]
    trained.add_rows((each.word.word, each.word.frequency, None) for each in found)
    for each in found:
        each.word = each.word._replace(tag=_tag(each.contexts, trained, tagger, recogniser))
    names = {each.word.word: each.word.frequency for each in found if each.is_name}

    def is_word(word: NewWord) -> bool:
        """A frequent name meets some neighbours three times too."""
        inner = max(names.get(word.word[1:], 0), names.get(word.word[:-1], 0))
        return word.tag not in ("", "NUM") and inner < _SHADOW * word.frequency

    ranked = sorted(found, key=_Found.importance, reverse=True)
    return list(filter(is_word, (each.word for each in ranked)))


def listed(
    words: list[NewWord],
    *,
    lengths: Collection[int] = range(2, MAX_LENGTH + 1),
    rank: Measure | None = None,
    limit: int = 100,
    min_frequency: int = 3,
    min_cpr: float = 0.0,
) -> list[NewWord]:
    """The first of them, in their own order or by a measure."""
    require_range("The limit", limit, 1, 10**9)
    for length in lengths:
        require_range("For new words, the length", length, 2, MAX_LENGTH)
    kept = [
        w
        for w in words
        if len(w.word) in lengths and w.frequency >= min_frequency and w.cpr >= min_cpr
    ]
    return (sorted(kept, key=attrgetter(rank, "frequency"), reverse=True) if rank else kept)[:limit]


def _sample(texts: Iterable[str], tokenizer: Tokenizer) -> list[str]:
    """Distinct lines, evenly spread if there are too many. A repeated line is no new evidence."""
    if isinstance(texts, str):
        raise InputError(f"Give a list of texts, such as [{texts[:20]!r}], and not one string.")
    kept: dict[str, None] = {}
    size, step = 0, 1
    batches = tokenizer.read_batches(texts)  # which names a bad text
    lines = (line for batch in batches for text in batch.texts for line in text.splitlines())
    for number, line in enumerate(filter(str.strip, lines)):
        if number % step == 0 and (line := line[:SAMPLE]) not in kept:
            kept[line], size = None, size + len(line)
            if size > 2 * SAMPLE:
                kept, step = dict.fromkeys(list(kept)[::2]), 2 * step
                size = sum(map(len, kept))
    return list(kept)


def _likely(
    evidence: Evidence, index: CorpusIndex, reading: Reading, finder: Network
) -> Iterator[_Found]:
    """Without their tags."""
    scores = scores_of(finder, evidence.attributes, np.arange(len(evidence.rows)))
    chances = 1 / (1 + np.exp((scores[:, 0] - scores[:, 1]).clip(-30, 30)))
    is_new = evidence.keyness >= np.where(evidence.is_known, KNOWN_KEYNESS, LEAST_KEYNESS)
    chosen = np.flatnonzero((chances >= LEAST_CHANCE) & is_new)
    measured = Candidates(index, evidence.length, evidence.rows[chosen])
    measures = (getattr(measured, name).tolist() for name in NewWord._fields[1:5])
    starts = evidence.starts[np.argsort(evidence.owners, kind="stable")]
    bounds = np.append(0, np.bincount(evidence.owners).cumsum())
    written = reading.batch.sheet["written"]

    def context(start: int) -> Any:
        edges = max(start - _CONTEXT, 0), start, (stop := start + evidence.length), stop + _CONTEXT
        return tuple(from_codes(written[a:b]) for a, b in pairwise(edges))

    for row, frequency, cpr, pmi, logdice in zip(chosen, *measures, strict=True):
        own = starts[bounds[row] : bounds[row + 1]]
        contexts = list(map(context, own[:: len(own) // _CONTEXTS + 1].tolist()))
        spelling = statistics.mode(word for _, word, _ in contexts)
        word = NewWord(spelling, frequency, cpr, pmi, logdice, "", float(chances[row]))
        yield _Found(word, evidence.keyness[row], contexts)


def _tag(
    contexts: list[tuple[str, str, str]],
    tokenizer: Tokenizer,
    tagger: Tagger,
    recogniser: Recogniser,
) -> str:
    """What the word mostly is once the tokenizer knows it, or nothing if it then is no token."""
    tagger.tag(batch := tokenizer.tokenize(list(map("".join, contexts))))
    names = {(first, last): number for first, last, number in recogniser.mark(batch).tolist()}
    classes: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    for origin, (before, word, _) in zip(batch.origins(), contexts, strict=False):
        start, stop = origin + len(before), origin + len(before + word)
        if batch.sheet["is_cut"][start : stop + 1].tolist() == [
            True,
            *[False] * (len(word) - 1),
            True,
        ]:
            classes[CLASSES[batch.sheet["word_class"][start] - 1]] += 1
            labels[batch.name_labels[names.get((start, stop), 0)]] += 1
    del labels[""]
    if 2 * classes.total() < len(contexts):
        return ""
    return (labels if labels.total() >= NAME_SHARE * classes.total() else classes).most_common(1)[
        0
    ][0]
