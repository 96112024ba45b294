"""Between Docs and the analysis, for tokens that another component made or may have changed."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, IDX, LEMMA, LENGTH, MORPH, POS, SENT_START, TAG
from spacy.tokens import Doc, Span

from ..analysis import Analysis, Entity, Expression
from ..errors import InputError
from ..files.pipelines import SPANS_KEY
from ..text.batch import OPEN, SOLID, Batch, decode
from ..text.characters import plain_characters
from ..tokenizer.rules import apply_rules
from ..tokenizer.tokenizer import Tokenizer
from .insides import BEGINS, INSIDE, copy_context, set_spans

_ANNOTATIONS = [SENT_START, TAG, MORPH, LEMMA, DEP]
_EXTENSIONS = Expression._fields[4:]
# Each split in place moves all later tokens, so past this much work a new Doc is quicker.
_IN_PLACE_WORK = 5_000_000


def read_docs(docs: Sequence[Doc], tokenizer: Any = None) -> Batch:
    """A sheet that is cut as the Docs are, with the verdicts of `tokenizer` inside their tokens."""
    texts = [doc.text for doc in docs]
    if isinstance(tokenizer, Tokenizer):
        batch = tokenizer.tokenize(texts)
    else:
        apply_rules((batch := decode(texts, plain_characters())).sheet)
    cuts = batch.sheet["is_cut"]
    cuts[:] = False
    for doc, origin in zip(docs, batch.origins(), strict=False):
        cuts[origin:][token_edges(doc)] = True
    batch.sheet["verdict"][cuts] = OPEN
    return batch


def guard_tokens(batch: Batch, docs: Sequence[Doc], spans_key: str, is_ours: bool) -> None:
    """No token of an annotated Doc may be split. After our tokenizer, classes and names count
    only as they do in the one analysis."""
    sheet = batch.sheet
    for doc, (origin, following) in zip(docs, pairwise(batch.origins()), strict=True):
        own, is_tagged = sheet[origin:following], doc.to_array([POS, ENT_IOB]).any()
        if _is_annotated(doc, spans_key) or (is_tagged and not is_ours):
            own["verdict"] = np.where(own["is_cut"], OPEN, -SOLID)
        own["word_class"] = is_tagged


def token_edges(doc: Doc) -> np.ndarray:
    """A row of the tokens' starts, and one of their ends."""
    edges = doc.to_array([IDX, LENGTH]).view(np.int64).T
    edges[1] += edges[0]
    return edges


def write_expressions(doc: Doc, key: str, found: Iterable[Expression]) -> None:
    """Their edges must be those of tokens. Without percentiles, one has no scores to write."""
    spans: list[Any] = []
    for _, start, end, label, *values in found:
        spans.append(doc.char_span(start, end, label))
        set_values(spans[-1], _EXTENSIONS, values if values[-1] is not None else values[:3])
    set_spans(doc, key, spans)


def set_values(span: Span, names: Iterable[str], values: Iterable[Any]) -> None:
    underscore = span._
    for name, value in zip(names, values, strict=False):
        setattr(underscore, name, value)


def standard_form(span: Span) -> str:
    return getattr(span._, "canonical", None) or span.text


def analysis_of(doc: Doc, text: str) -> Analysis:
    """A value that the pipeline does not set is None."""
    if SPANS_KEY not in doc.spans:
        raise InputError(
            f'This pipeline does not set doc.spans["{SPANS_KEY}"]: name one that does.'
        )
    expressions = []
    for span in doc.spans[SPANS_KEY]:
        start, end, underscore = span.start_char, span.end_char, span._
        values: list[Any] = [getattr(underscore, name, None) for name in _EXTENSIONS]
        expressions.append(Expression(text[start:end], start, end, span.label_, *values))
    starts, ends = token_edges(doc)
    opens = (doc.to_array(SENT_START) == 1).tolist()
    entities = [Entity(each.text, each.start_char, each.end_char, each.label_) for each in doc.ents]
    classes = [token.pos_ for token in doc]
    return Analysis(text, expressions, entities, classes, starts.tolist(), ends.tolist(), opens)


def split_tokens(doc: Doc, offsets: Collection[int], in_place: bool) -> Doc:
    """The Doc with a token's edge at each offset: a new one for very many, unless `in_place`."""
    starts, ends = token_edges(doc)
    inner: dict[int, list[int]] = {}
    for cut in sorted(set(offsets)):
        token = int(starts.searchsorted(cut, "right")) - 1
        if starts[token] < cut < ends[token]:
            inner.setdefault(token, []).append(cut - starts[token])
    pieces = {
        i: [word[a:b] for a, b in pairwise([0, *cuts, len(word)])]
        for i, cuts in inner.items()
        for word in [doc[i].text]
    }
    if not in_place and len(pieces) * len(doc) > _IN_PLACE_WORK:
        return _rebuilt(doc, pieces)
    if pieces:
        with doc.retokenize() as retokenizer:
            for i, words in pieces.items():
                heads: Any = [(doc[i], k) for k in range(len(words))]
                kept = {"POS": doc[i].pos, "ENT_TYPE": doc[i].ent_type}
                attrs: Any = {name: [value] * len(words) for name, value in kept.items()}
                retokenizer.split(doc[i], words, heads, attrs)
    return doc


def _is_annotated(doc: Doc, spans_key: str) -> bool:
    others = (group for key, group in doc.spans.items() if key != spans_key)
    values = doc.to_array(_ANNOTATIONS).ravel()[1:]  # the first token always starts a sentence
    return bool(doc.tensor.size or np.count_nonzero(values) or any(others))


def _rebuilt(doc: Doc, pieces: dict[int, list[str]]) -> Doc:
    words, spaces = [], []
    for token in doc:
        own = pieces.get(token.i) or [token.text]
        words += own
        spaces += [False] * (len(own) - 1) + [bool(token.whitespace_)]
    new = Doc(doc.vocab, words, spaces, user_data=doc.user_data)
    new.cats = doc.cats
    sizes = np.array([len(pieces.get(i, "1")) for i in range(len(doc))])
    tags: Any = doc.to_array([POS, ENT_IOB, ENT_TYPE]).repeat(sizes, 0)
    is_later = np.ones(len(new), np.bool_)
    is_later[sizes.cumsum() - sizes] = False
    tags[is_later & (tags[:, 1] == BEGINS), 1] = INSIDE
    new.from_array([POS, ENT_IOB, ENT_TYPE], tags)
    copy_context(doc, new)
    return new
