"""Annotators' exports, as training data or as a wordnet."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..files.pipelines import DEFAULT_PIPELINE
from .app import group
from .loading import load_pipeline
from .options import Encoding, Field, Inputs, Model, Output

if TYPE_CHECKING:
    from ..formats.prodigy.exports import Report

imports = group("import", "Read the exports of Prodigy, doccano and Label Studio.")

SHOWN_NOTES = 20
SUFFIXES = (".jsonl", ".ndjson", ".json")
Latest = Annotated[
    bool, typer.Option("--latest", help="Where answers to one task differ, take the last.")
]


@imports.command()
def annotations(
    files: Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")],
    model: Model = DEFAULT_PIPELINE,
    dev_share: Annotated[
        float, typer.Option(min=0, max=1, help="The share of texts to keep for evaluation.")
    ] = 0.2,
    latest: Latest = False,
    accept_unanswered: Annotated[
        bool, typer.Option("--accept-unanswered", help="Accept the tasks that have no answer.")
    ] = False,
    field: Field = "text",
    encoding: Encoding = None,
) -> None:
    """Turn answered span and choice tasks into training data and lexicon changes."""
    from ..files.outputs import output_folder
    from ..files.records import find_files
    from ..formats.prodigy.exports import Report
    from ..formats.prodigy.training import read_answers, write_training_data

    files, report = find_files(files, SUFFIXES, field=None), Report()
    with output_folder(output, inputs=files, marker="train-changes.jsonl") as folder:
        nlp = load_pipeline(model)
        try:
            answers = read_answers(
                nlp,
                files,
                report,
                encoding=encoding,
                field=field,
                accept_unanswered=accept_unanswered,
                latest=latest,
            )
            write_training_data(nlp, answers, folder, report, dev_share)
        finally:
            _show_notes(report, SHOWN_NOTES)
    more = f" All notes are in {output / 'report.jsonl'}." if report.notes else ""
    print(f"{report.summary()}.{more}", file=sys.stderr)


@imports.command()
def wordnet(
    files: Inputs,
    output: Output = None,
    ili: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="CILI's ili-map-pwn30.tab, to link to other wordnets."),
    ] = None,
    identifier: Annotated[str, typer.Option("--id", help="The lexicon's id.")] = "qie",
    label: Annotated[str, typer.Option(help="The lexicon's name.")] = "Chinese prefabs",
    version: Annotated[str, typer.Option(help="The lexicon's version.")] = "1.0",
    email: Annotated[str, typer.Option(help="Whom to contact about it.")] = "",
    terms: Annotated[
        str, typer.Option("--license", help="The address of its licence.")
    ] = "https://creativecommons.org/licenses/by-sa/4.0/",
    latest: Latest = False,
    encoding: Encoding = None,
) -> None:
    """Turn accepted wordnet tasks into a WN-LMF lexicon."""
    from ..files.outputs import output_file
    from ..files.records import find_files
    from ..formats.prodigy.exports import Report
    from ..formats.wordnet.lmf import read_ili_map, read_prefabs, to_xml

    files, report = find_files(files, SUFFIXES, field=None), Report()
    about = {"id": identifier, "label": label, "version": version, "email": email, "license": terms}
    with output_file(output, inputs=[*files, *filter(None, [ili])]) as stream:
        try:
            prefabs = read_prefabs(files, report, encoding=encoding, latest=latest)
        finally:
            _show_notes(report)
        stream.write(to_xml(prefabs, read_ili_map(ili) if ili else {}, about))
    print(f"{report.summary()}, {len(prefabs)} written.", file=sys.stderr)


def _show_notes(report: "Report", limit: int | None = None) -> None:
    for note in report.notes[:limit]:
        print("{file}, line {line}: {kind}: {note} (In {text!r})".format_map(note), file=sys.stderr)
