"""All that rests on spaCy's insides. tests/pipeline/test_insides.py fails if they change.

docs/speed.md says what each trick buys, as `benchmarks.tricks` measures it.
"""

import struct
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np
import srsly
from spacy.attrs import ENT_IOB, ENT_TYPE, IDX, ORTH, POS, SENT_START, SPACY
from spacy.lang import lex_attrs
from spacy.language import Language
from spacy.strings import hash_string  # type: ignore[attr-defined]
from spacy.symbols import IDS
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.tokens._dict_proxies import SpanGroups
from spacy.vocab import Vocab
from srsly.msgpack import Packer

from ..kernels import helper, kernel
from ..text.batch import OPENS_NAME, Batch
from ..text.labels import CLASSES
from ..text.tokens import tokens_of

PARTS_OF_SPEECH = np.array(
    [IDS[name] for name in ("SPACE", *CLASSES)], np.uint64
)  # by `word_class`
INSIDE, OUTSIDE, BEGINS = 1, 2, 3  # the values of ENT_IOB
_SEEN_BITS = 20
_M, _R = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
_SYMBOL = 1  # never counts as seen: spaCy numbers X, ORG, root and others instead of hashing them
_SPAN = struct.Struct(">QQQllll")  # in a stored group: id, kb_id, label, tokens, characters
# srsly makes a packer for each call, and searches spaCy's whole registry to do it.
_pack = Packer(use_bin_type=True).pack


class DocMaker:
    """A Doc takes the hash of a word that its vocabulary has, so only new words need strings.

    `seen` keeps some bits of each word's hash, in a slot chosen by other bits. It is only a guess,
    which the end of a memory zone or another thread makes wrong.
    """

    def __init__(self, vocab: Vocab) -> None:
        self.vocab, self.seen = vocab, np.zeros(1 << _SEEN_BITS, np.uint16)
        self.seen[[hash_string(name) >> 64 - _SEEN_BITS for name in IDS]] = _SYMBOL
        self.names: dict[tuple[str, ...], np.ndarray] = {}

    def __reduce__(self) -> tuple[type, tuple[Vocab]]:
        return DocMaker, (self.vocab,)

    def __call__(self, batch: Batch) -> Iterator[Doc]:
        tokens, bounds = tokens_of(batch)
        hashes, new = np.empty(len(tokens), np.uint64), np.empty((len(tokens), 3), np.int64)
        count = _hash_tokens(batch.sheet, batch.data, tokens, self.seen, hashes, new)
        # A Doc reads any sequence, and lists take longer to make.
        words: Any = hashes.data
        spaces: Any = tokens["has_space"].tobytes()
        for token, start, end in new[:count].tolist() if count else ():
            words[token] = self.vocab.strings.add(batch.data[start:end].decode())
        attrs, values = self._annotations(batch, tokens)
        for text, (first, last) in zip(batch.texts, pairwise(bounds), strict=True):
            try:
                doc = Doc(self.vocab, words[first:last], spaces[first:last])
            except KeyError:
                self.seen[self.seen != _SYMBOL] = 0
                strings = [text[a:b] for _, a, b, *_ in tokens[first:last].tolist()]
                doc = Doc(self.vocab, strings, spaces[first:last])
            yield doc.from_array(attrs, values[first:last]) if attrs and last > first else doc

    def _annotations(self, batch: Batch, tokens: np.ndarray) -> tuple[list[Any], Any]:
        """What the steps that ran have to say of each token, as `Doc.from_array` takes it."""
        attrs = [SENT_START] * batch.has_sentences + [POS] * batch.has_classes
        attrs += [ENT_IOB, ENT_TYPE] * bool(batch.name_labels)
        if not attrs:
            return attrs, None
        values = np.empty((len(tokens), len(attrs)), np.uint64)
        if (names := self.names.get(batch.name_labels)) is None:
            names = self.names[batch.name_labels] = self._name_values(batch.name_labels)
        _write_annotations(tokens, batch.has_sentences, batch.has_classes, names, values)
        return attrs, values

    def _name_values(self, labels: tuple[str, ...]) -> np.ndarray:
        """ENT_IOB and ENT_TYPE for each `name` of a sheet."""
        values = np.zeros((2, OPENS_NAME, 2), np.uint64)
        values[:, :, 0] = OUTSIDE
        for number, label in enumerate(labels):
            if label:  # it must outlast a memory zone
                key = self.vocab.strings.add(label, allow_transient=False)  # type: ignore[call-arg]
                values[:, number] = np.array([[INSIDE, key], [BEGINS, key]], np.uint64)
        return values.reshape(-1, 2)


