"""spaCy's DocBin, with the spans, their scores and the input's other fields."""

import dataclasses
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.attrs import SPACY
from spacy.language import Language
from spacy.tokens import Doc, DocBin, SpanGroup
from srsly.msgpack import Packer

from ..errors import InputError
from ..files.opener import line_error
from ..files.records import Record
from .stream import Texts, is_plain

# A DocBin is written and read whole, so only parts keep memory flat.
MAX_CHARACTERS, MAX_TEXTS = 20_000_000, 1_000_000
PART_CHARACTERS = 1_000_000
PARTS = "part-*.spacy"
_TRANSFORMER_STATES: Any = ("._.", "trf_data", None, None)
_SPAN = struct.Struct(">QQQllll")  # as SpanGroup.to_bytes packs one
# srsly makes a packer for each call, and searches spaCy's whole registry to do it.
_pack = Packer(use_bin_type=True).pack


class PlainDocBin(DocBin):
    """The same bytes, much sooner, for Docs whose only strings are words and span labels."""

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        self._words: set[int] = set()
        super().__init__(*arguments, **settings)

    def add(self, doc: Doc) -> None:
        array = doc.to_array([*self.attrs, SPACY])
        self.tokens.append(array[:, :-1])
        self.spaces.append(array[:, -1:].astype(bool))
        self.flags.append({"has_unknown_spaces": doc.has_unknown_spaces})
        self.cats.append(doc.cats)
        if self.store_user_data:
            self.user_data.append(_pack(doc.user_data))
        groups = {self._pack_group(group): [key] for key, group in doc.spans.items()}
        self.span_groups.append(_pack(groups or []))
        if words := set(array[:, 0].tolist()) - self._words:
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


def render(nlp: Language, texts: Texts) -> Iterator[bytes]:
    records, characters = [], 0
    for record in texts.records:  # read ahead, so that too much is refused before any work
        records.append(record)
        characters += len(record.text)
        if characters > MAX_CHARACTERS or len(records) > MAX_TEXTS:
            raise InputError(
                f"One DocBin holds up to {MAX_CHARACTERS:,} characters in {MAX_TEXTS:,} texts: "
                "add --parts, and name a folder with -o."
            )
    merged = _empty(nlp)
    for docs in dataclasses.replace(texts, records=records).run(nlp, _docbin):
        merged.merge(docs)
    yield merged.to_bytes()


def write_parts(nlp: Language, texts: Texts, folder: Path) -> None:
    parts = dataclasses.replace(texts, batch_characters=PART_CHARACTERS).run(nlp, _part)
    for number, data in enumerate(parts):
        (folder / PARTS.replace("*", f"{number:05}")).write_bytes(data)
    if not any(folder.iterdir()):
        _empty(nlp).to_disk(folder / PARTS.replace("*", "00000"))


def _part(nlp: Language, batch: list[Record]) -> list[bytes]:
    return [docs.to_bytes() for docs in _docbin(nlp, batch)]


def _docbin(nlp: Language, batch: list[Record]) -> list[DocBin]:
    docs = _empty(nlp)
    for doc, record in zip(nlp.pipe(record.text for record in batch), batch, strict=True):
        doc.user_data.pop(_TRANSFORMER_STATES, None)
        if record.fields:
            doc.user_data["fields"] = record.fields
        try:
            docs.add(doc)
        except (OverflowError, ValueError):
            problem = "a DocBin cannot hold so large a number or so deep a field. Make it a string."
            raise line_error(record.path, record.line, problem) from None
    return [docs]


def _empty(nlp: Language) -> DocBin:
    if is_plain(nlp):
        return PlainDocBin(["ORTH", "SENT_START"], store_user_data=True)
    return DocBin(store_user_data=True)
