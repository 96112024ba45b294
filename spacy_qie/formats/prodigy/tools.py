"""The span exports of doccano and Label Studio, as the tasks that Prodigy would have written."""

from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from .tasks import SUGGESTED

Task = dict[str, Any]

MANUAL_VIEWS = ("spans_manual", "ner_manual")
# Keys that only a converted task has.
UTF16, TIME, PROBLEM = "qie_utf16", "qie_time", "qie_problem"
_PLAIN_KEYS = {"text", "answer", "tokens", "meta", "id"}
_DOCCANO_KEYS = ("label", "labels", "entities", "annotations")
# What JSON-MIN adds to a task's own fields.
_MIN_TIMES = ("created_at", "updated_at", "lead_time")
_MIN_KEYS = ("id", "annotator", "annotation_id", "agreement", *_MIN_TIMES)


def as_tasks(record: Task, field: str) -> Iterator[Task]:
    """One task for each annotation. All three tools pass a user's own fields through."""
    annotations = record.get("annotations", record.get("completions"))
    if "_view_id" in record or ("spans" in record and "answer" in record):
        yield _prodigy(record)
    elif isinstance(record.get("data"), dict) and "text" not in record:
        for annotation in _objects(annotations) or [None]:  # type: ignore[list-item]
            yield _label_studio(record["data"], annotation, field)
    elif "annotation_id" in record or any(map(_is_regions, record.values())):
        yield _label_studio_min(record, field)
    else:
        yield _doccano(record, field) or _prodigy(record)


def _prodigy(task: Task) -> Task:
    is_classified = {"label", "answer"} <= task.keys()
    is_prodigys = is_classified or task.keys() & {"_view_id", "_task_hash", "options"}
    if says_nothing(task) and not is_prodigys:
        raise InputError("there are no spans as Prodigy, doccano or Label Studio exports them.")
    return task


def says_nothing(task: Task) -> bool:
    """Whether a task lacks spans for another reason than that its text has no expression."""
    is_manual = task.get("_view_id") in MANUAL_VIEWS or {"tokens", "_task_hash"} <= task.keys()
    if is_manual or isinstance(task.get("spans"), list) or SUGGESTED in task:
        return False
    return any(task[key] is not None for key in task.keys() - _PLAIN_KEYS)


def _label_studio(data: Task, annotation: Task | None, field: str) -> Task:
    task = _task(data, field)
    if annotation is None:  # nobody opened it, and predictions are no answers
        return task
    if annotation.get("was_cancelled") or annotation.get("skipped"):
        return task | {"answer": "ignore"}
    if "result" not in annotation:
        raise InputError('an annotation has no "result".')
    values = _objects([result.get("value", {}) for result in _objects(annotation["result"])])
    spans = _spans(values)
    problem = "this annotation marks no span of a text." if values and not spans else None
    time = annotation.get("updated_at") or annotation.get("created_at")
    return task | {"answer": "accept", "spans": spans, TIME: time, PROBLEM: problem}


def _label_studio_min(record: Task, field: str) -> Task:
    """JSON-MIN puts the answers among the task's own fields, and leaves an empty one out."""
    values = [value for each in record.values() if _is_regions(each) for value in each]
    data = {key: each for key, each in record.items() if key not in _MIN_KEYS and each != []}
    opened = values or record["annotation_id"] not in (None, "")
    annotation = record | {"result": [{"value": value} for value in values]}
    task = _label_studio(data, annotation if opened else None, field)
    if not values and len(data.keys() - {SUGGESTED}) > 1:
        task[PROBLEM] = "it has no spans, and fields that may be other answers: export as JSON."
    return task


def _is_regions(values: Any) -> bool:
    return isinstance(values, list) and any(
        isinstance(value, dict) and {"start", "labels"} <= value.keys() for value in values
    )


def _spans(values: list[Task]) -> list[Task]:
    return [
        value | {"label": label}
        for value in values
        if isinstance(value.get("labels"), list)
        for label in value["labels"] or [None]
    ]


def _doccano(record: Task, field: str) -> Task | None:
    values = (record.get(key) for key in _DOCCANO_KEYS)
    values = (value.get("entities") if isinstance(value, dict) else value for value in values)
    lists = [list(map(_doccano_span, value)) for value in values if isinstance(value, list)]
    spans = [span for each in lists for span in each if span]
    # Empty lists count only where nothing else may hold the annotation.
    is_empty = lists and not any(lists) and ("spans" not in record or "Comments" in record)
    if not (spans or is_empty):
        return None
    if any(any(each) and not all(each) for each in lists):
        raise InputError("a span is not [start, end, label], as doccano writes it.")
    # doccano exports the texts that nobody opened just like those with no expression.
    answer = "accept" if spans or record.get("annotation_approver") else None
    if record.get("answer") in ("accept", "reject", "ignore"):
        answer = record["answer"]
    return _task(record, field) | {"answer": answer, "spans": spans, UTF16: True}


def _doccano_span(span: Any) -> Task | None:
    if isinstance(span, dict) and "start_offset" in span:
        span = [span.get(key) for key in ("start_offset", "end_offset", "label")]
    is_span = isinstance(span, list) and len(span) == 3
    return dict(zip(("start", "end", "label"), span, strict=True)) if is_span else None


def _task(data: Task, field: str) -> Task:
    strings = [key for key, value in data.items() if isinstance(value, str)]
    keys = [key for key in (field, "data") if key in data][:1] or strings
    if len(keys) != 1 or not isinstance(text := data[keys[0]], str):
        known = ", ".join(map(repr, strings)) or "none"
        raise InputError(f"{field!r} holds no text (here: {known:.200}): name it with `field=`.")
    return {"text": text, "_view_id": MANUAL_VIEWS[0], SUGGESTED: data.get(SUGGESTED)}


def _objects(values: Any) -> list[Task]:
    if not isinstance(values or [], list) or not all(isinstance(v, dict) for v in values or []):
        raise InputError("this is not a task as Label Studio exports it.")
    return values or []
