"""The tokenizer, the sentence splitter, and the callback that ignores `n_process`."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry


@registry.tokenizers("spacy_qie.CprTokenizer.v1")
def create_tokenizer(mode: str = "trained") -> Callable[[Language], Any]:
    from ..language import make_tokenizer

    return lambda nlp: make_tokenizer(nlp, mode)


@registry.callbacks("spacy_qie.spare_processes.v1")
def make_process_sparer() -> Callable[[Language], Language]:
    from ..language import spare_processes

    return spare_processes


@Language.factory("qie_sentencizer", assigns=["token.is_sent_start", "doc.sents"])
def make_sentencizer(nlp: Language, name: str) -> Callable[[Doc], Doc]:
    from ..sentencizer import sentencize

    return sentencize
