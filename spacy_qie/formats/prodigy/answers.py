"""What the answer to a span task or a choice says about its text."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.language import Language

from ...files.records import Record
from ..spans import detector_of
from .exports import Report, bad_task, list_in
from .offsets import Offsets, Range, locate_tokens, offset
from .tasks import NONE, OPTIONS, SUGGESTED
from .tools import PROBLEM, UTF16, says_nothing

# In these views a task asks yes or no about the spans shown. In the others, about the whole text.
BINARY_VIEWS = ("ner", "spans", "classification")


class Answer(NamedTuple):
    """The label of each judged range; NONE where there is no expression.

    A complete answer also says that the text has no other expression.
    """

    record: Record
    tokens: list[Range]
    labels: dict[Range, str]
    complete: bool


class _Unusable(Exception):
    """Why an answer says nothing about expressions."""


def read_answer(nlp: Language, record: Record, answer: str, report: Report) -> Answer | None:
    """None for a task that teaches nothing."""
    task, text = record.fields, record.text
    if "qie_synsets" in task:
        raise bad_task(record, "this is a wordnet task: use `qie import wordnet`.")
    view = _view(record, answer)
    is_choice, is_binary = view == "choice", view in BINARY_VIEWS
    if answer == "reject" and not is_binary:
        return None
    try:
        spans = _judged(record, view, answer)
    except _Unusable as problem:
        report.note("unusable", record, str(problem))
        return None
    offsets = _offsets(nlp, record, report)
    labels, whole = _labels(nlp, record, spans, offsets, report)
    complete = whole and not is_choice and not is_binary
    if complete:
        labels = dict.fromkeys(_suggested(record), NONE) | labels
    if not labels and not (complete and text.strip()):
        return None
    return Answer(record._replace(fields={}), offsets.tokens, labels, complete)


def _offsets(nlp: Language, record: Record, report: Report) -> Offsets:
    text, given = record.text, record.fields.get("tokens")
    if tokens := locate_tokens(text, given):
        return Offsets(text, tokens, own_tokens=True)
    if given:
        report.note("misaligned", record, "the tokens do not spell the text, so ours are used.")
    tokens = [(token.idx, token.idx + len(token)) for token in nlp.make_doc(text)]
    return Offsets(text, tokens, own_tokens=False)


def _view(record: Record, answer: str) -> Any:
    """The interface that showed a task. Older exports do not name it, so their shape tells."""
    task = record.fields
    if "options" in task and SUGGESTED not in task:
        return "choice"
    if task.get("_view_id") or SUGGESTED in task or not task.get("answer"):
        return task.get("_view_id")
    if task.get("label") is not None:
        return "classification"
    # Spans are drawn by hand on tokens, and a question shows one span.
    is_question = "tokens" not in task and len(list_in(record, "spans", dict)) == 1
    return "ner" if is_question or answer == "reject" else None


def _judged(record: Record, view: Any, answer: str) -> list[dict]:
    """The spans that an answer is about."""
    task, spans = record.fields, list_in(record, "spans", dict)
    if view == "choice":
        chosen = list_in(record, "accept", object)
        if len(chosen) != 1 or len(spans) > 1:
            raise _Unusable("a choice needs one expression and one chosen option.")
        [span] = spans or [{"start": 0, "end": len(record.text)}]
        return [span | {"label": chosen[0]}]
    if task.get(PROBLEM) or says_nothing(task):
        raise _Unusable(task.get(PROBLEM) or "this task is not about spans.")
    if view == "classification" and (asked := task.get("label")) is not None:
        spans = [{"label": asked} | span for span in spans]
        if {_label(span) for span in spans} != {_label(task)}:
            raise _Unusable(f"the answer is about the label {asked!r:.30}, and not about a span.")
    if answer == "reject" and len(spans) != 1:
        raise _Unusable("a rejection needs exactly one span to be about.")
    return [spans[0] | {"answer": "reject"}] if answer == "reject" else spans


def _label(span: dict) -> str:
    return str(span.get("label")).strip().upper()


def _labels(
    nlp: Language, record: Record, spans: list[dict], offsets: Offsets, report: Report
) -> tuple[dict[Range, str], bool]:
    """Each usable span's label, and whether no span of ours had to be left out."""
    labels: dict[Range, str] = {}
    clashing: set[Range] = set()
    whole = True
    for span in spans:
        label, place = _label(span), offsets.locate(span, utf16=UTF16 in record.fields)
        if label not in OPTIONS:
            report.note("unusable", record, f"the label {span.get('label')!r:.30} is not ours.")
            whole = False
        elif place is None:
            where = f"{span.get('start')!r:.20} to {span.get('end')!r:.20}"
            report.note("misaligned", record, f"the span from {where} does not fit; left out.")
            whole = False
        elif span.get("answer") == "ignore":
            whole = False
        elif span.get("answer") == "reject" and _is_listed_otherwise(nlp, record, place, label):
            report.note("unusable", record, f"it rejects only {label}, which is not our label.")
            whole = False
        else:
            piece = record.text[slice(*place)]
            if offsets.locate(span, utf16=UTF16 not in record.fields) != place:
                report.note("misaligned", record, f"offsets fit two ways; {piece!r:.40} was taken.")
            elif not offsets.fits(place):
                report.note("misaligned", record, f"{piece!r:.40} cuts a token, which was split.")
            label = NONE if span.get("answer") == "reject" else label
            if labels.setdefault(place, label) != label:
                clashing.add(place)
    clashing |= _overlapping(place for place, label in labels.items() if label != NONE)
    if clashing:
        pieces = ", ".join(repr(record.text[slice(*place)]) for place in sorted(clashing))
        report.note("conflicting", record, f"spans overlap and were left out: {pieces:.80}.")
    kept = {place: label for place, label in labels.items() if place not in clashing}
    return kept, whole and not clashing


def _is_listed_otherwise(nlp: Language, record: Record, place: Range, label: str) -> bool:
    entry = detector_of(nlp).lookup(record.text[slice(*place)])
    return entry is not None and entry.label != label


def _overlapping(places: Iterable[Range]) -> set[Range]:
    found, furthest = set(), (0, 0)
    for place in sorted(places):
        if place[0] < furthest[1]:
            found |= {place, furthest}
        furthest = max(furthest, place, key=lambda span: span[1])
    return found


def _suggested(record: Record) -> Iterator[Range]:
    for span in list_in(record, SUGGESTED, list):
        start, end = map(offset, span[:2]) if len(span) == 3 else (None, None)
        if start is None or end is None or start >= end:
            raise bad_task(record, f"{SUGGESTED!r} was altered: delete it.")
        # If somebody edited the task's text, the offsets point at other characters.
        if end <= len(record.text) and record.text[start:end] == span[2]:
            yield start, end
