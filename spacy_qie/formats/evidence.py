"""The scores of single expressions with their evidence, as `qie score` writes them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..corpus.association import MIN_FREQUENCY
from ..errors import InputError
from ..files.opener import line_error
from ..files.pipelines import DETECTOR
from ..files.records import json_line, read_rows
from ..idiomaticity.compoundness import han_characters
from ..idiomaticity.inventory import Inventory, Sense
from ..idiomaticity.scorer import Scorer
from ..idiomaticity.scores import DIGITS, MAX_LENGTH, MIN_VARIED_LENGTH, SCORES, show_score
from ..text.folding import to_codes
from ..text.scripts import lean
from .spans import Pipeline, analyses, part_of
from .spreadsheet import BOM, csv_text
from .terminal import visible

Card = dict[str, Any]  # what is known of one expression, as a JSONL record

_COUNTS = ("frequency", "substitutions", "insertions")
_COLUMNS = ("text", "label", "scored_as", *SCORES, *_COUNTS)
_NEEDS_BERT = "outside the lexicon, it needs zh_qie_trf"


def scorable(text: str) -> str:
    text = text.strip()
    if len(to_codes(text)) > MAX_LENGTH or len(han_characters(text)) < 2:
        raise InputError(
            f"{text[:MAX_LENGTH]!r} is no expression: give 2 to {MAX_LENGTH} Chinese "
            "characters, or run `qie annotate` on longer text."
        )
    return text


def read_expressions(path: str, encoding: str | None) -> Iterator[str]:
    for line, cells in read_rows(path, encoding):
        try:
            yield scorable(cells[0])
        except InputError as error:
            raise line_error(path, line, str(error)) from None


def read_senses(scorer: Scorer, folder: Path) -> dict[str, list[Sense]]:
    inventory, table = Inventory.from_disk(folder), scorer.table
    if inventory.name != table.inventory:
        raise InputError(
            f"The pipeline's senses come from the {table.inventory} inventory, and {folder} holds "
            f"the {inventory.name} one: name the other folder."
        )
    return inventory.senses(table.folding)


def card(
    pipeline: Pipeline, scorer: Scorer, text: str, variants: int, senses: dict[str, list[Sense]]
) -> Card:
    """A variant or misspelling has its standard form's scores, as a span does."""
    fold = scorer.table.folding
    label, standard = _identify(pipeline, text)
    # An index counts the form that was asked about.
    scored_as = standard if scorer.index is None and fold(standard) != fold(text) else None
    evidence = scorer.evidence(scored_as or text, variants)
    counts = evidence.variation
    return {
        "text": text,
        "label": label,
        "scored_as": scored_as,
        **evidence.scores._asdict(),
        "percentiles": evidence.percentiles,
        **{name: getattr(counts, name, None) for name in _COUNTS},
        "variants": [{"text": form, "count": n} for form, n in counts.variants] if counts else [],
        "pairs": [{"text": two, "log_probability": round(p, DIGITS)} for two, p in evidence.pairs],
        "senses": [
            {"text": character, "definition": _definition(senses.get(fold(character), []), chosen)}
            for character, chosen in (evidence.senses if senses else [])
        ],
    }


def _identify(pipeline: Pipeline, text: str) -> tuple[str | None, str]:
    """The label of `text` in the lexicon, and its standard form."""
    if not (detector := part_of(pipeline, DETECTOR)):
        return None, text
    if entry := detector.lookup(text):
        return entry.label, entry.traditional if lean(text) > 0 else entry.text
    for span in analyses(pipeline, [text])[0].expressions:
        if span.text == text and span.match != "unseen":
            return span.label, span.canonical
    return None, text


def _definition(senses: list[Sense], chosen: int) -> str | None:
    return next((sense.definition for sense in senses if sense.id == chosen), None)


def render(cards: Iterable[Card], layout: str) -> Iterator[str]:
    if layout == "jsonl":
        yield from map(json_line, cards)
    elif layout == "csv":
        yield BOM + csv_text([[*_COLUMNS, *(f"{name}_percentile" for name in SCORES)]])
        for one in cards:
            yield csv_text([[*map(one.get, _COLUMNS), *map(one["percentiles"].get, SCORES)]])
    else:
        for number, one in enumerate(cards):
            yield "\n" * bool(number) + "".join(f"{visible(line)}\n" for line in _lines(one))


def _lines(card: Card) -> Iterator[str]:
    standard = f", scored as {card['scored_as']}" if card["scored_as"] else ""
    yield f"{card['text']}  {card['label'] or 'unlisted'}{standard}"
    details = _details(card)
    for name in SCORES:
        note = _why_none(name, card) if card[name] is None else ""
        if name in card["percentiles"]:
            note = f"percentile {card['percentiles'][name]:5.1f}"
        yield f"  {name:<14}{show_score(name, card[name]) or '-':>7}  {note}".rstrip()
        yield from (f"      {line}" for line in details.get(name, []) if line)


def _details(card: Card) -> dict[str, list[str]]:
    return {
        "variation": [
            ", ".join(f"{name} {card[name]}" for name in _COUNTS if card[name] is not None),
            "  ".join("{text} {count}".format_map(variant) for variant in card["variants"]),
        ],
        "compoundness": [
            "  ".join("{text} {log_probability:.2f}".format_map(pair) for pair in card["pairs"])
        ],
        "compositeness": [
            f"{sense['text']} {sense['definition'] or '(no listed sense)'}"
            for sense in card["senses"]
        ],
    }


def _why_none(name: str, card: Card) -> str:
    if name == "compoundness":
        return "the graph lacks a character"
    if name in ("compositeness", "opacity"):
        return _NEEDS_BERT if card["opacity"] is None else "no context or sense to compare"
    if name == "variation" and len(card["text"]) < MIN_VARIED_LENGTH:
        return "it needs four characters"
    if card["frequency"] is None:
        return "outside the lexicon, it needs --index"
    return "too rare in the corpus" if card["frequency"] < MIN_FREQUENCY else "too long"
