"""Answers as spaCy training data, and as the lexicon changes that make corrections stay."""

import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import InputError
from ...files.pipelines import SPANS_KEY
from ...files.records import Record, write_jsonl
from ...lexicon.entries import check_expression
from ...pipeline.insides import PlainDocBin
from ..spans import analyses, detector_of
from ..stream import prepare
from .answers import Answer, read_answer
from .exports import Report, answered_tasks, place_of, reconcile
from .offsets import make_doc
from .tasks import NONE
from .tools import as_tasks

REJECTED_KEY = "qie_rejected"


class Vote(NamedTuple):
    """One judgement of an expression, and whether the pipeline needs a lexicon change to agree."""

    text: str
    label: str
    corrects: bool
    record: Record


def read_answers(
    nlp: Language,
    files: Sequence[str],
    report: Report,
    *,
    encoding: str | None = None,
    field: str = "text",
    accept_unanswered: bool = False,
    latest: bool = False,
) -> list[Answer]:
    prepare(nlp)
    convert = partial(as_tasks, field=field)
    tasks = answered_tasks(
        files, encoding, report, convert=convert, accept_unanswered=accept_unanswered
    )
    answers = filter(None, (read_answer(nlp, record, answer, report) for record, answer in tasks))
    questions = ((answer.record, _question(answer), answer) for answer in answers)
    kept = reconcile(questions, _verdict, report, latest=latest)
    if not kept:
        may_help = report.counts["unanswered"] and not accept_unanswered
        hint = "try `accept_unanswered=True`" if may_help else "export answered span tasks"
        raise InputError(f"No answer can be used ({report.summary()}): {hint}.")
    return kept


def _question(answer: Answer) -> tuple[str, Any]:
    return answer.record.text, None if answer.complete else frozenset(answer.labels)


def _verdict(answer: Answer) -> dict[Any, str]:
    return {place: label for place, label in answer.labels.items() if label != NONE}


def write_training_data(
    nlp: Language, answers: list[Answer], folder: Path, report: Report, dev_share: float
) -> None:
    train, dev = split(answers, dev_share)
    for name, part in (("train", train), ("dev", dev)):
        docs = (to_doc(nlp, answer) for answer in part)
        PlainDocBin(["ORTH"], docs=docs).to_disk(folder / f"{name}.spacy")
    train_votes, dev_votes = _votes(nlp, train), _votes(nlp, dev)
    changes = lexicon_changes(nlp, train_votes + dev_votes, report)
    write_jsonl(folder / "changes.jsonl", changes)
    # Scoring on dev is fair only without dev's own corrections.
    write_jsonl(folder / "train-changes.jsonl", _asked_for(nlp, changes, train_votes))
    write_jsonl(folder / "report.jsonl", report.notes)
    report.counts.update({"for training": len(train), "for development": len(dev)})
    report.counts["lexicon changes"] = len(changes)


def _asked_for(nlp: Language, changes: list[dict[str, str]], votes: list[Vote]) -> list[Any]:
    fold = detector_of(nlp).folding
    corrected = {fold(vote.text) for vote in votes if vote.corrects}
    return [change for change in changes if fold(change["text"]) in corrected]


def split(answers: list[Answer], dev_share: float) -> tuple[list[Answer], list[Answer]]:
    """Training and development answers. A text keeps its side as more answers arrive."""
    lots = {a.record.text: zlib.crc32(a.record.text.encode()) / 2**32 for a in answers}
    held = {text for text, lot in lots.items() if lot < dev_share}
    ordered = sorted(lots, key=lots.__getitem__)
    if dev_share:
        held.add(ordered[0])
    held.discard(ordered[-1])  # neither side is empty, given two texts
    return (
        [answer for answer in answers if answer.record.text not in held],
        [answer for answer in answers if answer.record.text in held],
    )


def to_doc(nlp: Language, answer: Answer) -> Doc:
    doc = make_doc(nlp.vocab, answer.record.text, answer.tokens, answer.labels)
    doc.spans[SPANS_KEY], doc.spans[REJECTED_KEY] = [], []
    for (start, end), label in sorted(answer.labels.items()):
        key = REJECTED_KEY if label == NONE else SPANS_KEY
        doc.spans[key].append(doc.char_span(start, end, label=label))
    if not answer.complete:
        doc.spans[SPANS_KEY].attrs["partial"] = True
    return doc


def _votes(nlp: Language, answers: list[Answer]) -> list[Vote]:
    votes = []
    texts = [answer.record.text for answer in answers]
    for answer, text, analysis in zip(answers, texts, analyses(nlp, texts), strict=True):
        found = {(each.start, each.end): each for each in analysis.expressions}
        for (start, end), label in answer.labels.items():
            ours = found.get((start, end))
            # What only the model decided may change when it is retrained, so that is listed too.
            is_settled = ours and ours.label == label and ours.match != "unseen"
            votes.append(Vote(text[start:end], label, not is_settled, answer.record))
    return votes


def lexicon_changes(nlp: Language, votes: Iterable[Vote], report: Report) -> list[dict[str, str]]:
    """A change for each expression on which all answers agree and the lexicon does not."""
    groups: dict[str, list[Vote]] = {}
    for vote in votes:
        groups.setdefault(detector_of(nlp).folding(vote.text), []).append(vote)
    changes = []
    for first, *others in groups.values():
        if other := next((vote for vote in others if vote.label != first.label), None):
            report.note(
                "conflicting",
                other.record,
                f"{other.text!r} is {other.label} here and {first.label} at "
                f"{place_of(first.record)}; the lexicon stays as it is.",
            )
        elif any(vote.corrects for vote in (first, *others)):
            try:
                text, label = check_expression(first.text, first.label)
                changes.append({"text": text, "label": label})
            except InputError as error:
                report.note("unusable", first.record, f"not for the lexicon. {error}")
    return changes
