"""The experiments' results as Markdown tables, and their items as records."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ...corpus.index import CorpusIndex
from ...idiomaticity.scores import show_score
from ...text.folding import Folding
from .classification import Result
from .groups import INDICES, Sample

# The paper's examples: for each index, the idiom that it puts high and the one that it puts low.
EXAMPLES = {
    "variation": {"狂風驟雨": "1.58", "刮目相看": "low"},
    "compoundness": {"虎頭蛇尾": "-22.59", "來龍去脈": "-24.06"},
    "compositeness": {"滄海桑田": "0.0997", "盡善盡美": "0.0892"},
}
_COLUMNS = (*INDICES, "cpr")


def report(sample: Sample, results: Sequence[Result], fold: Folding) -> str:
    """Markdown tables of the accuracies, the groups and the paper's examples."""
    sections = {}
    for task, group in itertools.groupby(results, lambda result: result.task):
        rows = list(group)
        one, other = rows[0].sizes
        title = f"{task}: {one:,} against {other:,}, majority {max(one, other) / (one + other):.1%}"
        header = ["features", "accuracy", "SD over folds", "range over seeds"]
        sections[title] = _table(header, map(_accuracy_row, rows))
    header = ["group", "size", "median frequency", *_COLUMNS]
    sections["Groups: mean (SD)"] = _table(header, _group_rows(sample))
    header = ["index", "idiom", "paper", "ours"]
    sections["The paper's examples"] = _table(header, _example_rows(sample, fold))
    return "\n".join(f"## {title}\n\n{table}" for title, table in sections.items())


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def _accuracy_row(result: Result) -> list[str]:
    seeds, spread = result.accuracies.mean(axis=1), result.accuracies.std(axis=1, ddof=1).mean()
    extremes = f"{seeds.min():.1%} to {seeds.max():.1%}"
    return [result.features, f"{seeds.mean():.1%}", f"{spread:.1%}", extremes]


def _group_rows(sample: Sample) -> Iterator[list[str]]:
    for name, rows in sample.groups.items():
        if len(rows):
            columns = {index: sample.features[index][rows] for index in _COLUMNS}
            means = [
                f"{show_score(index, values.mean())} ({show_score(index, values.std())})"
                for index, values in columns.items()
            ]
            yield [name, f"{len(rows):,}", f"{np.median(sample.frequencies[rows]):,.0f}", *means]


def _example_rows(sample: Sample, fold: Folding) -> Iterator[list[str]]:
    for index, examples in EXAMPLES.items():
        for idiom, paper in examples.items():
            value = sample.features[index][sample.texts.index(fold(idiom))]
            yield [index, idiom, paper, "none" if np.isnan(value) else show_score(index, value)]


def records(sample: Sample, index: CorpusIndex) -> Iterator[dict[str, Any]]:
    """Each member of each group, as the corpus writes it, with its scores."""
    for group, rows in sample.groups.items():
        for row in rows:
            (occurrence,) = index.contexts(sample.texts[row], limit=1, width=0)
            scores = {name: float(sample.features[name][row]) for name in _COLUMNS}
            frequency = int(sample.frequencies[row])
            yield {"text": occurrence.match, "group": group, "frequency": frequency, **scores}
