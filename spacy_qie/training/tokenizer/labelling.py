"""Model-labelled text: small segmenters and the BERT teacher vote on each gap."""

import functools
import hashlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from tqdm import tqdm

from ...files.outputs import output_file
from ...files.storage import Format
from ...text.scripts import convert
from ...tokenizer.gold import cuts_of
from ...tokenizer.tokenizer import Tokenizer
from .sampling import any_sentences, doubted_clauses, sample_texts

if TYPE_CHECKING:
    from .teacher import Teacher

Cut = Callable[[str], list[str]]

# The teacher's vote under each standard, and each segmenter's own. Chosen on development data.
TEACHER_WEIGHTS = {"pkuseg": 3, "jieba": 0, "gold": 3}
OWN_WEIGHTS = {"pkuseg": 2, "jieba": 2}
CUT_SHARE = 0.425  # of the vote
# Most standards keep a date or a round number whole, whatever these voters do.
_NUMBER_WITH_UNIT = re.compile(r"\d{4}(?=年)|\d(?=[月日时万亿])")

_CHUNK = 4_000  # texts
_MAX_GOLD_LENGTH = 100
_VOTES = Format("cache of votes", 1, "delete it")


def simplified(text: str) -> str:
    """The script that the voters know, with every offset kept."""
    # Taiwan's rules would also change Simplified text: 么 to 幺.
    return text if convert("t2s", text) == text else convert("tw2s", text)


class TeacherRecipe(NamedTuple):
    """How the teacher is made: from so many `layers` of `bert`, tuned on so many characters."""

    bert: str
    layers: int
    characters: int


class TeacherEnsemble:
    """The voters. `cache` keeps the tuned teacher and all votes, so that a run resumes."""

    def __init__(
        self,
        segmenters: Mapping[str, Cut],
        recipe: TeacherRecipe,
        corpus: Sequence[str],
        gold: Sequence[list[str]],
        cache: Path,
    ) -> None:
        self.segmenters, self.recipe, self.corpus, self.gold = segmenters, recipe, corpus, gold
        contents = list(map(_file_digest, corpus))
        self.cache = cache / _digest((contents, gold, list(segmenters), tuple(recipe)))

    @functools.cached_property
    def teacher(self) -> "Teacher":
        from .teacher import Teacher

        bert, layers, characters = self.recipe
        teacher, path = Teacher(bert, layers, len(self.segmenters) + 1), self.cache / "teacher.pt"
        if not path.exists():
            texts = sample_texts(self.corpus, characters, any_sentences, seed=0)
            teacher.tune(*self.training_set(texts, self.gold))
            teacher.to_disk(path)
        teacher.from_disk(path)
        return teacher

    def choose(self, characters: int, draft: Tokenizer | None = None) -> list[str]:
        """Any sentences of the corpus, or the clauses that `draft` doubts."""
        if draft is None:
            return sample_texts(self.corpus, characters, any_sentences, seed=1)
        return sample_texts(self.corpus, characters, doubted_clauses(draft), seed=2)

    def training_set(
        self, texts: Sequence[str], gold: Sequence[list[str]]
    ) -> tuple[list[str], list[np.ndarray]]:
        """What `Teacher.tune` takes: a standard for each segmenter, and the gold's."""
        gold = [words for words in gold if sum(map(len, words)) <= _MAX_GOLD_LENGTH]
        known = [np.full(len(text) + 1, np.nan) for text in texts] + [cuts_of(w) for w in gold]
        # Older treebanks have ASCII commas, unlike the text to be labelled.
        sentences = ["".join(words).replace(",", "，") for words in gold]
        texts = [simplified(text) for text in (*texts, *sentences)]
        pairs = zip(tqdm(texts, "Cutting", disable=None), known, strict=True)
        return texts, [np.column_stack([self._own_cuts(text), cuts]) for text, cuts in pairs]

    def label(self, texts: Sequence[str]) -> Iterator[list[str]]:
        """The words of each text."""
        weights = [TEACHER_WEIGHTS[name] for name in (*self.segmenters, "gold")]
        weights += [OWN_WEIGHTS[name] for name in self.segmenters]
        for first in tqdm(range(0, len(texts), _CHUNK), "Labelling", disable=None):
            chunk = texts[first : first + _CHUNK]
            shares = np.average(self._votes(chunk) / 255, axis=1, weights=weights)
            ends = np.cumsum([len(text) + 1 for text in chunk])
            for text, own in zip(chunk, np.split(shares, ends[:-1]), strict=True):
                yield [text[start:end] for start, end in pairwise(_cuts(text, own))]

    def _votes(self, texts: Sequence[str]) -> np.ndarray:
        path = self.cache / f"votes-{_digest(texts)}.npz"
        if not path.exists():
            texts = [simplified(text) for text in texts]
            taught = np.concatenate(self.teacher.predict(texts))
            own = np.concatenate([self._own_cuts(text) for text in texts])
            votes = (np.column_stack([taught, own]) * 255).round().astype(np.uint8)
            with output_file(path, binary=True) as stream:
                stream.write(_VOTES.pack({"votes": votes}))
        return _VOTES.unpack(path, {"votes": (np.uint8, 2)})[0]["votes"]

    def _own_cuts(self, text: str) -> np.ndarray:
        return np.column_stack([cuts_of(cut(text)) for cut in self.segmenters.values()])


def _cuts(text: str, shares: np.ndarray) -> np.ndarray:
    """The offsets at which words start and end."""
    cuts = shares > CUT_SHARE
    cuts[[number.end() for number in _NUMBER_WITH_UNIT.finditer(simplified(text))]] = False
    cuts[[0, -1]] = True
    return np.flatnonzero(cuts)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _file_digest(path: str) -> str:
    digest = hashlib.sha256()
    with Path(path).open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
