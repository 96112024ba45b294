"""Find the words and expressions of texts."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..corpus.opener import content_suffix, readable
from ..errors import InputError
from .app import app
from .options import (
    DEFAULT_MODEL,
    Encoding,
    Field,
    InputFormat,
    Inputs,
    ListEncoding,
    Model,
    Output,
    Processes,
    Words,
    add_lists,
    load_pipeline,
)
from .reading import open_source

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from spacy.language import Language

    from .reading import Source

Format = Literal["table", "jsonl", "csv", "html", "prodigy", "docbin"]
_BY_SUFFIX: dict[str, Format] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".spacy": "docbin",
}


@app.command()
def annotate(
    files: Inputs,
    output: Output = None,
    layout: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="As the output's suffix says, or else a table."),
    ] = None,
    model: Model = DEFAULT_MODEL,
    words: Words = None,
    expressions: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your expressions: rows of text and label.")
    ] = None,
    encoding: Encoding = None,
    list_encoding: ListEncoding = None,
    field: Field = "text",
    input_format: InputFormat = None,
    processes: Processes = 1,
    gloss: Annotated[bool, typer.Option("--gloss", help="jsonl: add pinyin and glosses.")] = False,
    title: Annotated[str | None, typer.Option(help="html: the page's title.")] = None,
    parts: Annotated[
        bool, typer.Option("--parts", help="docbin: write a folder of DocBins, for any size.")
    ] = False,
) -> None:
    """Find the words and expressions of each line or record, with their scores."""
    from ..corpus.files import output_file

    layout = layout or _BY_SUFFIX.get(content_suffix(output or ""), "table")
    _require(not gloss or layout == "jsonl", "--gloss goes with --format jsonl.")
    _require(not title or layout == "html", "--title goes with --format html.")
    _require(
        not parts or (layout == "docbin" and output is not None),
        "--parts goes with --format docbin and -o FOLDER.",
    )
    lists = [path for path in (words, expressions) if path]
    with open_source(files, output, encoding, field, input_format, processes) as source:
        inputs = [*source.files, *lists]
        nlp = load_pipeline(model)
        add_lists(nlp, words, expressions, list_encoding)
        if layout == "docbin":
            _write_docbin(nlp, source, output, inputs, parts)
            return
        with output_file(output, inputs=inputs) as stream:
            stream.writelines(_render(nlp, source, layout, gloss, title))


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)


def _render(
    nlp: "Language", source: "Source", layout: Format, gloss: bool, title: str | None
) -> "Iterator[str]":
    from ..formats import jsonl, occurrences, page, table
    from ..formats.prodigy import tasks

    several = len(source.files) > 1
    match layout:
        case "jsonl":
            return source.convert(nlp, partial(jsonl.convert, gloss=gloss))
        case "prodigy":
            return source.convert(nlp, partial(tasks.span_task, name_files=several))
        case "csv":
            rows = source.convert(nlp, partial(occurrences.convert, name_files=several))
            return occurrences.with_header(rows, name_files=several)
        case "html":
            return page.render(
                nlp,
                source.convert(nlp, page.convert),
                title=title and readable(title),
                name_files=several,
            )
    return table.with_header(source.convert(nlp, partial(table.convert, name_files=several)))


def _write_docbin(
    nlp: "Language", source: "Source", output: "Path | None", inputs: list[str], parts: bool
) -> None:
    from ..corpus.files import output_file, output_folder
    from ..formats import docbin

    batches = source.run(nlp, docbin.pack)
    if parts and output:
        with output_folder(output, inputs=inputs, stale=docbin.PARTS) as folder:
            docbin.write_parts(nlp, batches, folder)
        return
    with output_file(output, inputs=inputs, binary=True) as stream:
        _require(not stream.isatty(), "A DocBin is binary: name a file for it with -o.")
        stream.write(docbin.to_bytes(nlp, batches))
