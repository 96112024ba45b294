"""Loading the pipeline that `--model` names, with one line that says what to do if that fails."""

import configparser
import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, MissingError, QieError, StorageError
from ..files.pipelines import DEFAULT_PIPELINE, pipeline_folder

if TYPE_CHECKING:
    from spacy.language import Language

    from ..tokenizer.cutter import Cutter

_OUR_TOKENIZER = "spacy_qie.CprTokenizer.v1"
_OTHER_TOKENIZER = "This pipeline does not have spacy-qie's tokenizer: check --model."


def load_pipeline(model: str = DEFAULT_PIPELINE, **settings: Any) -> "Language":
    with _loading(model):
        import spacy

        return spacy.load(model, **settings)


def load_cutter(
    model: str,
    *,
    mode: str | None = None,
    words: str | None = None,
    list_encoding: str | None = None,
) -> "Cutter":
    """The pipeline's tokenizer, for a command that makes no Doc and so needs no spaCy."""
    from confection import Config

    from ..tokenizer.cutter import Cutter

    with _loading(model) as folder:
        settings = Config().from_disk(folder / "config.cfg")["nlp"]["tokenizer"]
        if settings["@tokenizers"] != _OUR_TOKENIZER:
            raise InputError(_OTHER_TOKENIZER)
        cutter = Cutter.of(model, mode or settings.get("mode", "trained"))
    if words:
        with _reading_lists():
            cutter.add_words_from(words, encoding=list_encoding)
    return cutter


def add_lists(
    nlp: "Language", words: str | None, expressions: str | None, encoding: str | None
) -> None:
    """Teach `nlp` the user's word list and expressions."""
    from ..formats.spans import detector_of
    from ..tokenizer.cutter import Cutter

    with _reading_lists():
        if words:
            if not isinstance(nlp.tokenizer, Cutter):
                raise InputError(_OTHER_TOKENIZER)
            nlp.tokenizer.add_words_from(words, encoding=encoding)
        if expressions:
            detector_of(nlp).add_file(expressions, encoding=encoding)


@contextlib.contextmanager
def _reading_lists() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace("`encoding=`", "`list_encoding=`")) from None


@contextlib.contextmanager
def _loading(model: str) -> Iterator[Path]:
    try:
        if not ((folder := pipeline_folder(model)) / "config.cfg").is_file():
            raise _missing(model)
        yield folder
    except QieError:
        raise
    except (OSError, ValueError, AttributeError, KeyError, configparser.Error) as error:
        reason = " ".join(str(error).split())[:200]
        raise StorageError(
            f"The pipeline {model} does not load ({reason}): install or train it again."
        ) from None


def _missing(model: str) -> MissingError:
    if model == DEFAULT_PIPELINE:
        return MissingError(
            "The pipeline zh_qie is not installed: run `pip install ./packages/zh_qie` "
            "in a checkout of spacy-qie, or name another pipeline with --model."
        )
    return MissingError(
        f"{model} is neither an installed pipeline nor a folder with a config.cfg: check --model."
    )
