"""The tables and plots that the experiments write."""

import importlib.util
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from ..corpus.folding import Folding
from ..corpus.index import CorpusIndex
from ..errors import MissingError
from .experiments import INDICES, Result, Sample, Task

# The paper's examples: for each index, the idiom that it puts high and the one that it puts low.
EXAMPLES = {
    "variation": {"狂風驟雨": "1.58", "刮目相看": "low"},
    "compoundness": {"虎頭蛇尾": "-22.59", "來龍去脈": "-24.06"},
    "compositeness": {"滄海桑田": "0.0997", "盡善盡美": "0.0892"},
}
NAMED = (*itertools.chain(*EXAMPLES.values()), "巴基斯坦", "換句話說")  # marked in the plots
_DIGITS = {"variation": 2, "compoundness": 2, "compositeness": 4, "cpr": 2}
_CHINESE = {"idioms": "成語", "prefabs": "套語", "proper nouns": "專名", "general prefabs": "套語"}
_COLORS = ("#d55e00", "#0072b2")


def report(sample: Sample, results: Sequence[Result], fold: Folding) -> str:
    """Markdown tables of the accuracies, the groups and the paper's examples."""
    sections = {}
    for task, group in itertools.groupby(results, lambda result: result.task):
        rows = list(group)
        one, other = rows[0].sizes
        title = f"{task}: {one:,} against {other:,}, majority {max(one, other) / (one + other):.1%}"
        header = ["features", "accuracy", "SD over folds", "range over seeds"]
        sections[title] = _table(header, map(_accuracy_row, rows))
    header = ["group", "size", "median frequency", *_DIGITS]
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
            columns = [(sample.features[index][rows], digits) for index, digits in _DIGITS.items()]
            means = [f"{values.mean():.{n}f} ({values.std():.{n}f})" for values, n in columns]
            yield [name, f"{len(rows):,}", f"{np.median(sample.frequencies[rows]):,.0f}", *means]


def _example_rows(sample: Sample, fold: Folding) -> Iterator[list[str]]:
    for index, examples in EXAMPLES.items():
        for idiom, paper in examples.items():
            value = sample.features[index][sample.texts.index(fold(idiom))]
            yield [
                index,
                idiom,
                paper,
                "none" if np.isnan(value) else f"{value:.{_DIGITS[index]}f}",
            ]


def records(sample: Sample, index: CorpusIndex) -> Iterator[dict[str, Any]]:
    """Each member of each group, as the corpus writes it, with its scores."""
    for group, rows in sample.groups.items():
        for row in rows:
            (occurrence,) = index.contexts(sample.texts[row], limit=1, width=0)
            scores = {name: float(sample.features[name][row]) for name in _DIGITS}
            frequency = int(sample.frequencies[row])
            yield {"text": occurrence.match, "group": group, "frequency": frequency, **scores}


def chinese_font() -> Path:
    spec = importlib.util.find_spec("mplfonts")
    if spec is None or spec.origin is None:
        raise MissingError("The plots need a Chinese font: pip install 'spacy-qie[train]'.")
    return Path(spec.origin).parent / "fonts" / "NotoSansCJKsc-Regular.otf"


def plot(sample: Sample, task: Task, fold: Folding) -> Figure:
    """As in the paper: each index's distribution above, and each pair of indices below."""
    font = FontProperties(fname=chinese_font(), size=9)
    figure = Figure(figsize=(12, 7), layout="constrained")
    histograms, scatters = figure.subplots(2, len(INDICES))
    classes = dict(zip((task.positive, task.negative), sample.draw(task, 0), strict=True))
    shown = np.concatenate(list(classes.values()))
    for axes, index in zip(histograms, INDICES, strict=True):
        values = sample.features[index]
        bins = np.histogram_bin_edges(values[shown], "rice")
        for (name, rows), color in zip(classes.items(), _COLORS, strict=True):
            label = f"{name} {_CHINESE.get(name, '')}"
            axes.hist(values[rows], bins, density=True, alpha=0.55, color=color, label=label)
        axes.set(xlabel=index, yticks=[])
    histograms[0].legend(prop=font)
    named = {fold(text): text for text in NAMED}
    for axes, pair in zip(scatters, itertools.combinations(INDICES, 2), strict=True):
        x, y = (sample.features[index] for index in pair)
        size = 3 if len(shown) > 1000 else 12
        for rows, color in zip(classes.values(), _COLORS, strict=True):
            axes.scatter(x[rows], y[rows], size, color=color, alpha=0.35, linewidths=0)
        marked = sorted((row for row in shown if sample.texts[row] in named), key=y.__getitem__)
        axes.margins(x=0.2)
        for rank, row in enumerate(marked, 1):  # in a column, since the points lie close
            axes.plot(x[row], y[row], "k.")
            axes.annotate(
                named[sample.texts[row]],
                (x[row], y[row]),
                (0.84, rank / (len(marked) + 1)),
                textcoords="axes fraction",
                fontproperties=font,
                arrowprops={"arrowstyle": "-", "linewidth": 0.5, "relpos": (0, 0.5)},
            )
        axes.set(xlabel=pair[0], ylabel=pair[1])
    return figure
