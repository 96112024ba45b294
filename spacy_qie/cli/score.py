"""`qie score`: the scores of single expressions, with their evidence."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..errors import InputError, MissingError
from .app import app
from .options import DEFAULT_MODEL, Encoding, Model, Output, load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

    from ..idiomaticity.inventory import Sense

Record = dict[str, Any]
_PRECISION = {"variation": 2, "compoundness": 2, "compositeness": 4, "cpr": 2, "opacity": 2}
_WHY_NONE = {
    "compoundness": "the graph lacks a character",
    "opacity": "outside the lexicon, it needs zh_qie_trf",
}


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
    format: Annotated[Literal["table", "jsonl"], typer.Option("--format", "-f")] = "table",
    output: Output = None,
    encoding: Encoding = None,
    model: Model = DEFAULT_MODEL,
) -> None:
    """Show the scores of expressions, their percentiles among idioms, and the evidence."""
    from ..corpus.files import output_file, read_rows, write_jsonl

    files = [file] if file else []
    texts = [text.strip() for text in expressions or [] if text != "-"]
    for path in ["-"] * ("-" in (expressions or [])) + list(map(str, files)):
        texts += [cells[0] for _, cells in read_rows(path, encoding)]
    _check(texts)
    nlp = load_pipeline(model)
    if not nlp.has_pipe("qie_idiomaticity"):
        raise MissingError(f"{model} has no qie_idiomaticity component: name another --model.")
    pipe: Any = nlp.get_pipe("qie_idiomaticity")
    if index:
        pipe.use_index(index)
    senses = _read_senses(inventory, pipe.scorer.table) if inventory else {}
    records = (_record(nlp, text, variants, senses) for text in texts)
    if format == "jsonl":
        write_jsonl(output, records, inputs=files)
        return
    with output_file(output, inputs=files) as stream:
        for number, record in enumerate(records):
            stream.write("\n" * bool(number) + "".join(f"{line}\n" for line in _lines(record)))


def _check(texts: list[str]) -> None:
    from ..corpus.folding import to_codes
    from ..idiomaticity.compoundness import han_characters
    from ..idiomaticity.scores import MAX_LENGTH

    if not texts:
        raise InputError("There is nothing to score: try `qie score 狂风骤雨`.")
    for text in texts:
        if len(to_codes(text)) > MAX_LENGTH or len(han_characters(text)) < 2:
            raise InputError(
                f"{text[:MAX_LENGTH]!r} is no expression: give 2 to {MAX_LENGTH} Chinese "
                "characters, or run `qie annotate` on longer text."
            )


def _read_senses(folder: Path, table: Any) -> dict[str, list["Sense"]]:
    from ..idiomaticity.inventory import Inventory

    inventory = Inventory.from_disk(folder)
    if inventory.name != table.inventory:
        raise InputError(
            f"The pipeline's senses come from the {table.inventory} inventory, and {folder} holds "
            f"the {inventory.name} one: name the other folder."
        )
    return inventory.senses(table.folding)


def _record(nlp: "Language", text: str, variants: int, senses: dict[str, list["Sense"]]) -> Record:
    from ..corpus.scripts import lean

    pipe: Any = nlp.get_pipe("qie_idiomaticity")
    detector: Any = nlp.get_pipe("qie_detector") if nlp.has_pipe("qie_detector") else None
    entry = detector and detector.lookup(text)
    fold, standard = pipe.scorer.table.folding, None
    # A listed variant has its standard form's scores, as a span does. An index counts it as it is.
    if entry and fold(entry.text) != fold(text) and pipe.scorer.index is None:
        standard = entry.traditional if lean(text) > 0 else entry.text
    evidence = pipe.evidence(standard or text, variants)
    counts = evidence.variation
    definitions = [
        (
            character,
            next((s.definition for s in senses.get(fold(character), []) if s.id == id_), None),
        )
        for character, id_ in evidence.senses
    ]
    return {
        "text": text,
        "label": entry.label if entry else None,
        "scored_as": standard,
        **evidence.scores._asdict(),
        "percentiles": evidence.percentiles,
        "frequency": counts and counts.frequency,
        "substitutions": counts and counts.substitutions,
        "insertions": counts and counts.insertions,
        "variants": [{"text": form, "count": n} for form, n in counts.variants] if counts else [],
        "pairs": [{"text": pair, "log_probability": round(p, 5)} for pair, p in evidence.pairs],
        "senses": [{"text": c, "definition": d} for c, d in definitions] if senses else [],
    }


def _lines(record: Record) -> Iterator[str]:
    status = record["label"] or "unlisted"
    if standard := record["scored_as"]:
        status += f", scored as {standard}"
    yield f"{record['text']}  {status}"
    details = _details(record)
    for name, digits in _PRECISION.items():
        if (value := record[name]) is None:
            yield f"  {name:<14}{'-':>7}  {_why_none(name, record)}"
        else:
            percentile = record["percentiles"].get(name)
            rank = "" if percentile is None else f"  percentile {percentile:5.1f}"
            yield f"  {name:<14}{value:7.{digits}f}{rank}"
        yield from (f"      {line}" for line in details.get(name, []) if line)


def _details(record: Record) -> dict[str, list[str]]:
    counts = "frequency {frequency}, substitutions {substitutions}, insertions {insertions}"
    return {
        "variation": [
            "" if record["frequency"] is None else counts.format_map(record),
            "  ".join("{text} {count}".format_map(variant) for variant in record["variants"]),
        ],
        "compoundness": [
            "  ".join("{text} {log_probability:.2f}".format_map(pair) for pair in record["pairs"])
        ],
        "compositeness": [
            f"{sense['text']} {sense['definition'] or '(no listed sense)'}"
            for sense in record["senses"]
        ],
    }


def _why_none(name: str, record: Record) -> str:
    if name in _WHY_NONE:
        return _WHY_NONE[name]
    if name == "compositeness":
        listed = record["opacity"] is not None
        return "no context or sense to compare" if listed else _WHY_NONE["opacity"]
    if record["frequency"] is None:
        short = name == "variation" and len(record["text"]) < 4
        return "it needs four characters" if short else "outside the lexicon, it needs --index"
    return "too rare in the corpus" if record["frequency"] < 3 else "too long"
