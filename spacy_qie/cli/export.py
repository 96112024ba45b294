"""Tasks and patterns for Prodigy. Span tasks come from `qie annotate --format prodigy`."""

from typing import Annotated

import typer

from ..files.pipelines import DEFAULT_PIPELINE
from .app import group
from .loading import load_any, load_pipeline
from .options import Encoding, Field, InputFormat, Inputs, Model, Output, Processes
from .reading import open_texts

export = group("export", "Write choice tasks and patterns for Prodigy.")

Top = Annotated[int, typer.Option(min=1, help="How many tasks to write.")]


@export.command()
def choices(
    files: Inputs,
    output: Output = None,
    top: Top = 200,
    model: Model = DEFAULT_PIPELINE,
    encoding: Encoding = None,
    field: Field = "text",
    input_format: InputFormat = None,
    processes: Processes = 1,
) -> None:
    """Ask about the texts' candidate expressions, the most uncertain first."""
    from ..files.outputs import output_file
    from ..files.records import json_line
    from ..formats.prodigy.tasks import choice_tasks

    with (
        open_texts(files, output, encoding, field, input_format, processes) as texts,
        output_file(output, inputs=texts.files) as stream,
    ):
        stream.writelines(map(json_line, choice_tasks(load_pipeline(model), texts, top)))


@export.command()
def patterns(
    output: Output = None,
    label: Annotated[str, typer.Option(help="Labels, with commas.")] = "IDIOM,PREFAB,PROPER",
    min_frequency: Annotated[int, typer.Option(help="In the training corpus.")] = 0,
    model: Model = DEFAULT_PIPELINE,
) -> None:
    """Write the lexicon as match patterns, in both scripts."""
    from ..files.records import write_jsonl
    from ..formats.prodigy import tasks

    labels = label.upper().replace(",", " ").split()
    write_jsonl(output, tasks.patterns(load_any(model), labels, min_frequency))


@export.command()
def wordnet(
    wordnets: Annotated[
        list[str],
        typer.Argument(
            metavar="WORDNET...", help="Open Multilingual Wordnet tab files, or folders."
        ),
    ],
    output: Output = None,
    top: Top = 200,
    traditional: Annotated[
        bool, typer.Option("--traditional", help="Write the prefabs in Traditional characters.")
    ] = False,
    model: Model = DEFAULT_PIPELINE,
    encoding: Encoding = None,
) -> None:
    """Ask how the most frequent prefabs belong in a wordnet, and suggest synsets."""
    from ..files.records import find_files, write_jsonl
    from ..formats.wordnet.tasks import prefab_tasks

    wordnets = find_files(wordnets, [".tab"])
    tasks = prefab_tasks(load_any(model), wordnets, top, traditional, encoding)
    write_jsonl(output, tasks, inputs=wordnets)
