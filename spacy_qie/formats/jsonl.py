"""One JSON object for each input record: its fields, its tokens and its expressions."""

from collections.abc import Iterator
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc

from ..files.records import Record, json_line
from ..lexicon import glosses
from .spans import describe, keep_fields, spans_of, token_texts
from .stream import Texts


def render(nlp: Language, texts: Texts, *, gloss: bool = False) -> Iterator[str]:
    return texts.convert(nlp, partial(_line, gloss=gloss))


def _line(doc: Doc, record: Record, *, gloss: bool) -> str:
    text = record.text
    spans = [describe(span, text) for span in spans_of(doc)]
    if gloss:
        for span in spans:
            form = span["canonical"] or span["text"]
            span.update(pinyin=glosses.pinyin(form), gloss=glosses.gloss(form))
    ours = {"text": text, "tokens": token_texts(doc, text), "spans": spans}
    return json_line(keep_fields(record.fields, ours))
