"""Loading the pipeline that `--model` names, with one line that says what to do if that fails."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..files.pipelines import DEFAULT_PIPELINE, SPANS_KEY, loading, read_layout

if TYPE_CHECKING:
    from spacy.language import Language

    from ..formats.spans import Pipeline
    from ..tokenizer.tokenizer import Tokenizer

OTHER_TOKENIZER = "This pipeline does not have spacy-qie's tokenizer: check --model."


def load_pipeline(model: str = DEFAULT_PIPELINE, **settings: Any) -> "Language":
    with loading(model):
        import spacy

        return spacy.load(model, **settings)


def load_any(model: str) -> "Pipeline":
    """Without spaCy, unless the pipeline has a part that needs it."""
    from ..analyzer import load

    layout = read_layout(model)
    is_usual = all(part.get("spans_key", SPANS_KEY) == SPANS_KEY for part in layout.components)
    return load(model) if layout.is_ours and is_usual else load_pipeline(model)


def load_tokenizer(
    model: str,
    *,
    mode: str | None = None,
    words: str | None = None,
    list_encoding: str | None = None,
) -> "Tokenizer":
    from ..tokenizer.tokenizer import Tokenizer

    if not (layout := read_layout(model)).has_our_tokenizer:
        raise InputError(OTHER_TOKENIZER)
    tokenizer = Tokenizer.of(model, mode or layout.mode)
    add_words(tokenizer, words, list_encoding)
    return tokenizer


def add_words(tokenizer: Any, words: str | None, encoding: str | None) -> None:
    if words:
        if not hasattr(tokenizer, "add_words_from"):
            raise InputError(OTHER_TOKENIZER)
        with reading_list():
            tokenizer.add_words_from(words, encoding=encoding)


@contextlib.contextmanager
def reading_list() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace("`encoding=`", "`list_encoding=`")) from None
