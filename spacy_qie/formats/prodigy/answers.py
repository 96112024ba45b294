"""What the answer to a span task or a choice says about its text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language

from ...files.records import Record
from .exports import Report, bad_task, list_in
from .offsets import Offsets, Range, locate_tokens, offset
from .tasks import NONE, OPTIONS, SUGGESTED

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


def read_answer(nlp: Language, record: Record, answer: str, report: Report) -> Answer | None:
    """None for a task that teaches nothing."""
    task, text = record.fields, record.text
    if "qie_synsets" in task:
        raise bad_task(record, "this is a wordnet task: use `qie import wordnet`.")
    is_choice = "options" in task and SUGGESTED not in task
    is_binary = task.get("_view_id") in BINARY_VIEWS
    if answer == "reject" and (is_choice or not is_binary):
        return None
    offsets = _offsets(nlp, record, report)
    spans = list_in(record, "spans", dict)
    if is_choice:
        spans = _chosen(record, spans, report)
    elif answer == "reject":
        if len(spans) != 1:
            report.note("unusable", record, "a rejection needs exactly one span to be about.")
            return None
        spans = [{**spans[0], "answer": "reject"}]
    labels, whole = _labels(record, spans, offsets, report)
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


def _chosen(record: Record, spans: list[dict], report: Report) -> list[dict]:
    """The span that a choice task asks about, or else its whole text, with the chosen label."""
    chosen = list_in(record, "accept", object)
    if len(chosen) != 1 or len(spans) > 1:
        report.note("unusable", record, "a choice needs one expression and one chosen option.")
        return []
    return [{**(spans[0] if spans else {"start": 0, "end": len(record.text)}), "label": chosen[0]}]


def _labels(
    record: Record, spans: list[dict], offsets: Offsets, report: Report
) -> tuple[dict[Range, str], bool]:
    """Each usable span's label, and whether no span of ours had to be left out."""
    labels: dict[Range, str] = {}
    clashing: set[Range] = set()
    whole = True
    for span in spans:
        label, place = str(span.get("label")).strip().upper(), offsets.locate(span)
        if label not in OPTIONS:
            report.note("unusable", record, f"the label {span.get('label')!r:.30} is not ours.")
            whole = False
        elif place is None:
            where = f"{span.get('start')!r:.20} to {span.get('end')!r:.20}"
            report.note("misaligned", record, f"the span from {where} does not fit; left out.")
            whole = False
        elif span.get("answer") == "ignore":
            whole = False
        else:
            if not offsets.fits(place):
                piece = record.text[slice(*place)]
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
