"""`qie explain`: why each gap was cut or kept."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..files.pipelines import DEFAULT_PIPELINE
from .app import app
from .loading import load_tokenizer
from .options import Mode, Model, Output, Words

if TYPE_CHECKING:
    from ..tokenizer.explanation import Clue, Gap

COLUMNS = "gap", "decision", "by", "score", "frequency", "cpr", "evidence"
CLUES = 3


@app.command()
def explain(
    texts: Annotated[list[str], typer.Argument(metavar="TEXT...")],
    format: Literal["table", "jsonl"] = "table",
    output: Output = None,
    model: Model = DEFAULT_PIPELINE,
    mode: Mode = None,
    words: Words = None,
) -> None:
    """Show each gap's decision, with cpr, frequency and the n-grams that weigh most."""
    from ..files.outputs import output_file
    from ..files.records import json_line
    from ..formats.findings import rows_text

    tokenizer = load_tokenizer(model, mode=mode, words=words)
    with output_file(output, inputs=filter(None, [words])) as stream:
        for text in texts:
            gaps = tokenizer.explain(text)
            if format == "jsonl":
                stream.write(json_line({"text": text, "gaps": list(map(_record, gaps))}))
            else:
                stream.write(rows_text([" ".join(tokenizer.cut(text))], [], "table"))
                stream.write(rows_text(COLUMNS, list(map(_row, gaps)), "table"))


def _record(gap: "Gap") -> dict[str, object]:
    return {**gap._asdict(), "evidence": [clue._asdict() for clue in gap.evidence]}


def _row(gap: "Gap") -> list[object]:
    numbers = ("-" if value is None else value for value in (gap.score, gap.frequency, gap.cpr))
    revision = [f"revision {gap.revision:+.1f}"] if gap.revision else []
    evidence = "  ".join([*revision, *map(_clue, gap.evidence[:CLUES])])
    return [gap.left + gap.right, "cut" if gap.cut else "keep", gap.reason, *numbers, evidence]


def _clue(clue: "Clue") -> str:
    weight = "" if clue.weight is None else f" {clue.weight:+.1f}"
    return clue.ngram + weight + ("" if clue.cpr is None else f" (cpr {clue.cpr:.2f})")
