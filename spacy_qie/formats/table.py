"""A table to read in a terminal: each text's words, and under them its expressions."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from rich.cells import cell_len
from spacy.tokens import Doc

from ..corpus.files import Record
from ..idiomaticity.scores import SCORES
from .spans import describe, show_score, spans_of, token_texts

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # a terminal would obey these
_EXPRESSION_WIDTH = 10
_SCORE_WIDTHS = [max(len(name), 4) for name in SCORES]


def convert(doc: Doc, record: Record, *, name_files: bool = False) -> str:
    words = " ".join(" ".join(token_texts(doc, record.text)).split())
    if not words:
        return ""
    place = f"{record.path}:{record.line}" if name_files else f"{record.line}"
    rows = (_span_row(describe(span, record.text)) for span in spans_of(doc))
    return "".join([f"\n{visible(f'{place:<3} {words}')}\n", *rows])


def with_header(blocks: Iterable[str]) -> Iterator[str]:
    yield _row("expression", "label", SCORES, "")
    yield from blocks


def _span_row(span: dict[str, Any]) -> str:
    scores = [show_score(name, span[name]) or "-" for name in SCORES]
    note = "" if span["match"] in ("exact", None) else span["match"]
    if span["canonical"] not in (span["text"], None):
        note = f"{note} → {span['canonical']}"
    return _row(visible(span["text"]), span["label"], scores, visible(note.strip()))


def _row(expression: str, label: str, scores: Iterable[str], note: str) -> str:
    padding = " " * (_EXPRESSION_WIDTH - cell_len(expression))
    cells = map(str.rjust, scores, _SCORE_WIDTHS)
    return "  ".join([f"    {expression}{padding}", f"{label:<6}", *cells, note]).rstrip() + "\n"


def visible(text: str) -> str:
    """`text` with its control characters spelt out."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)
