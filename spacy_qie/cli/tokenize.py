"""Cut texts into words."""

from functools import partial
from typing import Annotated, Any

import typer

from ..files.pipelines import DEFAULT_PIPELINE, RECOGNISER, TAGGER
from .app import app
from .loading import load_any, load_tokenizer
from .options import (
    Encoding,
    Field,
    InputFormat,
    Inputs,
    Learn,
    ListEncoding,
    Mode,
    Model,
    Output,
    Processes,
    Words,
)
from .reading import learn_from, open_texts


@app.command()
def tokenize(
    files: Inputs,
    output: Output = None,
    model: Model = DEFAULT_PIPELINE,
    mode: Mode = None,
    words: Words = None,
    learn: Learn = False,
    pos: Annotated[
        bool, typer.Option("--pos", help="Add each word's class, and brackets around names.")
    ] = False,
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

    if pos and search:
        raise typer.BadParameter("--pos does not go with --search.")
    with open_texts(files, output, encoding, field, input_format, processes) as texts:
        from ..analyzer import Analyzer
        from ..formats.spans import part_of, require_part
        from ..formats.words import cut_lines, tagged_lines

        with output_file(output, inputs=[*texts.files, *filter(None, [words])]) as stream:
            tokenizer = load_tokenizer(model, mode=mode, words=words, list_encoding=list_encoding)
            analyzer = Analyzer(tokenizer)
            job: Any = tagged_lines if pos else partial(cut_lines, search=search)
            if pos or learn:
                pipeline = load_any(model)
                analyzer.tagger = (require_part if pos else part_of)(pipeline, TAGGER)
                analyzer.recogniser = part_of(pipeline, RECOGNISER)
            if learn:
                learn_from(texts, analyzer)
            stream.writelines(texts.run(analyzer, partial(job, separator=separator)))
