"""The detector, its model and its scorer."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model


@registry.architectures("spacy_qie.CandidateClassifier.v1")
def make_classifier(rows: int, width: int, hidden_width: int) -> Model:
    from ..detector.model import build_classifier

    return build_classifier(rows, width, hidden_width)


@registry.scorers("spacy_qie.detector_scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    from ..detector.training import score_spans

    return score_spans


@registry.callbacks("spacy_qie.edit_lexicon.v1")
def make_lexicon_editor(
    path: str | None, component: str = "qie_detector"
) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`, since spaCy does not initialize a sourced component."""

    def edit_lexicon(nlp: Language) -> Language:
        if path:
            nlp.get_pipe(component).add_file(path)  # type: ignore[attr-defined]
        return nlp

    return edit_lexicon


@Language.factory(
    "qie_detector",
    assigns=["doc.spans", "span._.canonical", "span._.match", "span._.confidence"],
    retokenizes=True,
    default_config={
        "spans_key": "qie",
        "threshold": 0.5,
        "labels": ["IDIOM", "PREFAB", "PROPER"],
        "misspellings": True,
        "unseen": True,
        "idiom_threshold": 0.4,
        "model": {
            "@architectures": "spacy_qie.CandidateClassifier.v1",
            "rows": 2000,
            "width": 8,
            "hidden_width": 64,
        },
        "scorer": {"@scorers": "spacy_qie.detector_scorer.v1"},
    },
    default_score_weights={
        "qie_f": 0.5,
        "qie_p": 0.0,
        "qie_r": 0.0,
        "qie_per_type": None,
        "qie_model_f": 0.5,
    },
)
def make_detector(
    nlp: Language,
    name: str,
    model: Model,
    spans_key: str,
    threshold: float,
    labels: list[str],
    misspellings: bool,
    unseen: bool,
    idiom_threshold: float,
    scorer: Callable[..., dict[str, Any]] | None,
) -> Any:
    from ...detector.records import Settings
    from ..detector.component import DetectorComponent

    settings = Settings(threshold, misspellings, unseen, idiom_threshold)
    return DetectorComponent(nlp, name, model, spans_key, settings, labels, scorer)
