"""The expressions that the experiments compare, and their features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...corpus.association import MIN_FREQUENCY
from ...corpus.index import CorpusIndex
from ...errors import InputError
from ...idiomaticity.scores import SCORES
from ..scores.counts import table_values
from ..scores.measures import Measures

# The paper's corpus, its threshold for idioms, and the sizes of its groups.
PAPER_CHARACTERS, PAPER_THRESHOLD = 1_200_000_000, 50
PAPER_IDIOMS, PAPER_PREFABS, PAPER_NAMES = 1518, 2478, 108
FOLDS = 5
INDICES = ("variation", "compoundness", "compositeness")


@dataclass
class Candidates:
    """What the groups are drawn from, in either script."""

    idioms: Sequence[str]
    prefabs: Sequence[str]  # by the paper's procedure, the most frequent first
    names: Sequence[str]  # that are beyond doubt
    possible_names: Sequence[str]
    lexicon: Mapping[str, str]  # each expression's label


class Task(NamedTuple):
    positive: str
    negative: str
    balanced: bool = False  # whether each seed draws equally many of both
    ablate: bool = True


TASKS = {
    "Idiom or prefab": Task("idioms", "prefabs"),
    "Proper noun or prefab": Task("proper nouns", "general prefabs", balanced=True),
    "Idiom or the lexicon's prefab": Task("idioms", "the lexicon's prefabs", True, ablate=False),
}


def select_groups(candidates: Candidates, index: CorpusIndex) -> dict[str, list[str]]:
    """The paper's groups, folded, with its threshold scaled to the corpus and its proportions."""
    threshold = PAPER_THRESHOLD * index.ngrams[1].frequency.sum() / PAPER_CHARACTERS

    def frequent(texts: Sequence[str]) -> list[str]:
        folded = sorted({index.folding(text) for text in texts if len(text) == 4})
        counts = dict(zip(folded, table_values(index, folded, "frequency"), strict=True))
        kept = (text for text in folded if counts[text] > max(threshold, MIN_FREQUENCY - 1))
        return sorted(kept, key=lambda text: -counts[text])

    def labelled(label: str) -> list[str]:
        return [text for text, own in candidates.lexicon.items() if own == label]

    idioms = frequent(candidates.idioms)
    listed = {*idioms, *map(index.folding, labelled("IDIOM"))}
    prefabs = [text for text in candidates.prefabs if text not in listed]
    prefabs = prefabs[: _prefabs_for(len(idioms))]
    names = [text for text in frequent(candidates.names) if text not in listed]
    doubtful = set(map(index.folding, [*candidates.possible_names, *labelled("PROPER")]))
    return {
        "idioms": idioms,
        "prefabs": prefabs,
        "proper nouns": names[: max(round(len(prefabs) * PAPER_NAMES / PAPER_PREFABS), FOLDS)],
        "general prefabs": [text for text in prefabs if text not in doubtful],
        "the lexicon's prefabs": [t for t in frequent(labelled("PREFAB")) if t not in listed],
    }


def _prefabs_for(idioms: int) -> int:
    return round(idioms * PAPER_PREFABS / PAPER_IDIOMS)


class Sample:
    """The features of the expressions. `groups` holds the rows of those that have them all."""

    def __init__(
        self, groups: Mapping[str, Sequence[str]], texts: Sequence[str], measures: Measures
    ) -> None:
        scores = np.array(measures.scores, float).reshape(-1, len(SCORES))
        frequencies = [variation.frequency if variation else 0 for variation in measures.variations]
        self.texts = texts
        self.frequencies = np.array(frequencies)
        self.features = {name: scores[:, SCORES.index(name)] for name in (*INDICES, "cpr")}
        complete = ~np.isnan(np.sum(list(self.features.values()), axis=0))
        self.features |= {"frequency": np.log1p(frequencies), "vector": measures.vectors}
        rows = {text: row for row, text in enumerate(texts) if complete[row]}
        self.groups = {
            name: np.array([rows[text] for text in members if text in rows], int)
            for name, members in groups.items()
        }

    def draw(self, task: Task, seed: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the task's two classes."""
        first, second = self.groups[task.positive], self.groups[task.negative]
        if not task.balanced:  # the paper's ratio again, now that incomplete rows are gone
            return first, second[: _prefabs_for(len(first))]
        random, size = np.random.default_rng(seed), min(len(first), len(second))
        return random.choice(first, size, replace=False), random.choice(second, size, replace=False)

    def tasks(self) -> dict[str, Task]:
        """Those for which the corpus has enough expressions."""
        tasks = {n: task for n, task in TASKS.items() if min(map(len, self.draw(task, 0))) >= FOLDS}
        if not tasks:
            raise InputError(
                f"Fewer than {FOLDS} idioms or prefabs have every score: index more text."
            )
        return tasks
