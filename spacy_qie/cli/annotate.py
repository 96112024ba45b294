"""Find the words and expressions of texts."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any, Literal

import typer

from ..files.opener import content_suffix, readable
from ..files.pipelines import DEFAULT_PIPELINE
from .app import app
from .loading import add_words, load_any, load_pipeline, reading_list
from .options import (
    Encoding,
    Field,
    InputFormat,
    Inputs,
    Learn,
    ListEncoding,
    Model,
    Output,
    Processes,
    Words,
)
from .reading import learn_from, open_texts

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
    model: Model = DEFAULT_PIPELINE,
    words: Words = None,
    learn: Learn = False,
    expressions: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your expressions: rows of text and label.")
    ] = None,
    encoding: Encoding = None,
    list_encoding: ListEncoding = None,
    field: Field = "text",
    input_format: InputFormat = None,
    processes: Processes = 1,
    gloss: Annotated[bool, typer.Option("--gloss", help="jsonl: add pinyin and glosses.")] = False,
    ents: Annotated[bool, typer.Option("--ents", help="csv: add a row for each name.")] = False,
    title: Annotated[str | None, typer.Option(help="html: the page's title.")] = None,
    parts: Annotated[
        bool, typer.Option("--parts", help="docbin: write a folder of DocBins, for any size.")
    ] = False,
) -> None:
    """Find the words, classes, names and expressions of each line or record."""
    layout = layout or _BY_SUFFIX.get(content_suffix(output or ""), "table")
    to_stdout = str(output or "-") == "-"
    to_terminal = to_stdout and sys.stdout.isatty()
    _require(not gloss or layout == "jsonl", "--gloss goes with --format jsonl.")
    _require(not ents or layout == "csv", "--ents goes with --format csv.")
    _require(not title or layout == "html", "--title goes with --format html.")
    _require(not parts or layout == "docbin", "--parts goes with --format docbin.")
    _require(not (parts and to_stdout), "--parts goes with -o FOLDER.")
    _require(not (layout == "docbin" and to_terminal), "A DocBin is binary: name a file with -o.")
    with open_texts(files, output, encoding, field, input_format, processes) as texts:
        from ..files.outputs import output_file, output_folder
        from ..formats import jsonl, occurrences, page, table
        from ..formats.prodigy.tasks import span_tasks
        from ..formats.spans import detector_of

        pipeline: Any = load_pipeline(model) if layout == "docbin" else load_any(model)
        inputs = [*texts.files, *filter(None, [words, expressions])]
        add_words(pipeline.tokenizer, words, list_encoding)
        if expressions:
            with reading_list():
                detector_of(pipeline).add_file(expressions, encoding=list_encoding)
        if learn:
            learn_from(texts, pipeline)
        renderers: dict[Format, Callable[..., Iterable[str | bytes]]] = {
            "table": table.render,
            "jsonl": partial(jsonl.render, gloss=gloss),
            "csv": partial(occurrences.render, ents=ents),
            "html": partial(page.render, title=title and readable(title)),
            "prodigy": span_tasks,
        }
        if layout == "docbin":
            from ..formats import docbin

            renderers[layout] = docbin.render
            if parts and output:
                with output_folder(output, inputs=inputs, stale=docbin.PARTS) as folder:
                    docbin.write_parts(pipeline, texts, folder)
                return
        with output_file(output, inputs=inputs, binary=layout == "docbin") as stream:
            stream.writelines(renderers[layout](pipeline, texts))


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise typer.BadParameter(message)
