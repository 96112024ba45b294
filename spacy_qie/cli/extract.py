"""`qie extract`: ranked multiword expressions, prefabs, new words or constructions."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ..errors import InputError
from ..files.opener import readable
from ..files.pipelines import DEFAULT_PIPELINE, DETECTOR, RECOGNISER, TAGGER
from .app import app
from .loading import load_any, load_tokenizer
from .options import Model, Output
from .query import LAYOUT, IndexFolder

if TYPE_CHECKING:
    from ..corpus.index import CorpusIndex

Kind = Literal["expressions", "prefabs", "words", "constructions"]
_COMMON = {"limit", "min_frequency", "min_cpr"}
_OPTIONS = {
    "expressions": _COMMON | {"rank", "lengths", "nested"},
    "prefabs": _COMMON | {"rank"},
    "words": _COMMON | {"rank", "lengths"},
    "constructions": _COMMON | {"around", "gap"},
}


@app.command()
def extract(
    folder: IndexFolder,
    kind: Annotated[
        Kind | None, typer.Option(help="`words` are the corpus's own names and terms.")
    ] = None,
    around: Annotated[
        str | None, typer.Option(metavar="WORD", help="Find the constructions around this.")
    ] = None,
    rank: Annotated[Literal["cpr", "pmi", "logdice", "frequency"] | None, typer.Option()] = None,
    lengths: Annotated[
        list[int] | None, typer.Option("--length", help="Only so many items. May be repeated.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", "--top", help="How many to list.")] = 100,
    min_frequency: Annotated[int | None, typer.Option(min=1)] = None,
    min_cpr: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    nested: Annotated[bool, typer.Option("--nested", help="Keep nested fragments.")] = False,
    gap: Annotated[int | None, typer.Option(help="The most items in a gap.")] = None,
    layout: Annotated[Literal["table", "jsonl", "csv", "words"] | None, LAYOUT] = None,
    output: Output = None,
    model: Model = DEFAULT_PIPELINE,
) -> None:
    """List the multiword expressions, prefabs, new words or constructions of an index."""
    from ..corpus.index import CorpusIndex
    from ..files.outputs import output_file
    from ..formats.findings import Layout, layout_of, rows_text

    kind = kind or ("expressions" if around is None else "constructions")
    options = {
        "around": around and readable(around),
        "rank": rank,
        "lengths": lengths or None,
        "limit": limit,
        "min_frequency": min_frequency,
        "min_cpr": min_cpr,
        "nested": nested or None,
        "gap": gap,
    }
    given = {name: value for name, value in options.items() if value is not None}
    if unfit := sorted(given.keys() - _OPTIONS[kind]):
        raise InputError(f"--{unfit[0].removesuffix('s')} does not apply to {kind}: leave it out.")
    index = CorpusIndex.from_disk(folder)
    with output_file(output, inputs=index.paths()) as stream:
        columns, rows = _find(index, kind, model, given)
        default: Layout = "words" if kind == "words" and output else "table"
        stream.write(rows_text(columns, rows, layout or layout_of(output) or default))


def _find(
    index: "CorpusIndex", kind: Kind, model: str, options: dict[str, Any]
) -> tuple[tuple[str, ...], list[Any]]:
    from ..expressions.constructions import Construction, find_constructions
    from ..expressions.multiword import Multiword, extract_expressions

    if kind == "expressions":
        return Multiword._fields, extract_expressions(index, **options)
    if kind == "constructions":
        if "around" not in options:
            raise InputError("Constructions are found around a word: name one with --around.")
        return Construction._fields, find_constructions(index, **options)

    from ..expressions.discovery import find_prefabs
    from ..formats.spans import part_of

    tokenizer = load_tokenizer(model)
    if kind == "words":
        from ..expressions.new_words import NewWord, find_new_words, listed

        parts = map(partial(part_of, load_any(model)), (TAGGER, RECOGNISER))
        words = listed(find_new_words(index, tokenizer, *parts), **options)
        return ("expression", *NewWord._fields[1:]), words
    detector = part_of(load_any(model), DETECTOR)

    def is_idiom_or_name(text: str) -> bool:
        return bool(detector and (entry := detector.lookup(text)) and entry.label != "PREFAB")

    return Multiword._fields, find_prefabs(index, tokenizer, exclude=is_idiom_or_name, **options)
