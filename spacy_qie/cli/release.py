"""Copy a trained pipeline into the package that the repository carries."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .app import train
from .loading import load_pipeline

MAX_BYTES = 30_000_000


@train.command()
def release(
    pipeline: Annotated[str, typer.Argument(help="The pipeline's folder.")],
    meta: Annotated[Path, typer.Option(help="Its name, version, licence and sources.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The Python package's folder.")],
) -> None:
    """Write a pipeline's data and meta.json into a Python package, in place of the old ones."""
    import shutil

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
