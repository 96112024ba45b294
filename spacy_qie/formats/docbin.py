"""spaCy's DocBin, with the spans, their scores and the input's other fields."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import DocBin

from ..errors import InputError
from ..files.opener import line_error
from ..files.records import Record
from ..pipeline.insides import PlainDocBin
from .stream import Texts, is_plain

# A DocBin is written and read whole, so only parts keep memory flat.
MAX_CHARACTERS, MAX_TEXTS = 20_000_000, 1_000_000
PART_CHARACTERS = 1_000_000
PARTS = "part-*.spacy"
_ATTRIBUTES = "ORTH", "SENT_START", "POS", "ENT_IOB", "ENT_TYPE"
_TRANSFORMER_STATES: Any = ("._.", "trf_data", None, None)


def render(nlp: Language, texts: Texts) -> Iterator[bytes]:
    records, characters = [], 0
    for record in texts.records:  # read ahead, so that too much is refused before any work
        records.append(record)
        characters += len(record.text)
        if characters > MAX_CHARACTERS or len(records) > MAX_TEXTS:
            raise InputError(
                f"One DocBin holds up to {MAX_CHARACTERS:,} characters in {MAX_TEXTS:,} texts: "
                "give `parts=True`, and name a folder as `output=`."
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
        return PlainDocBin(_ATTRIBUTES, store_user_data=True)
    return DocBin(store_user_data=True)
