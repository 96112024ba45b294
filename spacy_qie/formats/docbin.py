"""spaCy's DocBin, with the spans, their scores and the input's other fields."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..corpus.files import Record, line_error
from ..errors import InputError
from .spans import token_texts

# A DocBin is written and read whole, so only parts keep memory flat.
MAX_CHARACTERS = 20_000_000
PART_CHARACTERS = 1_000_000
PARTS = "part-*.spacy"
_OUR_ATTRIBUTES: Any = [ORTH, SENT_START]
_NO_DATA = srsly.msgpack_dumps({})
_EMPTY_GROUPS: dict[tuple[str, ...], bytes] = {}
_TRANSFORMER_STATES: Any = ("._.", "trf_data", None, None)


class Packed(NamedTuple):
    docs: DocBin
    characters: int


def pack(nlp: Language, batch: list[Record]) -> list[Packed]:
    """The job that makes one DocBin of a batch."""
    docs = _empty(nlp)
    for doc, record in zip(nlp.pipe(record.text for record in batch), batch, strict=True):
        doc.user_data.pop(_TRANSFORMER_STATES, None)
        if record.fields:
            doc.user_data["fields"] = record.fields
        try:
            if docs.attrs == _OUR_ATTRIBUTES:
                _add_quickly(docs, doc, record.text)
            else:
                docs.add(doc)
        except (OverflowError, ValueError):
            problem = "a DocBin cannot hold so large a number or so deep a field. Make it a string."
            raise line_error(record.path, record.line, problem) from None
    return [Packed(docs, sum(len(record.text) + 1 for record in batch))]


def _add_quickly(docs: DocBin, doc: Doc, text: str) -> None:
    """`DocBin.add`, less its search of each token for eight annotations that ours do not have."""
    docs.tokens.append(doc.to_array(_OUR_ATTRIBUTES))
    docs.spaces.append(doc.to_array([SPACY]).astype(bool).reshape(-1, 1))
    docs.flags.append({"has_unknown_spaces": doc.has_unknown_spaces})
    docs.cats.append(doc.cats)
    # Each call of srsly's packer searches its registry, so texts with nothing found share one.
    docs.user_data.append(srsly.msgpack_dumps(doc.user_data) if doc.user_data else _NO_DATA)
    groups = doc.spans
    if any(len(group) or group.attrs for group in groups.values()):
        docs.span_groups.append(groups.to_bytes())
    else:
        names = tuple(groups)
        docs.span_groups.append(
            _EMPTY_GROUPS.get(names) or _EMPTY_GROUPS.setdefault(names, groups.to_bytes())
        )
    docs.strings.update(token_texts(doc, text))
    docs.strings.update(span.label_ for group in doc.spans.values() for span in group)


def to_bytes(nlp: Language, batches: Iterable[Packed]) -> bytes:
    merged = next(_merge(nlp, batches, MAX_CHARACTERS))
    if merged.characters > MAX_CHARACTERS:
        raise InputError(
            f"One DocBin holds up to {MAX_CHARACTERS:,} characters: "
            "add --parts, and name a folder with -o."
        )
    return merged.docs.to_bytes()


def write_parts(nlp: Language, batches: Iterable[Packed], folder: Path) -> None:
    for number, part in enumerate(_merge(nlp, batches, PART_CHARACTERS)):
        if len(part.docs) or not number:
            part.docs.to_disk(folder / PARTS.replace("*", f"{number:05}"))


def _merge(nlp: Language, batches: Iterable[Packed], limit: int) -> Iterator[Packed]:
    """Runs of batches, each ending as soon as it is over `limit` characters."""
    docs, characters = _empty(nlp), 0
    for batch in batches:
        docs.merge(batch.docs)
        characters += batch.characters
        if characters > limit:
            yield Packed(docs, characters)
            docs, characters = _empty(nlp), 0
    yield Packed(docs, characters)


def _empty(nlp: Language) -> DocBin:
    # Each token attribute costs 8 bytes, and our own components set only one.
    if all(nlp.get_pipe_meta(name).factory.startswith("qie_") for name in nlp.pipe_names):
        return DocBin(_OUR_ATTRIBUTES, store_user_data=True)
    return DocBin(store_user_data=True)
