"""The tokenizer and the sentence splitter."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from ...garbage import rare_collection


@registry.tokenizers("spacy_qie.CprTokenizer.v1")
def create_tokenizer(mode: str = "trained") -> Callable[[Language], Any]:
    with rare_collection():
        from ..tokenizer import CprTokenizer

    return lambda nlp: CprTokenizer(nlp.vocab, mode)


@Language.factory("qie_sentencizer", assigns=["token.is_sent_start", "doc.sents"])
def make_sentencizer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from ..sentencizer import mark_sentences

    return mark_sentences
