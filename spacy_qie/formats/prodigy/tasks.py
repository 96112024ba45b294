"""Span tasks, choice tasks and match patterns."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from spacy.attrs import IDX, LENGTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc

from ...errors import InputError
from ...files.records import Record, json_line
from ..spans import detector_of, keep_fields, spans_of
from ..stream import Texts

NONE = "NONE"
OPTIONS = {
    "IDIOM": "IDIOM: a set phrase (成语)",
    "PREFAB": "PREFAB: a ready-made everyday phrase",
    "PROPER": "PROPER: a name",
    NONE: "None of these",
}
# Prodigy returns keys that it does not know, so the import can see which spans were deleted.
SUGGESTED = "qie_suggested"
CONTEXT = 40
# What Prodigy left in a record in an earlier round.
_STALE = {"_input_hash", "_task_hash", "_view_id", "_timestamp", "_annotator_id", "_session_id"}
# With these a span task would look answered, or like a choice. A record's own get another name.
_RESERVED = ("answer", "accept", "options")


def span_tasks(nlp: Language, texts: Texts) -> Iterator[str]:
    return texts.convert(nlp, partial(_span_task, name_files=texts.has_many_files))


def _span_task(doc: Doc, record: Record, *, name_files: bool) -> str:
    text = record.text
    if not text.strip():
        return ""
    tokens = [
        {"text": text[at : at + size], "start": at, "end": at + size, "id": i, "ws": bool(spaced)}
        for i, (at, size, spaced) in enumerate(doc.to_array([IDX, LENGTH, SPACY]).tolist())
    ]
    spans = [
        {
            "text": text[span.start_char : span.end_char],
            "start": span.start_char,
            "end": span.end_char,
            "token_start": span.start,
            "token_end": span.end - 1,
            "label": span.label_,
        }
        for span in spans_of(doc)
    ]
    suggested = [[span["start"], span["end"], span["text"]] for span in spans]
    ours: dict[str, Any] = {"text": text, "tokens": tokens, "spans": spans, SUGGESTED: suggested}
    fields = {name: value for name, value in record.fields.items() if name not in _STALE}
    fields.pop(SUGGESTED, None)
    if not isinstance(fields.get("meta"), dict):
        ours["meta"] = _place(record, name_files)
    task = keep_fields(fields, ours | dict.fromkeys(_RESERVED))
    return json_line({name: value for name, value in task.items() if name not in _RESERVED})


class Doubt(NamedTuple):
    """A candidate expression and the choice task that asks about it."""

    uncertainty: float
    text: str
    task: dict[str, Any]


def choice_tasks(nlp: Language, texts: Texts, limit: int) -> list[dict[str, Any]]:
    job = partial(_find_doubts, limit=limit, name_files=texts.has_many_files)
    return most_uncertain(texts.run(nlp, job), limit)


def _find_doubts(
    nlp: Language, batch: list[Record], *, limit: int, name_files: bool
) -> list[Doubt]:
    """A batch's most uncertain candidates."""
    detector = detector_of(nlp)
    found = [
        (candidate, record)
        for record in batch
        for candidate in detector.candidates(nlp.make_doc(record.text))
    ]
    found.sort(key=lambda pair: -pair[0].uncertainty)
    doubts: dict[str, Doubt] = {}
    for candidate, record in found:
        if len(doubts) == limit:
            break
        key = detector.folding(candidate.text)
        if key not in doubts:
            task = _choice_task(candidate, record, name_files)
            doubts[key] = Doubt(candidate.uncertainty, key, task)
    return list(doubts.values())


def most_uncertain(doubts: Iterable[Doubt], limit: int) -> list[dict[str, Any]]:
    """One task for each expression, at its most uncertain occurrence."""
    best: dict[str, Doubt] = {}
    for doubt in doubts:
        if doubt.text not in best or doubt.uncertainty > best[doubt.text].uncertainty:
            best[doubt.text] = doubt
        if len(best) > 2 * limit:
            best = {kept.text: kept for kept in heapq.nlargest(limit, best.values())}
    return [doubt.task for doubt in heapq.nlargest(limit, best.values())]


def _choice_task(candidate: Any, record: Record, name_files: bool) -> dict[str, Any]:
    offset = max(0, candidate.start_char - CONTEXT)
    start, end = candidate.start_char - offset, candidate.end_char - offset
    guess = max(candidate.probabilities, key=candidate.probabilities.get)
    return {
        "text": record.text[offset : candidate.end_char + CONTEXT],
        "spans": [{"text": candidate.text, "start": start, "end": end}],
        "options": [{"id": label, "text": text} for label, text in OPTIONS.items()],
        "meta": {
            "guess": guess,
            "uncertainty": round(float(candidate.uncertainty), 3),
            **_place(record, name_files),
        },
    }


def patterns(
    nlp: Language, labels: Collection[str], min_frequency: int
) -> Iterator[dict[str, str]]:
    """A phrase pattern for each standard form, in both scripts."""
    if not labels or not set(labels) <= set(OPTIONS) - {NONE}:
        raise InputError("The labels are IDIOM, PREFAB and PROPER: check --label.")
    for entry in detector_of(nlp).entries():
        if entry.label in labels and entry.frequency >= min_frequency:
            for form in dict.fromkeys([entry.text, entry.traditional]):
                yield {"label": entry.label, "pattern": form}


def _place(record: Record, name_files: bool) -> dict[str, Any]:
    return {"file": record.path, "line": record.line} if name_files else {"line": record.line}