@kernel
def _write_annotations(
    tokens: np.ndarray, sentences: bool, classes: bool, names: np.ndarray, values: np.ndarray
) -> None:
    for i in range(len(tokens)):
        token, row = tokens[i], values[i]
        if sentences:
            row[0] = _MARKS[np.uint8(token.opens_sentence)]
        if classes:
            row[np.uint8(sentences)] = PARTS_OF_SPEECH[token.word_class]
        if len(row) > sentences + classes:
            row[-2], row[-1] = names[token.name, 0], names[token.name, 1]


def sentence_marks(opens_sentence: np.ndarray) -> Any:
    """The column SENT_START of a Doc's array."""
    return _MARKS.take(opens_sentence)


_MARKS = np.array([-1, 1]).astype(np.uint64)


@kernel
def _hash_tokens(
    sheet: np.ndarray,
    data: bytes,
    tokens: np.ndarray,
    seen: np.ndarray,
    hashes: np.ndarray,
    new: np.ndarray,
) -> int:
    """How many tokens may be new. Each gets a row of `new`: its number, and its bytes' range."""
    count = 0
    for i in range(len(tokens)):
        token = tokens[np.uint64(i)]
        start = np.int64(sheet[np.uint64(token.column)].byte)
        end = np.int64(sheet[np.uint64(token.column + token.end - token.start)].byte)
        hashes[np.uint64(i)] = orth = _murmur(data, start, end)
        slot, mark = orth >> np.uint64(64 - _SEEN_BITS), np.uint16(orth) | 2
        if seen[slot] != mark:
            new[count, 0], new[count, 1], new[count, 2] = i, start, end
            seen[slot] = _SYMBOL if seen[slot] == _SYMBOL else mark
            count += 1
    return count


@helper
def _murmur(data: bytes, start: int, end: int) -> np.uint64:
    """MurmurHash64A with seed 1."""
    state = np.uint64(1) ^ np.uint64(end - start) * _M
    while start < end:
        block = np.uint64(0)
        for k in range(8):
            block |= np.uint64(data[np.uint64(start + k)]) << np.uint64(8 * k)
        spare = np.uint64(8 * (start + 8 - end) & 63)  # the bits of a last block that are not ours
        whole = (block * _M ^ block * _M >> _R) * _M
        state = (state ^ (whole if start + 8 <= end else block << spare >> spare)) * _M
        start += 8
    state = (state ^ state >> _R) * _M
    return state ^ state >> _R


def set_spans(doc: Doc, key: str, spans: Sequence[Span]) -> None:
    """These stay on their characters when tokens are merged or split, unlike spaCy's own."""
    groups: Any = doc.spans
    groups.data[key] = SpanGroup(doc, name=key, spans=spans)
    if spans:
        anchor(groups, key)


def anchor(groups: Any, *keys: str) -> None:
    groups.__class__ = _AnchoredGroups
    groups.checked = getattr(groups, "checked", {}) | dict.fromkeys(keys, 0)


class _AnchoredGroups(SpanGroups):
    """`checked` has a hash of the tokens that each anchored group last fitted."""

    checked: dict[str, int]

    def __getitem__(self, key: str) -> SpanGroup:
        group, doc = self.data[key], self.doc_ref()
        if key not in self.checked or doc is None:
            return group
        tokens = hash(doc.to_array(IDX).tobytes())
        if self.checked[key] != tokens and not _fits_tokens(group):
            stored = srsly.msgpack_loads(group.to_bytes())["spans"]
            spans = [
                doc.char_span(start, end, label, kb_id, span_id=span_id)
                for span_id, kb_id, label, _, _, start, end in map(_SPAN.unpack, stored)
            ]
            kept = list(filter(None, spans))  # no span can have an edge inside a token
            group = self.data[key] = SpanGroup(doc, name=key, attrs=group.attrs, spans=kept)
        self.checked[key] = tokens
        return group

    def copy(self, doc: Doc | None = None) -> Any:
        anchor(groups := super().copy(doc), *self.checked)
        return groups


