"""Cutting text: the Unicode rules, the user's rules, a decoder, idioms, then listed words."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..files.opener import line_error
from ..files.parts import Sources, StoredAsFiles
from ..files.pipelines import DEFAULT_PIPELINE, component_folder
from ..files.storage import Arrays, Format, pack_strings, unpack_strings
from ..files.word_lists import read_word_list
from ..kernels.key_table import MAX_ROWS
from ..text.batch import MARGIN, Batch, decode
from ..text.tokens import words_of
from ..workers import BATCH_SIZE, batched
from .decoders import UNIT
from .explanation import Gap, explain
from .model import MODES, Model
from .rules import apply_rules
from .table import MAX_LENGTH
from .user_words import HINT, RULE, check_word, compile_words

MODEL_FILE, WORDS_FILE = "model.npz", "words.npz"
_MAX_COUNT = 2**63 - 1
_RULE_ODDS = 20.0
_CHANGING = threading.RLock()


def _hints_as_counts(arrays: Arrays) -> Arrays:
    return {**arrays, "counts": np.where(arrays["hints"], np.int64(HINT), np.int64(RULE))}


WORDS_FORMAT = Format("list of user words", 2, migrations={1: _hints_as_counts})


class _Steps(NamedTuple):
    """A tokenizer as it is at one moment. It never changes, so threads can share it."""

    model: Model
    mode: str
    force_words: Callable[[np.ndarray], None] | None = None
    weigh_words: Callable[[np.ndarray], None] | None = None

    def tokenize(self, texts: Sequence[str]) -> Batch:
        return self.settle(self.read(texts))

    def read(self, texts: Sequence[str]) -> Batch:
        apply_rules((batch := decode(texts, self.model.characters)).sheet)
        return batch

    def settle(self, batch: Batch) -> Batch:
        (model, mode, force_words, weigh_words), sheet = self, batch.sheet
        if force_words:
            force_words(sheet)
        model.cut(sheet, mode)
        if weigh_words:
            weigh_words(sheet)
        return batch


class Tokenizer(StoredAsFiles):
    """A model, a mode and the user's words, any of which can change while other threads cut."""

    FILES = MODEL_FILE, WORDS_FILE

    def __init__(self, mode: str = "trained", model: Model | None = None) -> None:
        self._model = model
        self._counts: dict[str, int] = {}
        self._steps: _Steps | None = None
        self.mode = mode

    @staticmethod
    def of(pipeline: str, mode: str = "trained") -> "Tokenizer":
        """With the model and words of an installed pipeline or a pipeline's folder."""
        return Tokenizer(mode).from_disk(component_folder(pipeline, "tokenizer"))

    @property
    def mode(self) -> str:
        """The decoder: `trained`, `lattice` or `greedy`."""
        return self._mode

    @mode.setter
    def mode(self, mode: str) -> None:
        if mode not in MODES:
            raise InputError(f"There is no mode {mode!r}: use one of {', '.join(MODES)}.")
        with _CHANGING:
            self._mode, self._steps = mode, None

    @property
    def model(self) -> Model:
        """Until it is trained or loaded, the tokenizer takes the model of the installed zh_qie."""
        with _CHANGING:
            if (model := self._model) is None:
                self._set(model := Tokenizer.of(DEFAULT_PIPELINE).model, self._counts)
        return model

    @property
    def words(self) -> dict[str, bool]:
        """The user's words, each with whether it is a hint or has a count, and so can lose."""
        with _CHANGING:
            return {word: count != RULE for word, count in self._counts.items() if count}

    def tokenize(self, texts: Sequence[str]) -> Batch:
        """The texts on a sheet whose gaps are all settled."""
        return (self._steps or self._prepare()).tokenize(texts)

    def read_batches(self, texts: Iterable[str], most: int = BATCH_SIZE) -> Iterator[Batch]:
        """Batches for `settle`, of all texts before the first bad one."""
        done = 0
        for group in batched(texts, most=most):
            read = (self._steps or self._prepare()).read
            try:
                yield read(group)
            except InputError:
                for number, text in enumerate(group, done):
                    try:
                        yield read([text])
                    except InputError as error:
                        raise InputError(f"At index {number:,} of the texts: {error}") from None
            done += len(group)

    def settle(self, batch: Batch) -> Batch:
        return (self._steps or self._prepare()).settle(batch)

    def cut(self, text: str, *, search: bool = False) -> list[str]:
        """The words and whitespace of `text`. `search` puts the words inside each before it."""
        batch = self.tokenize((text,))
        (words,) = self.search_words(batch) if search else words_of(batch)
        return words

    def search_words(self, batch: Batch) -> list[list[str]]:
        """The words of each text, and before each the known words inside it."""
        is_word = self.model.statistics.is_word[self.model.slots(batch.sheet)].tolist()
        results = []
        for words, column in zip(words_of(batch), batch.origins(), strict=False):
            found = []
            for word in words:
                for n in range(2, min(len(word), MAX_LENGTH + 1)):
                    starts = range(len(word) - n + 1)
                    found += [word[i : i + n] for i in starts if is_word[n - 1][column + i]]
                found.append(word)
                column += len(word)
            results.append(found)
        return results

    def gap_scores(self, text: str) -> np.ndarray:
        """The log-odds of a cut at each offset from 0 to `len(text)`; ±20 where a rule decides."""
        gaps = self.tokenize((text,)).sheet[MARGIN : 1 - MARGIN]
        return np.where(
            gaps["verdict"], np.sign(gaps["verdict"]) * _RULE_ODDS, gaps["score"] / UNIT
        )

    def explain(self, text: str) -> list[Gap]:
        """The decision at each gap between two characters, and its evidence."""
        return explain(self.model, self.mode, self.tokenize((text,)))

    def knows(self, word: str) -> bool:
        """Whether `word` is the user's, or in a word list or the gold that the model learned."""
        if word in self._counts or not 0 < len(word) <= MAX_LENGTH:
            return word in self._counts
        slots = self.model.slots(decode((word,), self.model.characters).sheet)
        return bool(self.model.statistics.is_word[slots[len(word) - 1, MARGIN]])

    def add_words(
        self, words: Iterable[str], *, hint: bool = False, count: int | None = None
    ) -> None:
        """Make each word one token, in either script and any case.

        A `hint`, or a word with a `count` as in jieba, holds only where it fits its neighbours.
        A count of 0 says that these are not words.
        """
        if count is not None and not (isinstance(count, int | np.integer) and count >= 0):
            raise InputError(f"`count=` is a whole number of 0 or more, unlike {count!r:.40}.")
        self._add(dict.fromkeys(_checked(words), _stored_count(count, hint)))

    def add_words_from(
        self, path: str | Path, *, hint: bool = False, encoding: str | None = None
    ) -> None:
        """Add a word list, which may be in jieba's format. `hint` is for words without a count."""
        counts: dict[str, int] = {}
        for line, word, count, _ in read_word_list(path, encoding):
            try:
                counts.pop(word := check_word(word), None)
            except InputError as error:
                raise line_error(path, line, str(error)) from None
            counts[word] = _stored_count(count, hint)
        self._add(counts)

    def remove_words(self, words: Iterable[str]) -> None:
        """Forget these words of the user's, in either script and any case."""
        fold = self.model.folding
        gone = {fold(word).lower() for word in _checked(words)}
        with _CHANGING:
            kept = {w: n for w, n in self._counts.items() if fold(w).lower() not in gone}
            self._counts, self._steps = kept, None

    def __getstate__(self) -> dict[str, Any]:
        with _CHANGING:
            return {**self.__dict__, "_counts": dict(self._counts), "_steps": None}

    def _add(self, counts: dict[str, int]) -> None:
        with _CHANGING:
            if len(self._counts) + len(counts) > MAX_ROWS:
                raise InputError(f"A tokenizer holds at most {MAX_ROWS:,} of the user's words.")
            for word in counts:  # the latest comes last, and so wins in either script
                self._counts.pop(word, None)
            self._counts.update(counts)
            self._steps = None

    def _prepare(self) -> _Steps:
        with _CHANGING:
            if self._steps is None:
                if self.mode == "trained" and self.model.bias is None:
                    raise InputError(
                        'This tokenizer was trained without gold: set mode = "lattice".'
                    )
                plain = _Steps(self.model, self.mode)
                own = compile_words(self._counts, self.model, plain.tokenize)
                self._steps = _Steps(self.model, self.mode, *own)
            return self._steps

    def _set(self, model: Model, counts: dict[str, int]) -> None:
        with _CHANGING:
            self._model, self._counts, self._steps = model, counts, None

    def _files(self) -> dict[str, bytes]:
        with _CHANGING:
            counts = np.fromiter(self._counts.values(), np.int64)
            words = WORDS_FORMAT.pack({"words": pack_strings(self._counts), "counts": counts})
        return {MODEL_FILE: self.model.to_bytes(), WORDS_FILE: words}

    def _load(self, sources: Sources) -> None:
        schema = {"words": (np.uint8, 1), "counts": (np.int64, 1)}
        arrays, _ = WORDS_FORMAT.unpack(sources[WORDS_FILE], schema)
        words, counts = unpack_strings(arrays["words"]), arrays["counts"].tolist()
        WORDS_FORMAT.require(len(words) == len(counts) <= MAX_ROWS, "its arrays differ in length")
        self._set(Model.load(sources[MODEL_FILE]), dict(zip(words, counts, strict=True)))


def _checked(words: Iterable[str]) -> list[str]:
    if isinstance(words, str):
        raise InputError(f"Give a list of words, such as [{words[:20]!r}], and not one string.")
    return list(map(check_word, words))


def _stored_count(count: int | None, hint: bool) -> int:
    return (HINT if hint else RULE) if count is None else min(int(count), _MAX_COUNT)
