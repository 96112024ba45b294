"""`qie index`: build or extend a corpus index."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from .app import app
from .options import Encoding, Field, Inputs, reading_progress


@app.command()
def index(
    files: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The index's folder.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Keep only these files, instead of adding them.")
    ] = False,
    encoding: Encoding = None,
    field: Field = "text",
) -> None:
    """Index a corpus and count its n-grams."""
    from ..corpus.files import find_files
    from ..corpus.indexing import build_index
    from ..corpus.passages import CharacterReader

    files = find_files(files)
    with reading_progress(files) as progress:
        reader = CharacterReader(encoding, field)
        built = build_index(files, output, reader=reader, replace=replace, progress=progress)
    print(f"{output}: {len(built):,} positions", file=sys.stderr)
