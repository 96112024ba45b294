"""The component that marks a corpus's multiword expressions, in any language."""

from typing import Any

from spacy.language import Language


@Language.factory(
    "qie_multiword",
    assigns=["doc.spans", "span._.association", "span._.corpus_frequency"],
    default_config={"spans_key": "multiword", "min_cpr": 0.4, "min_frequency": 3},
)
def make_multiword(
    nlp: Language, name: str, spans_key: str, min_cpr: float, min_frequency: int
) -> Any:
    from ..multiword import MultiwordMarker

    return MultiwordMarker(spans_key, min_cpr, min_frequency)
