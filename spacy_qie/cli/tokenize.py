"""Cut texts into words."""

from functools import partial
from typing import Annotated

import typer

from ..files.pipelines import DEFAULT_PIPELINE
from .app import app
from .loading import load_tokenizer
from .options import (
    Encoding,
    Field,
    InputFormat,
    Inputs,
    ListEncoding,
    Mode,
    Model,
    Output,
    Processes,
    Words,
)
from .reading import open_texts


@app.command()
def tokenize(
    files: Inputs,
    output: Output = None,
    model: Model = DEFAULT_PIPELINE,
    mode: Mode = None,
    words: Words = None,
    search: Annotated[
        bool, typer.Option("--search", help="Add the words inside long words.")
    ] = False,
    separator: Annotated[str, typer.Option(help="What to write between words.")] = " ",
    encoding: Encoding = None,
    list_encoding: ListEncoding = None,
    field: Field = "text",
    input_format: InputFormat = None,
    processes: Processes = 1,
) -> None:
    """Write the words of each line or record on one line, separated by spaces."""
    from ..files.outputs import output_file

    with open_texts(files, output, encoding, field, input_format, processes) as texts:
        from ..analyzer import Analyzer
        from ..formats.words import cut_lines

        with output_file(output, inputs=[*texts.files, *filter(None, [words])]) as stream:
            tokenizer = load_tokenizer(model, mode=mode, words=words, list_encoding=list_encoding)
            job = partial(cut_lines, separator=separator, search=search)
            stream.writelines(texts.run(Analyzer(tokenizer), job))
