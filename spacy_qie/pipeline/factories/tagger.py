"""The tagger and the recogniser of names."""

from typing import Any

from spacy.language import Language


@Language.factory("qie_tagger", assigns=["token.pos"], default_score_weights={"pos_acc": 1.0})
def make_tagger(nlp: Language, name: str) -> Any:
    from ..tagger import TaggerComponent

    return TaggerComponent(nlp, name)


@Language.factory(
    "qie_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_recogniser(nlp: Language, name: str) -> Any:
    from ..tagger import RecogniserComponent

    return RecogniserComponent(nlp, name)
