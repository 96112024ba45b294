"""Model-labelled text: BERT is tuned on the voters and the gold, and then all of them vote."""

import functools
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from tqdm import tqdm

from ...files.outputs import output_file
from ...files.storage import Format
from ...files.tagged import Tagged
from ...tagger.paths import UNKNOWN
from ...workers import local_workers
from .sampling import sample_texts, sentences_with_names
from .targets import STANDARDS, TASKS, targets_of
from .vote import decide
from .voters import Voter, simplified

if TYPE_CHECKING:
    from .bert import Teacher

_CHUNK = 10_000  # texts
_MAX_GOLD_LENGTH = 130
_REHEARSED = 8  # one in so many of the voters' texts comes again beside the written gold
_VOTES = Format("cache of votes", 1, "delete it")


class TeacherRecipe(NamedTuple):
    """How the teacher is made: from so many `layers` of `bert`, tuned on so many characters."""

    bert: str
    layers: int
    characters: int


class TeacherEnsemble:
    """`cache` keeps the tuned teacher and all votes, so that a run resumes."""

    def __init__(
        self,
        voters: Mapping[str, Voter],
        recipe: TeacherRecipe,
        corpus: Sequence[str],
        treebank: Sequence[Tagged],
        written: Sequence[Tagged],
        cache: Path,
    ) -> None:
        self.voters, self.recipe, self.corpus, self.cache = voters, recipe, corpus, cache
        self.gold = {"treebank": treebank, "written": written}
        contents = list(map(_file_digest, corpus))
        self.first_key = _digest((contents, treebank, list(voters), tuple(recipe)))
        self.key = _digest((self.first_key, written))

    @functools.cached_property
    def teacher(self) -> "Teacher":
        """A pass over the voters' labels and the treebank, and then a short one over all gold."""
        teacher = self._tuned(self.key, self.first_teacher, self._second_lessons)
        teacher.quicken()
        return teacher

    def first_teacher(self) -> "Teacher":
        return self._tuned(self.first_key, self._untuned, self._first_lessons)

    def label(self, texts: Sequence[str]) -> Iterator[Tagged]:
        self.teacher  # noqa: B018  (before the threads ask for it)
        with local_workers(None) as workers:
            tasks = [(chunk,) for chunk in _chunks(texts)]
            votes = workers.map(lambda chunk: (self.taught(chunk), self.voted(chunk)), tasks)
            for (chunk,), both in zip(tqdm(tasks, "Labelling", disable=None), votes, strict=True):
                yield from decide(chunk, *both)

    def taught(self, texts: Sequence[str]) -> np.ndarray:
        """What `Teacher.predict` gives."""
        plain = list(map(simplified, texts))
        return self._cached((self.key, texts), lambda: self.teacher.predict(plain).view(np.int8))

    def voted(self, texts: Sequence[str]) -> np.ndarray:
        """The voters' choices by character of all texts, standard and task."""
        votes = np.full((sum(map(len, texts)), len(STANDARDS), len(TASKS)), UNKNOWN, np.int8)
        for name, voter in self.voters.items():
            own = self._cached((name, texts), functools.partial(_choices, voter, texts))
            votes[:, STANDARDS.index(name)] = own[:, 0]
        return votes

    def _cached(self, key: object, compute: Callable[[], np.ndarray]) -> np.ndarray:
        path = self.cache / f"votes-{_digest(key)}.npz"
        if not path.exists():
            data = _VOTES.pack({"votes": compute()})
            with output_file(path, binary=True) as stream:
                stream.write(data)
        return _VOTES.unpack(path, {"votes": (np.int8, 3)})[0]["votes"]

    def _untuned(self) -> "Teacher":
        from .bert import Teacher

        return Teacher(self.recipe.bert, self.recipe.layers, len(STANDARDS))

    def _tuned(
        self,
        key: str,
        start: Callable[[], "Teacher"],
        lessons: Callable[[], list[tuple[str, np.ndarray]]],
    ) -> "Teacher":
        if not (path := self.cache / f"teacher-{key}.pt").exists():
            texts, targets = zip(*lessons(), strict=True)
            (teacher := start()).tune(list(map(simplified, texts)), targets)
            teacher.to_disk(path)
        (teacher := self._untuned()).from_disk(path)
        return teacher

    def _first_lessons(self) -> list[tuple[str, np.ndarray]]:
        return self._voters_lessons + self._gold_lessons("treebank")

    def _second_lessons(self) -> list[tuple[str, np.ndarray]]:
        gold = self._gold_lessons("treebank") + 2 * self._gold_lessons("written")
        return self._voters_lessons[::_REHEARSED] + gold

    @functools.cached_property
    def _voters_lessons(self) -> list[tuple[str, np.ndarray]]:
        texts = sample_texts(self.corpus, self.recipe.characters, sentences_with_names(), seed=0)
        return self._lessons(texts)

    def _gold_lessons(self, standard: str) -> list[tuple[str, np.ndarray]]:
        gold = [each for each in self.gold[standard] if len(each.text) <= _MAX_GOLD_LENGTH]
        lessons = self._lessons([sentence.text for sentence in gold])
        for sentence, (_, targets) in zip(gold, lessons, strict=True):
            targets[:, STANDARDS.index(standard)] = targets_of(sentence)
        return lessons

    def _lessons(self, texts: Sequence[str]) -> list[tuple[str, np.ndarray]]:
        if not texts:
            return []
        with local_workers(None) as workers:
            votes = np.concatenate(list(workers.map(self.voted, zip(_chunks(texts)))))
        return list(zip(texts, np.split(votes, np.cumsum(list(map(len, texts)))), strict=False))


def _choices(voter: Voter, texts: Sequence[str]) -> np.ndarray:
    sentences = voter(list(map(simplified, texts)))
    return np.concatenate(list(map(targets_of, sentences)))[:, None]


def _chunks(texts: Sequence[str]) -> list[Sequence[str]]:
    return [texts[first : first + _CHUNK] for first in range(0, len(texts), _CHUNK)]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _file_digest(path: str) -> str:
    digest = hashlib.sha256()
    with Path(path).open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
