"""What every format starts from: a pipeline's parts, and the fields of an expression."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ..analysis import Analysis, Expression
from ..analyzer import Analyzer
from ..errors import InputError
from ..files.pipelines import DETECTOR, RECOGNISER, SCORER, TAGGER

if TYPE_CHECKING:
    from spacy.language import Language

Pipeline: TypeAlias = "Analyzer | Language"
_PARTS = {TAGGER: "tagger", RECOGNISER: "recogniser", DETECTOR: "detector", SCORER: "scorer"}
FIELDS = Expression._fields[:-1]  # without the percentiles


def analyses(pipeline: Pipeline, texts: Sequence[str]) -> list[Analysis]:
    if isinstance(pipeline, Analyzer):
        return pipeline.analyses(texts)
    from ..pipeline.docs import analysis_of

    return list(map(analysis_of, pipeline.pipe(texts), texts))


def part_of(pipeline: Pipeline, name: str) -> Any:
    """Its `Tagger`, `Recogniser`, `Detector` or `Scorer`, or None."""
    if isinstance(pipeline, Analyzer):
        return getattr(pipeline, _PARTS[name])
    part: Any = dict(pipeline.pipeline).get(name)
    return part and part.scorer if name == SCORER else part


def require_part(pipeline: Pipeline, name: str) -> Any:
    if not (part := part_of(pipeline, name)):
        raise InputError(f"This pipeline has no {name}: name one that does with `model=`.")
    return part


def detector_of(pipeline: Pipeline) -> Any:
    return require_part(pipeline, DETECTOR)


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
