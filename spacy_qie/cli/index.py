"""`qie index`: build or extend a corpus index."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .app import app
from .loading import load_pipeline
from .options import Encoding, Field, InputFormat, Inputs, reading_progress

if TYPE_CHECKING:
    from spacy.language import Language


@app.command()
def index(
    files: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The index's folder.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Hold only these files, instead of adding them.")
    ] = False,
    lang: Annotated[
        str | None, typer.Option(help="Index words, cut by this language's tokenizer: zh, en, fr…")
    ] = None,
    model: Annotated[
        str | None, typer.Option("--model", "-m", help="Index words with this pipeline's tags.")
    ] = None,
    fold: Annotated[
        bool, typer.Option(help="Count both scripts, and full and half width, as one.")
    ] = True,
    table: Annotated[bool, typer.Option(help="Count the table of frequent n-grams.")] = True,
    max_length: Annotated[
        int | None, typer.Option(help="The table's longest n-gram [default: 6].")
    ] = None,
    min_frequency: Annotated[
        int | None, typer.Option(help="Its lowest frequency [default: 3].")
    ] = None,
    window: Annotated[
        int | None, typer.Option(help="Its longest step in a chain [default: 20].")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, max=256, help="Threads [default: cores].")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Count on this Dask scheduler's workers.")
    ] = None,
    encoding: Encoding = None,
    field: Field = "text",
    kind: InputFormat = None,
) -> None:
    """Index a corpus of characters or words, and count its n-grams.

    Run it again to add files, or to go on after an interruption.
    """
    from ..corpus.indexing import build_index
    from ..corpus.passages import TOKENIZED_SUFFIXES, Reader
    from ..files.opener import content_suffix, display_name
    from ..files.records import FOLDER_SUFFIXES, find_files

    options = {"max_length": max_length, "min_frequency": min_frequency, "window": window}
    given = {name: value for name, value in options.items() if value is not None}
    try:
        files = find_files(files, field=field, encoding=encoding)
    except InputError:  # a folder without raw text may be a treebank
        files = find_files(files, FOLDER_SUFFIXES + TOKENIZED_SUFFIXES)
    reader = Reader(encoding=encoding, field=field, kind=kind)
    if lang or model or any(content_suffix(file) in TOKENIZED_SUFFIXES for file in files):
        from ..pipeline.word_reader import WordReader

        reader = WordReader(_pipeline(lang, model), encoding=encoding, field=field, kind=kind)
    with reading_progress(files) as progress:
        built = build_index(
            files,
            output,
            reader=reader,
            fold=fold,
            table=given if table else False,
            replace=replace,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    print(f"{display_name(output)}: {built.summary()}", file=sys.stderr)


def _pipeline(lang: str | None, model: str | None) -> "Language | None":
    import spacy

    from ..files.pipelines import COMPONENTS

    if model and lang:
        raise InputError("--model brings its own tokenizer: leave --lang out.")
    if model:
        return load_pipeline(model)
    if lang == "zh":
        return load_pipeline(exclude=COMPONENTS)
    try:
        return spacy.blank(lang) if lang else None
    except ImportError as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(f"spaCy has no tokenizer for {lang} ({reason}): check --lang.") from None