def _fits_tokens(group: SpanGroup) -> bool:
    doc = group.doc
    try:
        return all(
            (span.start_char, span.end_char) == (now.start_char, now.end_char)
            for span in group
            for now in [Span(doc, span.start, span.end)]
        )
    except IndexError:
        return False


class PlainDocBin(DocBin):
    """The same bytes, much sooner, for Docs whose only strings are words and labels."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        self._words: set[Any] = set()
        super().__init__(*arguments, **settings)

    def add(self, doc: Doc) -> None:
        array: Any = doc.to_array([*self.attrs, SPACY])
        self.tokens.append(array[:, :-1])
        self.spaces.append(array[:, -1:].astype(bool))
        self.flags.append({"has_unknown_spaces": doc.has_unknown_spaces})
        self.cats.append(doc.cats)
        if self.store_user_data:
            self.user_data.append(_pack(doc.user_data))
        groups = {self._pack_group(group): [key] for key, group in doc.spans.items()}
        self.span_groups.append(_pack(groups or []))
        texts = [i for i, attr in enumerate(self.attrs) if attr in (ORTH, ENT_TYPE)]
        if words := set(array[:, texts].ravel().tolist()) - self._words:
            self._words |= words
            self.strings.update(map(doc.vocab.strings.__getitem__, words))

    def _pack_group(self, group: SpanGroup) -> bytes:
        spans = [group[number] for number in range(len(group))]
        self.strings.update(span.label_ for span in spans)
        packed = [
            _SPAN.pack(0, 0, span.label, span.start, span.end, span.start_char, span.end_char)
            for span in spans
        ]
        return _pack({"name": group.name, "attrs": group.attrs, "spans": packed})


def copy_context(source: Doc, target: Doc) -> None:
    """That of `nlp.pipe(as_tuples=True)`."""
    target._context = source._context


def lexeme_getters(vocab: Vocab) -> dict[int, Any]:
    """The function that computes each attribute of a new word. Changes to it take effect."""
    return vocab.lex_attr_getters  # type: ignore[attr-defined]


def quicken(getters: dict[int, Any]) -> None:
    getters |= {attr: _QUICKER.get(getter, getter) for attr, getter in getters.items()}


def _unless_letters(getter: Callable[[str], bool]) -> Callable[[str], bool]:
    return lambda text: not text.isalpha() and getter(text)


def _shape(text: str) -> str:
    is_lower = text.isalpha() and (text + "a").islower()  # which holds for Han characters too
    return "xxxx"[: len(text)] if is_lower and len(text) < 100 else lex_attrs.word_shape(text)


# New words take much of the time on fresh text, so these stand in for spaCy's slower functions.
_QUICKER = {
    lex_attrs.lower: str.lower,
    lex_attrs.prefix: itemgetter(0),
    lex_attrs.suffix: itemgetter(slice(-3, None)),
    lex_attrs.is_alpha: str.isalpha,
    lex_attrs.is_ascii: str.isascii,
    lex_attrs.is_digit: str.isdigit,
    lex_attrs.is_lower: str.islower,
    lex_attrs.is_space: str.isspace,
    lex_attrs.is_title: str.istitle,
    lex_attrs.is_upper: str.isupper,
    lex_attrs.word_shape: _shape,
} | {
    getter: _unless_letters(getter)
    for getter in (
        lex_attrs.is_punct,
        lex_attrs.is_currency,
        lex_attrs.like_url,
        lex_attrs.like_email,
    )
}


def change_class(nlp: Language, subclass: type[Language]) -> None:
    """spaCy's `before_creation` accepts no subclass."""
    nlp.__class__ = subclass
