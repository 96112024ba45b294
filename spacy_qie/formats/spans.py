"""A Doc's tokens and expressions as plain values, which every format starts from."""

from typing import Any

from spacy.attrs import IDX, LENGTH
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import InputError
from ..idiomaticity.scores import SCORES

SPANS_KEY = "qie"
DETECTOR = "qie_detector"
SCORER = "qie_idiomaticity"
DETAILS = ("canonical", "match", "confidence", *SCORES)


def detector_of(nlp: Language) -> Any:
    return _component(nlp, DETECTOR)


def scorer_of(nlp: Language) -> Any:
    return _component(nlp, SCORER)


def _component(nlp: Language, name: str) -> Any:
    if not nlp.has_pipe(name):
        raise InputError(f"This pipeline has no {name}: name one that does with --model.")
    return nlp.get_pipe(name)


def spans_of(doc: Doc) -> list[Span]:
    try:
        group = doc.spans[SPANS_KEY]
    except KeyError:
        raise InputError(
            f'This pipeline does not set doc.spans["{SPANS_KEY}"]: name one that does with --model.'
        ) from None
    return [group[number] for number in range(len(group))]  # iterating ends in a slow exception


def token_texts(doc: Doc, text: str) -> list[str]:
    """The tokens of `doc`, whose text is `text`. Slicing is faster than making each Token."""
    return [text[start : start + length] for start, length in doc.to_array([IDX, LENGTH]).tolist()]


def describe(span: Span, text: str) -> dict[str, Any]:
    """Offsets, label and scores. A value that the pipeline does not set is None."""
    start, end = span.start_char, span.end_char
    values: dict[Any, Any] = span.doc.user_data  # `span._` takes ten times as long
    return {
        "text": text[start:end],
        "start": start,
        "end": end,
        "label": span.label_,
        **{name: values.get(("._.", name, start, end)) for name in DETAILS},
    }


def keep_fields(fields: dict[str, Any], ours: dict[str, Any]) -> dict[str, Any]:
    """The user's fields and ours. Where they clash, the user's moves to `input_<name>`."""
    if not fields:
        return ours
    merged = {**fields, **ours}
    for name, value in ours.items():
        if fields.get(name, value) != value:
            spare = name
            while spare in merged:
                spare = f"input_{spare}"
            merged[spare] = fields[name]
    return merged
