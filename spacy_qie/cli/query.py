"""`qie query`: the counts, score and concordance of n-grams and constructions."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..files.opener import readable
from .app import app
from .options import Output

IndexFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of `qie index`.")]
LAYOUT = typer.Option("--format", help="By default as the suffix of -o says, or else a table.")


@app.command()
def query(
    folder: IndexFolder,
    patterns: Annotated[list[str], typer.Argument(metavar="PATTERN...")],
    window: Annotated[int, typer.Option(help="The longest step in a chain, without gaps.")] = 20,
    gap: Annotated[int, typer.Option(help="The most items in a gap that gives no number.")] = 8,
    fillers: Annotated[int, typer.Option(help="How many fillers to show for each slot.")] = 5,
    lines: Annotated[int, typer.Option(help="How many concordance lines to show.")] = 10,
    width: Annotated[
        int | None, typer.Option(help="Items on each side [default: 15 characters or 7 words].")
    ] = None,
    layout: Annotated[Literal["table", "jsonl", "csv"] | None, LAYOUT] = None,
    output: Output = None,
) -> None:
    """Count n-grams and constructions, with their cpr, fillers and concordance lines.

    \b
    高等教育, spill the beans   characters or words
    越 … 越, take ...{3} into   a gap
    不 ? 不 ?                   any one item
    ADJ, <n>, VB*, [take]       a tag; a lemma
    is|was, "?"                 a choice; a sign as text
    """
    from ..corpus.index import CorpusIndex
    from ..corpus.queries import Query
    from ..files.outputs import output_file
    from ..formats.findings import layout_of, queries_text

    index = CorpusIndex.from_disk(folder)
    queries = [Query(index.corpus, readable(pattern), window, gap) for pattern in patterns]
    width = (7 if index.has_words else 15) if width is None else width
    with output_file(output, inputs=index.paths()) as stream:
        results = [each.run(fillers, lines, width) for each in queries]
        stream.write(queries_text(results, layout or layout_of(output) or "table"))
