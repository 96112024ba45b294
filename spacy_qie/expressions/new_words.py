"""The names and terms of raw text: n-grams that behave as words there, and are rare elsewhere."""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..corpus.association import require_range
from ..corpus.index import CorpusIndex
from ..corpus.indexing import build_index
from ..errors import InputError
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
LEAST_CHANCE = 0.7
LEAST_KEYNESS = 2.0  # e to this many times as frequent as in our corpus
NAME_SHARE = 0.4  # of a word's occurrences that are recognised as a name, for it to be one
_CONTEXTS, _CONTEXT = 12, 12  # occurrences that decide a word's tag, and characters on each side
_LISTED_LATER = set(CLASSES) - {"NOUN", "PROPN"}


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
    """Names and nouns first, each by frequency and confidence. None is one of the user's words."""
    if index.has_words:
        raise InputError("New words need an index of characters: build one.")
    tagger, recogniser = tagger or Tagger(), recogniser or Recogniser()
    finder = tokenizer.model.finder or Tokenizer.of(DEFAULT_PIPELINE).model.finder
    trained = Tokenizer(model=tokenizer.model) if tokenizer.model.bias is not None else Tokenizer()
    reading, fold = Reading.of(index, trained, tagger, recogniser), trained.model.folding
    own = {fold(word) for word in tokenizer.words}
    chosen = [
        (word, contexts)
        for evidence in gather(index, reading, trained)
        for word, contexts in _likely(evidence, index, reading, finder)  # type: ignore[arg-type]
        if fold(word.word) not in own
    ]
    trained.add_rows((word.word, word.frequency, None) for word, _ in chosen)
    words = [
        word._replace(tag=_tag(contexts, trained, tagger, recogniser)) for word, contexts in chosen
    ]
    return sorted(
        (word for word in words if word.tag and word.tag != "NUM"),
        key=lambda word: (
            word.tag in _LISTED_LATER,
            -(word.confidence**4) * np.log(word.frequency),
        ),
    )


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
) -> Iterator[tuple[NewWord, list[tuple[str, str, str]]]]:
    """Each word without its tag, and the text before, in and after some of its occurrences."""
    scores = scores_of(finder, evidence.attributes, np.arange(len(evidence.rows)))
    chances = 1 / (1 + np.exp((scores[:, 0] - scores[:, 1]).clip(-30, 30)))
    is_new = (evidence.keyness >= LEAST_KEYNESS) | ~evidence.is_known
    chosen = np.flatnonzero((chances >= LEAST_CHANCE) & is_new & (evidence.keyness > 0))
    measured = Candidates(index, evidence.length, evidence.rows[chosen])
    measures = (getattr(measured, name).tolist() for name in ("frequency", "cpr", "pmi", "logdice"))
    order = np.argsort(evidence.owners, kind="stable")
    bounds = evidence.owners[order].searchsorted([chosen, chosen + 1]).T
    written = reading.batch.sheet["written"]
    for (first, last), chance, *own in zip(
        bounds, chances[chosen].tolist(), *measures, strict=True
    ):
        starts = evidence.starts[order[first : last : (last - first) // _CONTEXTS + 1]].tolist()
        contexts = [
            tuple(
                from_codes(written[a:b])
                for a, b in (
                    (max(start - _CONTEXT, 0), start),
                    (start, stop),
                    (stop, stop + _CONTEXT),
                )
            )
            for start in starts
            for stop in [start + evidence.length]
        ]
        spelling = Counter(word for _, word, _ in contexts).most_common(1)[0][0]
        yield NewWord(spelling, *own, "", chance), contexts  # type: ignore[call-arg, misc, arg-type]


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
