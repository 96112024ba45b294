"""Where a pipeline's files are, so that a component can take its own without loading the rest."""

from pathlib import Path

from spacy import util

from ..errors import MissingError

DEFAULT_PIPELINE = "zh_qie"
COMPONENTS = ["qie_detector", "qie_idiomaticity", "qie_sentencizer"]


def component_folder(pipeline: str, component: str) -> Path:
    """The folder of a component in an installed pipeline or a pipeline's folder."""
    folder = Path(pipeline)
    if util.is_package(pipeline):
        package = util.get_package_path(pipeline)
        meta = util.get_model_meta(package)
        folder = package / f"{meta['lang']}_{meta['name']}-{meta['version']}"
    if not (folder / component).is_dir():
        raise MissingError(
            f"There is no pipeline {pipeline} to take the {component} from: check its name, "
            "or run `pip install ./packages/zh_qie` in a checkout of spacy-qie."
        )
    return folder / component
