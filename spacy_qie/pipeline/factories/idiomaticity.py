"""The components that score the detector's spans."""

from typing import Any

from spacy.language import Language
from thinc.api import Model

from ...idiomaticity.scores import SCORES

_SETTINGS: dict[str, Any] = {
    "requires": ["doc.spans"],
    "assigns": [f"span._.{name}" for name in (*SCORES, "percentiles")],
    "default_config": {"spans_key": "qie", "index": None},
}


@Language.factory("qie_idiomaticity", **_SETTINGS)
def make_idiomaticity(nlp: Language, name: str, spans_key: str, index: str | None) -> Any:
    from ..idiomaticity import IdiomaticityScorer

    return IdiomaticityScorer(spans_key, index)


@Language.factory("qie_idiomaticity_trf", **_SETTINGS)
def make_transformer_idiomaticity(
    nlp: Language, name: str, model: Model, spans_key: str, index: str | None
) -> Any:
    from ..idiomaticity_trf import TransformerScorer

    return TransformerScorer(model, spans_key, index)
