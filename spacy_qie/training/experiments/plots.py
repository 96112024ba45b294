"""The paper's plots of the three indices."""

import itertools
from importlib import resources

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from ...text.folding import Folding
from .groups import INDICES, Sample, Task
from .tables import EXAMPLES

_FONT = resources.files("mplfonts") / "fonts" / "NotoSansCJKsc-Regular.otf"
NAMED = (*itertools.chain(*EXAMPLES.values()), "巴基斯坦", "換句話說")  # marked in the plots
_CHINESE = {"idioms": "成語", "prefabs": "套語", "proper nouns": "專名", "general prefabs": "套語"}
_COLORS = ("#d55e00", "#0072b2")


def plot(sample: Sample, task: Task, fold: Folding) -> Figure:
    """As in the paper: each index's distribution above, and each pair of indices below."""
    font = FontProperties(fname=str(_FONT), size=9)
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
