"""Span tasks, choice tasks and match patterns."""

import heapq
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ...analysis import Analysis
from ...errors import InputError
from ...files.records import Record, json_line
from ..spans import Pipeline, detector_of, keep_fields
from ..stream import Texts

if TYPE_CHECKING:
    from spacy.language import Language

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


def span_tasks(pipeline: Pipeline, texts: Texts) -> Iterator[str]:
    return texts.convert(pipeline, partial(_span_task, name_files=texts.has_many_files))


def _span_task(analysis: Analysis, record: Record, *, name_files: bool) -> str:
    text, starts, ends = record.text, analysis.starts, analysis.ends
    if not text.strip():
        return ""
    edges = zip(starts, ends, [*starts[1:], len(text)], strict=True)
    tokens = [
        {"text": text[start:end], "start": start, "end": end, "id": i, "ws": end < following}
        for i, (start, end, following) in enumerate(edges)
    ]
    for token, pos in zip(tokens, analysis.classes, strict=True):
        token.update({"pos": pos} if pos else {})
    spans = [
        {
            "text": span.text,
            "start": span.start,
            "end": span.end,
            "token_start": bisect_left(starts, span.start),
            "token_end": bisect_left(ends, span.end),
            "label": span.label,
        }
        for span in analysis.expressions
    ]
    suggested = [[span["start"], span["end"], span["text"]] for span in spans]
    ours: dict[str, Any] = {"text": text, "tokens": tokens, "spans": spans, SUGGESTED: suggested}
    ours["ents"] = [entity._asdict() for entity in analysis.entities]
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


def choice_tasks(nlp: "Language", texts: Texts, limit: int) -> list[dict[str, Any]]:
    job = partial(_find_doubts, limit=limit, name_files=texts.has_many_files)
    return most_uncertain(texts.run(nlp, job), limit)


def _find_doubts(
    nlp: "Language", batch: list[Record], *, limit: int, name_files: bool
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
    pipeline: Pipeline, labels: Collection[str], min_frequency: int
) -> Iterator[dict[str, str]]:
    """A phrase pattern for each standard form, in both scripts."""
    if not labels or not set(labels) <= set(OPTIONS) - {NONE}:
        raise InputError("The labels are IDIOM, PREFAB and PROPER: check `label=`.")
    for entry in detector_of(pipeline).entries():
        if entry.label in labels and entry.frequency >= min_frequency:
            for form in dict.fromkeys([entry.text, entry.traditional]):
                yield {"label": entry.label, "pattern": form}


def _place(record: Record, name_files: bool) -> dict[str, Any]:
    return {"file": record.path, "line": record.line} if name_files else {"line": record.line}
