"""Splitting tokens at the edges of spans, where the Doc allows it."""

from collections.abc import Collection
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc

_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB", "SENT_START")
_COLUMNS = [IDX, LENGTH]
# Each split in place moves all later tokens, so past this much work a new Doc is quicker.
_IN_PLACE_WORK = 5_000_000


def token_array(doc: Doc) -> np.ndarray:
    return doc.to_array(_COLUMNS)


def locked_offsets(doc: Doc, text: str, spans_key: str, tokenizer: Any) -> np.ndarray:
    """Where no token may be split: anywhere in an annotated Doc, else where a rule joined it."""
    annotated = any(map(doc.has_annotation, _ANNOTATIONS)) or doc.tensor.size
    if annotated or any(len(group) for key, group in doc.spans.items() if key != spans_key):
        return np.ones(len(text) + 1, np.bool_)
    if hasattr(tokenizer, "segmenter"):
        return tokenizer.segmenter.gap_scores(text) <= -20
    import regex

    locked = np.zeros(len(text) + 1, np.bool_)
    for cluster in regex.finditer(
        r"(?<=.)[\p{M}\u200d]|(?<=\u200d).|(?<=[A-Za-z\d])[A-Za-z\d]", text
    ):
        locked[cluster.start()] = True
    return locked


def split_tokens(doc: Doc, text: str, offsets: Collection[int], in_place: bool) -> Doc:
    """The Doc with a token at each offset: a new one for very many, unless `in_place`."""
    tokens, cuts = token_array(doc).astype(np.int64), sorted(set(offsets))
    inner: dict[int, list[int]] = {}
    for token, cut in zip((tokens[:, 0].searchsorted(cuts) - 1).tolist(), cuts, strict=True):
        inner.setdefault(token, []).append(cut)
    pieces = {
        i: [text[a:b] for a, b in pairwise([doc[i].idx, *within, doc[i].idx + len(doc[i])])]
        for i, within in inner.items()
    }
    if not in_place and len(pieces) * len(doc) > _IN_PLACE_WORK:
        return _rebuilt(doc, pieces)
    with doc.retokenize() as retokenizer:
        for i, words in pieces.items():
            retokenizer.split(doc[i], words, [(doc[i], k) for k in range(len(words))])
    return doc


def _rebuilt(doc: Doc, pieces: dict[int, list[str]]) -> Doc:
    words, spaces = [], []
    for token in doc:
        own = pieces.get(token.i) or [token.text]
        words += own
        spaces += [False] * (len(own) - 1) + [bool(token.whitespace_)]
    new = Doc(doc.vocab, words, spaces, user_data=doc.user_data)
    new.cats, new._context = doc.cats, doc._context
    return new
