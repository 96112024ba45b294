"""The workflow's first step. `spacy project assets` reports success even when a download fails."""

import hashlib
from pathlib import Path
from typing import Annotated

import typer

from ..errors import MissingError, StorageError
from .app import train

_FETCH = "run `spacy project assets`, or point --vars.data at your own data"
_GOLD_NAMES = ("{}.*", "ud/zh_gsd-*{}.conllu*")
_NAMED = ("entities/{}.iob2", "entities/zh_gsd-ud-{}.iob2*")


@train.command()
def prepare(
    corpus: Annotated[Path, typer.Option(help="The raw text.")],
    dictionaries: Annotated[Path, typer.Option(help="The folder of dictionaries.")],
    gold: Annotated[Path, typer.Option(help="A folder with train.* and dev.*, or UD's ud/.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="For train.txt and dev.txt.")],
    project: Path = Path("project.yml"),
) -> None:
    """Check the data and the downloaded assets, and write the gold as lines of words."""
    import srsly

    from ..files.outputs import output_file
    from ..files.tagged import read_tagged
    from ..training.teachers.treebank import read_treebank

    folders = corpus, dictionaries, gold
    for folder in folders:
        if not folder.exists():
            raise MissingError(f"There is no {folder}: {_FETCH}.")
    for asset in srsly.read_yaml(project)["assets"]:
        path = Path(asset["dest"])
        if not asset.get("extra") and any(path.is_relative_to(folder) for folder in folders):
            _verify(path, asset.get("checksum"))
    for part in ("train", "dev"):
        found = [path for name in _GOLD_NAMES for path in sorted(gold.glob(name.format(part)))]
        named = [path for name in _NAMED for path in sorted(gold.glob(name.format(part)))]
        if not found:
            raise MissingError(f"{gold} has no {part}.txt or {part}.conllu: add one, or {_FETCH}.")
        sentences = read_tagged(found[0])
        if ".conllu" in found[0].suffixes:
            sentences = read_treebank(found[0], read_tagged(named[0]) if named else ())
        with output_file(output / f"{part}.txt", inputs=found) as stream:
            stream.writelines(f"{sentence.line()}\n" for sentence in sentences)


def _verify(path: Path, checksum: str | None) -> None:
    if not path.exists():
        raise MissingError(f"The asset {path} is missing: {_FETCH}.")
    if checksum and hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() != checksum:
        raise StorageError(f"The asset {path} is damaged: delete it and {_FETCH}.")
