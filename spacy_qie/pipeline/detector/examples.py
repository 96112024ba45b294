"""Corpus text labelled by the lexicon, as training data for the detector's model."""

import random
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ...corpus.index import CorpusIndex
from ...lexicon.entries import Entry
from ...text.folding import from_codes
from .component import DetectorComponent

_WIDTH = 6  # characters on each side of an expression
_PASSAGE = 60
_DOC_LENGTH = 600


def sample_passages(
    index: CorpusIndex, entries: Iterable[Entry], characters: int, seed: int = 0
) -> list[str]:
    """Texts that mix passages drawn at random with some of each entry, more for frequent ones."""
    passages = []
    for entry in entries:
        if len(entry.text) == 4 and entry.frequency:
            context = index.contexts(entry.text, 1, _WIDTH)
            passages += [each.left + each.match + each.right for each in context] * _showings(entry)
    generator = random.Random(seed)
    for shard in index.shards:
        blocks = range(0, len(shard.original), _PASSAGE)
        wanted = min(len(blocks), round(len(blocks) * characters / len(index)))
        for start in generator.sample(blocks, wanted):
            passages.append(
                from_codes(shard.original[start : start + _PASSAGE]).replace("\0", "\n")
            )
    generator.shuffle(passages)
    ends = np.cumsum([len(passage) for passage in passages]) // _DOC_LENGTH
    groups = np.split(np.array(passages, object), np.flatnonzero(np.diff(ends)) + 1)
    return ["\n".join(group) for group in groups]


def label_passages(
    docs: Iterable[Doc], detector: DetectorComponent, unsure: Container[str]
) -> Iterator[Doc]:
    """Weak references. What is `unsure` (folded), misspelt or already shown counts neither way.

    A frequent idiom that no list holds would else be learned by heart as no expression.
    """
    key, shown = detector.spans_key, Counter[str]()
    for doc in detector.pipe(docs):
        right: list[Span] = []
        doubtful: list[Any] = []
        for span in doc.spans[key]:
            entry = detector.lookup(span.text)
            shown[entry.text if entry else ""] += 1
            is_new = entry and shown[entry.text] <= _showings(entry)
            (right if is_new else doubtful).append(span)
        for candidate in detector.candidates(doc):
            shown[text := detector.folding(candidate.text)] += 1
            if text in unsure or shown[text] > 1:
                doubtful.append(doc.char_span(candidate.start_char, candidate.end_char))
        doc.spans[key], doc.spans[f"{key}_unsure"] = right, doubtful
        doc.spans[key].attrs["weak"] = True
        yield doc


def _showings(entry: Entry) -> int:
    return 1 + (entry.frequency >= 10) + (entry.frequency >= 50)
