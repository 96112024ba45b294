"""One self-contained HTML page: the text with its expressions marked, and a table of them."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from importlib import resources
from itertools import chain, groupby, islice
from string import Template
from typing import Any, NamedTuple

import numpy as np

from ...analysis import Analysis, Expression
from ...files.pipelines import SCORER
from ...files.records import Record
from ...idiomaticity.scores import SCORES, show_score
from ...lexicon import glosses
from ...text.scripts import script_tag
from ..colors import COLORS
from ..spans import Pipeline, detector_of, part_of
from ..stream import Texts

SECTION_PARAGRAPHS = 40
TITLE_CHARACTERS = 24
HISTOGRAM_BINS = 32
NO_GLOSSES = "For pinyin and glosses, install spacy-qie[gloss] and make the page again."
GLOSS_CREDIT = "Pinyin and glosses: CC-CEDICT, CC BY-SA 4.0."


class Paragraph(NamedTuple):
    path: str
    text: str
    spans: list[Expression]


@dataclass
class Row:
    """One row of the table: a standard form, in either script and any spelling."""

    id: int
    first: Expression
    count: int = 0
    forms: dict[str, None] = field(default_factory=dict)

    @property
    def form(self) -> str:
        return self.first.canonical or self.first.text


def render(pipeline: Pipeline, texts: Texts, *, title: str | None = None) -> Iterator[str]:
    """The page in pieces. Only the table is kept in memory."""
    page, paragraphs = _Page(pipeline), texts.convert(pipeline, _read_paragraph)
    opening = list(islice(paragraphs, SECTION_PARAGRAPHS))
    first_words = next((text.strip() for _, text, _ in opening if text.strip()), "Expressions")
    head, middle, tail = _asset("page.html").split("$content")
    colors = "".join(f".{label} {{ --color: {color}; }}\n" for label, color in COLORS.items())
    script = _asset("page.js")
    yield Template(head).substitute(
        title=escape(title or first_words[:TITLE_CHARACTERS]),
        style=_asset("page.css") + colors,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    for path, group in groupby(chain(opening, paragraphs), lambda paragraph: paragraph.path):
        if texts.has_many_files:
            yield f"<h2>{escape(path)}</h2>\n"
        yield from page.sections(group)
    headings = "".join(f'<th class="number"><button>{name}</button></th>' for name in SCORES)
    yield Template(middle).substitute(headings=headings)
    yield from page.rows()
    yield Template(tail).substitute(
        credit=GLOSS_CREDIT if page.has_glosses else NO_GLOSSES,
        # JSON may spell "<" as an escape, and then no text can close the script element.
        data=json.dumps(page.data(), ensure_ascii=False).replace("<", "\\u003c"),
        script=script,
    )


def _read_paragraph(analysis: Analysis, record: Record) -> Paragraph:
    return Paragraph(record.path, record.text, analysis.expressions)


class _Page:
    def __init__(self, pipeline: Pipeline) -> None:
        self.detector = detector_of(pipeline)
        self.scorer = part_of(pipeline, SCORER)
        self.has_glosses = glosses.available()
        self.expressions: dict[tuple[str, str], Row] = {}
        self.headwords: dict[str, str] = {}  # of each standard form, since looking up is slow

    def sections(self, paragraphs: Iterator[Paragraph]) -> Iterator[str]:
        while section := list(islice(paragraphs, SECTION_PARAGRAPHS)):
            usual = script_tag("".join(paragraph.text for paragraph in section))
            yield f"<section>\n{''.join(self._paragraph(p, usual) for p in section)}</section>\n"

    def _paragraph(self, paragraph: Paragraph, usual_script: str) -> str:
        text, pieces, done = paragraph.text, [], 0
        for span in paragraph.spans:
            pieces += [escape(text[done : span.start]), self._mark(span)]
            done = span.end
        markup = "".join([*pieces, escape(text[done:])])
        return f'<p lang="zh-{script_tag(text, usual_script)}">{markup}</p>\n'

    def _mark(self, span: Expression) -> str:
        form = span.canonical or span.text
        if form not in self.headwords:
            entry = self.detector.lookup(form)
            self.headwords[form] = entry.text if entry else form
        if (key := (span.label, self.headwords[form])) not in self.expressions:
            self.expressions[key] = Row(len(self.expressions), span)
        expression = self.expressions[key]
        expression.count += 1
        expression.forms.update(dict.fromkeys([form, span.text, key[1]]))
        details = f' data-form="{escape(form)}"' if form != span.text else ""
        if span.match != "exact":
            details += f' data-match="{span.match}"'
        return (
            f'<mark class="{escape(span.label)}" tabindex="0" data-id="{expression.id}"'
            f"{details}>{escape(span.text)}</mark>"
        )

    def rows(self) -> Iterator[str]:
        for expression in sorted(self.expressions.values(), key=lambda found: -found.count):
            form, label = expression.form, escape(expression.first.label)
            scores = "".join(_score_cell(name, getattr(expression.first, name)) for name in SCORES)
            yield (
                f'<tr data-id="{expression.id}"><th scope="row" lang="zh-{script_tag(form)}">'
                f'<button>{escape(form)}</button></th><td><span class="chip {label}">{label}</span>'
                f'</td><td class="number">{expression.count}</td>{scores}'
                f'<td class="gloss">{escape(self._meaning(form)["gloss"] or "")}</td></tr>\n'
            )

    def data(self) -> dict[str, Any]:
        totals: Counter[str] = Counter()
        for (label, _), expression in sorted(self.expressions.items()):
            totals[label] += expression.count
        return {
            "expressions": [self._card(expression) for expression in self.expressions.values()],
            "scales": {name: self._scale(name) for name in SCORES},
            "totals": totals,
        }

    def _card(self, expression: Row) -> dict[str, Any]:
        values = {name: getattr(expression.first, name) for name in SCORES}
        scores = {
            name: {
                "value": round(value, 5),
                "shown": show_score(name, value),
                "percentile": self.scorer.distribution(name).percentile(value),
            }
            for name, value in values.items()
            if value is not None
        }
        return {
            "label": expression.first.label,
            "count": expression.count,
            "forms": list(expression.forms),
            "scores": scores,
            **self._meaning(expression.form),
        }

    def _meaning(self, form: str) -> dict[str, str | None]:
        if not self.has_glosses:
            return {"pinyin": None, "gloss": None}
        return {"pinyin": glosses.pinyin(form), "gloss": glosses.gloss(form)}

    def _scale(self, name: str) -> dict[str, Any] | None:
        """A histogram of one score over the lexicon's idioms, less the outer half percents."""
        values = self.scorer.distribution(name).sorted() if self.scorer else []
        if not len(values):
            return None
        low, high = np.quantile(values, [0.005, 0.995])
        counts, edges = np.histogram(np.clip(values, low, high), HISTOGRAM_BINS)
        return {"counts": counts.tolist(), "low": edges[0], "high": edges[-1]}


def _score_cell(name: str, value: float | None) -> str:
    exact = "" if value is None else f' data-value="{value:.6g}"'
    return f'<td class="number"{exact}>{show_score(name, value)}</td>'


def _asset(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")
