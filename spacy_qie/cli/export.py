"""Tasks and patterns for Prodigy. Span tasks come from `qie annotate --format prodigy`."""

from functools import partial
from typing import Annotated

import typer

from .app import app
from .options import (
    DEFAULT_MODEL,
    Encoding,
    Field,
    InputFormat,
    Inputs,
    Model,
    Output,
    Processes,
    load_pipeline,
)
from .reading import open_source

export = typer.Typer(help="Write choice tasks and patterns for Prodigy.", no_args_is_help=True)
app.add_typer(export, name="export")

Top = Annotated[int, typer.Option(min=1, help="How many tasks to write.")]


@export.command()
def choices(
    files: Inputs,
    output: Output = None,
    top: Top = 200,
    model: Model = DEFAULT_MODEL,
    encoding: Encoding = None,
    field: Field = "text",
    input_format: InputFormat = None,
    processes: Processes = 1,
) -> None:
    """Ask about the texts' candidate expressions, the most uncertain first."""
    from ..corpus.files import json_line, output_file
    from ..formats.prodigy.tasks import find_doubts, most_uncertain

    with (
        open_source(files, output, encoding, field, input_format, processes) as source,
        output_file(output, inputs=source.files) as stream,
    ):
        job = partial(find_doubts, limit=top, name_files=len(source.files) > 1)
        doubts = source.run(load_pipeline(model), job)
        stream.writelines(map(json_line, most_uncertain(doubts, top)))


@export.command()
def patterns(
    output: Output = None,
    label: Annotated[str, typer.Option(help="Labels, with commas.")] = "IDIOM,PREFAB,PROPER",
    min_frequency: Annotated[int, typer.Option(help="In the training corpus.")] = 0,
    model: Model = DEFAULT_MODEL,
) -> None:
    """Write the lexicon as match patterns, in both scripts."""
    from ..corpus.files import write_jsonl
    from ..formats.prodigy import tasks

    labels = label.upper().replace(",", " ").split()
    write_jsonl(output, tasks.patterns(load_pipeline(model), labels, min_frequency))


@export.command()
def wordnet(
    wordnets: Annotated[
        list[str],
        typer.Argument(metavar="WORDNET...", help="Tab files of the Open Multilingual Wordnet."),
    ],
    output: Output = None,
    top: Top = 200,
    traditional: Annotated[
        bool, typer.Option("--traditional", help="Write the prefabs in Traditional characters.")
    ] = False,
    model: Model = DEFAULT_MODEL,
    encoding: Encoding = None,
) -> None:
    """Ask how the most frequent prefabs belong in a wordnet, and suggest synsets."""
    from ..corpus.files import write_jsonl
    from ..formats.wordnet.tasks import prefab_tasks

    tasks = prefab_tasks(load_pipeline(model), wordnets, top, traditional, encoding)
    write_jsonl(output, tasks, inputs=wordnets)
