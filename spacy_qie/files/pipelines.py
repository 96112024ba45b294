"""Where a pipeline's files are and what it consists of, so that it can be loaded without spaCy."""

import configparser
import contextlib
import functools
import importlib.util
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError, MissingError, QieError, StorageError

DEFAULT_PIPELINE = "zh_qie"
TOKENIZER = "spacy_qie.CprTokenizer.v1"
COMPONENTS = ["qie_tagger", "qie_ner", "qie_detector", "qie_idiomaticity", "qie_sentencizer"]
TAGGER, RECOGNISER, DETECTOR, SCORER, SENTENCIZER = COMPONENTS
SPANS_KEY = "qie"


class Layout(NamedTuple):
    """The sections of a config for the tokenizer and for each running component."""

    folder: Path
    tokenizer: dict[str, Any]
    names: list[str]
    components: list[dict[str, Any]]

    @property
    def mode(self) -> str:
        return self.tokenizer.get("mode", "trained")

    @property
    def has_our_tokenizer(self) -> bool:
        return self.tokenizer["@tokenizers"] == TOKENIZER

    @property
    def is_ours(self) -> bool:
        """Whether it is one analysis: our tokenizer, then some of our components in their order."""
        factories = [component.get("factory") for component in self.components]
        keys = {component["spans_key"] for component in self.components if "spans_key" in component}
        in_order = factories == [name for name in COMPONENTS if name in factories]
        return self.has_our_tokenizer and in_order and len(keys) < 2


def read_layout(pipeline: str | Path, exclude: Iterable[str] = ()) -> Layout:
    with loading(pipeline) as folder:
        config = configparser.RawConfigParser()
        config.read_string(text := (folder / "config.cfg").read_text("utf-8"))

        def section(*path: str) -> dict[str, Any]:
            values = dict(config[".".join(path)])
            if not any("$" in value for value in values.values()):
                return {key: json.loads(value) for key, value in values.items()}
            from confection import Config  # it fills in variables, but slows every start

            return functools.reduce(dict.__getitem__, path, Config().from_str(text))

        nlp = section("nlp")
        listed, exclude = nlp.get("pipeline", []), set(exclude)
        if unknown := sorted(exclude - {*listed, *COMPONENTS}):
            raise InputError(f"{pipeline} has no component {unknown[0]!r}: check `exclude=`.")
        left_out = {*exclude, *nlp.get("disabled", [])}
        names = [name for name in listed if name not in left_out]
        components = [section("components", name) for name in names]
        return Layout(folder, section("nlp", "tokenizer"), names, components)


@contextlib.contextmanager
def loading(pipeline: str | Path) -> Iterator[Path]:
    """The pipeline's folder. Whatever goes wrong in the block becomes an error of one line."""
    if not ((folder := pipeline_folder(pipeline)) / "config.cfg").is_file():
        raise _missing(pipeline)
    try:
        yield folder
    except QieError:
        raise
    except (OSError, ValueError, AttributeError, KeyError, configparser.Error) as error:
        reason = " ".join(str(error).split())[:200]
        raise StorageError(
            f"The pipeline {pipeline} does not load ({reason}): install or train it again."
        ) from None


def pipeline_folder(pipeline: str | Path) -> Path:
    """As in `spacy.load`, an installed pipeline goes before a folder of the same name."""
    from importlib.metadata import distributions  # `qie --help` does without it

    if not isinstance(pipeline, str):
        return Path(pipeline)
    is_installed = pipeline.isidentifier() and any(distributions(name=pipeline))
    spec = importlib.util.find_spec(pipeline) if is_installed else None
    if not (spec and spec.origin and (file := Path(spec.origin).with_name("meta.json")).is_file()):
        return Path(pipeline)
    meta = json.loads(file.read_bytes())
    return file.with_name(f"{meta['lang']}_{meta['name']}-{meta['version']}")


def component_folder(pipeline: str, component: str) -> Path:
    if not (folder := pipeline_folder(pipeline) / component).is_dir():
        raise _missing(pipeline)
    return folder


def _missing(pipeline: str | Path) -> MissingError:
    if pipeline == DEFAULT_PIPELINE:
        return MissingError(
            "The pipeline zh_qie is not installed: run `pip install ./packages/zh_qie` "
            "in a checkout of spacy-qie, or name another pipeline."
        )
    return MissingError(
        f"There is no pipeline {pipeline}, installed or whole in a folder: check its name."
    )
