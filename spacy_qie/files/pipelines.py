"""Where a pipeline's files are, so that a part can be loaded without the rest, or spaCy."""

import importlib.util
import json
from pathlib import Path

from ..errors import MissingError

DEFAULT_PIPELINE = "zh_qie"
COMPONENTS = ["qie_detector", "qie_idiomaticity", "qie_sentencizer"]


def pipeline_folder(pipeline: str) -> Path:
    """As in `spacy.load`, an installed pipeline goes before a folder of the same name."""
    from importlib.metadata import distributions  # `qie --help` does without it

    is_installed = pipeline.isidentifier() and any(distributions(name=pipeline))
    spec = importlib.util.find_spec(pipeline) if is_installed else None
    if not (spec and spec.origin and (file := Path(spec.origin).with_name("meta.json")).is_file()):
        return Path(pipeline)
    meta = json.loads(file.read_bytes())
    return file.with_name(f"{meta['lang']}_{meta['name']}-{meta['version']}")


def component_folder(pipeline: str, component: str) -> Path:
    if not (folder := pipeline_folder(pipeline) / component).is_dir():
        raise MissingError(
            f"There is no pipeline {pipeline} to take the {component} from: check its name, "
            "or run `pip install ./packages/zh_qie` in a checkout of spacy-qie."
        )
    return folder
