"""`qie score`: the scores of single expressions, with their evidence."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import InputError
from ..files.pipelines import DEFAULT_PIPELINE, SCORER
from .app import app
from .loading import load_any
from .options import Encoding, Model, Output


@app.command()
def score(
    expressions: Annotated[
        list[str] | None,
        typer.Argument(metavar="QIE...", help="Expressions; - reads one a line from stdin."),
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A word list to score as well.")] = None,
    index: Annotated[
        Path | None, typer.Option(help="Take variation and cpr from this index of your own corpus.")
    ] = None,
    inventory: Annotated[
        Path | None, typer.Option(help="The sense inventory's folder, to show the chosen senses.")
    ] = None,
    variants: Annotated[int, typer.Option(min=0, help="The most variants to show.")] = 8,
    layout: Annotated[
        Literal["table", "jsonl", "csv"] | None,
        typer.Option("--format", "-f", help="As the output's suffix says, or else a table."),
    ] = None,
    output: Output = None,
    encoding: Encoding = None,
    model: Model = DEFAULT_PIPELINE,
) -> None:
    """Show the scores of expressions, their percentiles among idioms, and the evidence."""
    from ..files.outputs import output_file
    from ..formats import evidence
    from ..formats.findings import layout_of
    from ..formats.spans import require_part

    given = expressions or []
    files = ["-"] * ("-" in given) + ([str(file)] if file else [])
    texts = [evidence.scorable(text) for text in given if text != "-"]
    texts += [text for path in files for text in evidence.read_expressions(path, encoding)]
    if not texts:
        raise InputError("There is nothing to score: try `qie score 狂风骤雨`.")
    scorer = require_part(pipeline := load_any(model), SCORER)
    scorer = scorer.with_index(index) if index else scorer
    senses = evidence.read_senses(scorer, inventory) if inventory else {}
    cards = (evidence.card(pipeline, scorer, text, variants, senses) for text in texts)
    with output_file(output, inputs=files) as stream:
        stream.writelines(evidence.render(cards, layout or layout_of(output) or "table"))
