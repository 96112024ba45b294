"""Ship a trained pipeline: as a wheel, or in the package that the repository carries."""

import shutil
import time
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .app import train
from .loading import load_pipeline

MAX_BYTES = 50_000_000
Pipeline = Annotated[str, typer.Argument(help="The pipeline's folder.")]
Meta = Annotated[Path, typer.Option(help="Its name, version, licence and requirements.")]


@train.command()
def package(
    pipeline: Pipeline,
    meta: Meta,
    name: Annotated[str, typer.Option(help="The package is zh_<name>.")],
    version: Annotated[str, typer.Option(help="Its version, without a + part.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
) -> None:
    """Build a wheel that pip installs over any earlier one."""
    from spacy.cli.package import package as build

    from ..files.outputs import output_folder

    # pip skips a wheel that has the installed version, so each build gets its own.
    stamped = f"{version}+{time.strftime('%Y%m%d%H%M%S', time.gmtime())}"
    with output_folder(output, inputs=[pipeline], stale=f"zh_{name}-*") as folder:
        build(
            Path(pipeline),
            folder,
            meta,
            [],
            name,
            stamped,
            create_sdist=False,
            create_wheel=True,
            silent=False,
        )
        [built] = folder.iterdir()
        built.rename(folder / f"zh_{name}-{version}")


@train.command()
def release(
    pipeline: Pipeline,
    meta: Meta,
    output: Annotated[Path, typer.Option("--output", "-o", help="The Python package's folder.")],
) -> None:
    """Write a pipeline's data and meta.json into a Python package, in place of the old ones."""
    import srsly

    from ..files.outputs import output_folder

    # The strings that training met are of no use, and slow to load.
    nlp = load_pipeline(pipeline, exclude=["vocab"])
    if nlp.get_pipe("qie_idiomaticity").scorer.table.inventory != "open":  # type: ignore[attr-defined]
        raise InputError("Scores from Chinese Wordnet may not be passed on: use the open senses.")
    nlp.meta.update(srsly.read_json(meta))
    # The build's paths mean nothing on a user's machine.
    nlp.config["paths"] = dict.fromkeys(nlp.config["paths"])
    name = f"{nlp.lang}_{nlp.meta['name']}"
    with output_folder(output, inputs=[pipeline], stale=f"{name}-*") as folder:
        data = folder / f"{name}-{nlp.meta['version']}"
        nlp.to_disk(data)
        shutil.copy(data / "meta.json", folder)
        size = sum(path.stat().st_size for path in folder.rglob("*"))
        if size > MAX_BYTES:
            raise InputError(
                f"The pipeline has {size:,} bytes, over {MAX_BYTES:,}: lower its size."
            )
