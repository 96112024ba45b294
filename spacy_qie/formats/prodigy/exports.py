"""Reading an export of any kind of task: which were answered, and which answers agree."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ...errors import InputError
from ...files.opener import display_name, line_error
from ...files.records import Record
from ..stream import check_length
from .objects import read_objects
from .tools import TIME, Task

T = TypeVar("T")
Converter = Callable[[Task], Iterable[Task]]

_COUNTED_AS = {"accept": "accepted", "reject": "rejected", "ignore": "ignored", None: "unanswered"}


@dataclass
class Report:
    """Counts of what an import met, and a note on each thing that needs a look."""

    counts: Counter[str] = field(default_factory=Counter)
    notes: list[dict[str, Any]] = field(default_factory=list)

    def note(self, kind: str, record: Record, message: str) -> None:
        self.counts[kind] += 1
        # A JSON array may be all on one line, so the text's start tells its tasks apart.
        place = {"file": record.path, "line": record.line, "text": record.text[:30]}
        self.notes.append({"kind": kind, **place, "note": message})

    def summary(self) -> str:
        return ", ".join(f"{count} {kind}" for kind, count in self.counts.items()) or "no tasks"


def place_of(record: Record) -> str:
    return f"{record.path}, line {record.line}"


def answered_tasks(
    files: Sequence[str],
    encoding: str | None,
    report: Report,
    *,
    convert: Converter = lambda task: [task],
    accept_unanswered: bool = False,
) -> Iterator[tuple[Record, str]]:
    """The accepted and the rejected tasks: file by file, the older first where that is known."""
    for record in (record for path in files for record in _tasks(path, encoding, convert)):
        has_verdict = any(isinstance(record.fields.get(key), list) for key in ("spans", "accept"))
        answer = record.fields.get("answer") or (
            "accept" if accept_unanswered and has_verdict else None
        )
        answer = answer if answer is None else str(answer).strip().lower()
        if answer not in _COUNTED_AS:
            raise bad_task(record, f"the answer {answer!r:.30} is not accept, reject or ignore.")
        report.counts[_COUNTED_AS[answer]] += 1
        if answer in ("accept", "reject"):
            yield record, answer


def _tasks(path: str, encoding: str | None, convert: Converter) -> list[Record]:
    records = []
    for number, (line, exported) in enumerate(read_objects(path, encoding), 1):
        try:
            tasks = list(convert(exported))
        except InputError as error:
            raise line_error(path, line, f"in record {number}, {error}") from None
        for task in tasks:
            if not isinstance(text := task.get("text"), str):
                raise line_error(path, line, 'this is no task, since it has no "text".')
            check_length(record := Record(text, display_name(path), line, task))
            records.append(record)
    return sorted(records, key=lambda record: str(record.fields.get(TIME) or ""))


def bad_task(record: Record, problem: str) -> InputError:
    return line_error(record.path, record.line, problem)


def list_in(record: Record, key: str, kind: type[T]) -> list[T]:
    values = record.fields.get(key) or []
    if not isinstance(values, list) or not all(isinstance(value, kind) for value in values):
        raise bad_task(record, f"{key!r} is not a list of the kind that Prodigy writes.")
    return values


def reconcile(
    items: Iterable[tuple[Record, Any, T]],
    verdict: Callable[[T], Any],
    report: Report,
    *,
    latest: bool = False,
) -> list[T]:
    """One item for each question. Where verdicts differ: none, or the last if `latest`."""
    groups: dict[Any, list[tuple[Record, T]]] = {}
    for record, question, item in items:
        groups.setdefault(question, []).append((record, item))
    kept = []
    for (first_record, first), *others in groups.values():
        agreed = True
        for record, item in others:
            if verdict(item) == verdict(first):
                report.note("duplicate", record, f"it repeats {place_of(first_record)}.")
            else:
                outcome = "the last answer counts" if latest else "neither counts"
                report.note(
                    "conflicting", record, f"differs from {place_of(first_record)}; {outcome}."
                )
                agreed = False
        if agreed or latest:
            kept.append(first if agreed else others[-1][1])
    return kept
