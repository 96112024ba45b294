"""One JSON object for each input record: its fields, tokens, classes, names and expressions."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ..analysis import Analysis
from ..files.records import Record, json_line
from ..lexicon import glosses
from .spans import FIELDS, Pipeline, keep_fields
from .stream import Texts


def render(pipeline: Pipeline, texts: Texts, *, gloss: bool = False) -> Iterator[str]:
    return texts.convert(pipeline, partial(_line, gloss=gloss))


def _line(analysis: Analysis, record: Record, *, gloss: bool) -> str:
    spans: list[dict] = [dict(zip(FIELDS, found, strict=False)) for found in analysis.expressions]
    if gloss:
        for span in spans:
            form = span["canonical"] or span["text"]
            span.update(pinyin=glosses.pinyin(form), gloss=glosses.gloss(form))
    ours: dict[str, Any] = {"text": record.text, "tokens": analysis.tokens}
    ents = [
        {"text": text, "start": a, "end": b, "label": label}
        for text, a, b, label in analysis.entities
    ]
    ours.update(pos=analysis.classes, ents=ents, spans=spans)
    return json_line(keep_fields(record.fields, ours))
