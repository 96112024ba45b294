"""Cutting text: the Unicode rules, the user's rules, a decoder, idioms, then listed words."""

import functools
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
from .user_tags import compile_tags, entity_labels, standard_tag
from .user_words import HINT, RULE, check_word, compile_words

MODEL_FILE, WORDS_FILE = "model.npz", "words.npz"
_MAX_COUNT = 2**63 - 1
_RULE_ODDS = 20.0
_CHANGING = threading.RLock()


def _hints_as_counts(arrays: Arrays) -> Arrays:
    return {**arrays, "counts": np.where(arrays["hints"], np.int64(HINT), np.int64(RULE))}


def _without_tags(arrays: Arrays) -> Arrays:
    return {**arrays, "tags": pack_strings([""] * len(arrays["counts"]))}


WORDS_FORMAT = Format("list of user words", 3, migrations={1: _hints_as_counts, 2: _without_tags})


class _Steps(NamedTuple):
    """A tokenizer as it is at one moment. It never changes, so threads can share it."""

    model: Model
    mode: str
    force_words: Callable[[np.ndarray], None] | None = None
    weigh_words: Callable[[np.ndarray], None] | None = None
    write_tags: Callable[[Batch], None] | None = None

    def tokenize(self, texts: Sequence[str]) -> Batch:
        return self.settle(self.read(texts))

    def read(self, texts: Sequence[str]) -> Batch:
        apply_rules((batch := decode(texts, self.model.characters)).sheet)
        return batch

    def settle(self, batch: Batch) -> Batch:
        (model, mode, force_words, weigh_words, _), sheet = self, batch.sheet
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
        self._tags: dict[str, str] = {}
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
                self._set(model := Tokenizer.of(DEFAULT_PIPELINE).model)
        return model

    @model.setter
    def model(self, model: Model) -> None:
        self._set(model)

    @property
    def words(self) -> dict[str, bool]:
        """The user's words, each with whether it is a hint or has a count, and so can lose."""
        with _CHANGING:
            return {word: count != RULE for word, count in self._counts.items() if count}

    @property
    def tags(self) -> dict[str, str]:
        """The class or entity label of each of the user's words that has one."""
        with _CHANGING:
            return dict(self._tags)

    @property
    def has_tags(self) -> bool:
        return bool(self._tags)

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

    def write_tags(self, batch: Batch) -> None:
        """Give the tokens that are the user's words their tags."""
        if self._tags and (write := (self._steps or self._prepare()).write_tags):
            write(batch)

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
        self,
        words: Iterable[str],
        *,
        hint: bool = False,
        count: int | None = None,
        tag: str | None = None,
    ) -> None:
        """Make each word one token, in either script and any case.

        A `hint`, or a word with a `count` as in jieba, holds only where it fits its neighbours.
        A count of 0 says that these are not words. `tag` is their class or their entity label.
        """
        if count is not None and not (isinstance(count, int | np.integer) and count >= 0):
            raise InputError(f"`count=` is a whole number of 0 or more, unlike {count!r:.40}.")
        if tag is not None and not standard_tag(tag):
            raise InputError(
                f"`tag=` is a UPOS tag, one of jieba's, or a label in capitals, unlike {tag!r:.40}."
            )
        self.add_rows((word, _stored_count(count, hint), tag) for word in _checked(words))

    def add_words_from(
        self, path: str | Path, *, hint: bool = False, encoding: str | None = None
    ) -> None:
        """Add a word list, which may be in jieba's format. `hint` is for words without a count."""

        def rows() -> Iterator[tuple[str, int, str | None]]:
            for line, word, count, tag in read_word_list(path, encoding):
                try:
                    yield check_word(word), _stored_count(count, hint), tag
                except InputError as error:
                    raise line_error(path, line, str(error)) from None

        self.add_rows(rows())

    def add_rows(self, rows: Iterable[tuple[str, int, str | None]]) -> None:
        """Add all or none of these checked words, each with its stored count and any tag."""
        counts: dict[str, int] = {}
        tags, standard = {}, functools.cache(standard_tag)
        for word, count, tag in rows:
            counts.pop(word, None)  # the latest comes last, and so wins in either script
            counts[word] = count
            if tag and (known := standard(tag)):
                tags[word] = known
        with _CHANGING:
            if len(self._counts) + len(counts) > MAX_ROWS:
                raise InputError(f"A tokenizer holds at most {MAX_ROWS:,} of the user's words.")
            if tags:
                entity_labels({*tags.values(), *self._tags.values()})
            for own, new in ((self._counts, counts), (self._tags, tags)):
                for word in new:
                    own.pop(word, None)
                own.update(new)  # type: ignore[arg-type]
            self._steps = None

    def remove_words(self, words: Iterable[str]) -> None:
        """Forget these words of the user's, in either script and any case."""
        fold = self.model.folding
        gone = {fold(word).lower() for word in _checked(words)}
        with _CHANGING:
            kept = {w: n for w, n in self._counts.items() if fold(w).lower() not in gone}
            self._tags = {word: tag for word, tag in self._tags.items() if word in kept}
            self._counts, self._steps = kept, None

    def rows(self) -> list[tuple[str, int, str | None]]:
        """The user's words, as `add_rows` takes them."""
        with _CHANGING:
            return [(word, count, self._tags.get(word)) for word, count in self._counts.items()]

    def __getstate__(self) -> dict[str, Any]:
        with _CHANGING:
            own = {"_counts": dict(self._counts), "_tags": dict(self._tags)}
            return {**self.__dict__, **own, "_steps": None}

    def _prepare(self) -> _Steps:
        with _CHANGING:
            if self._steps is None:
                if self.mode == "trained" and self.model.bias is None:
                    raise InputError(
                        'This tokenizer was trained without gold: set mode = "lattice".'
                    )
                plain = _Steps(self.model, self.mode)
                own = compile_words(self._counts, self.model, plain.tokenize)
                tags = compile_tags(self._tags, self.model.characters)
                self._steps = _Steps(self.model, self.mode, *own, tags)
            return self._steps

    def _set(self, model: Model) -> None:
        with _CHANGING:
            self._model, self._steps = model, None

    def _files(self) -> dict[str, bytes]:
        with _CHANGING:
            words, counts = pack_strings(self._counts), np.fromiter(self._counts.values(), np.int64)
            tags = pack_strings(self._tags.get(word, "") for word in self._counts)
        stored = WORDS_FORMAT.pack({"words": words, "counts": counts, "tags": tags})
        return {MODEL_FILE: self.model.to_bytes(), WORDS_FILE: stored}

    def _load(self, sources: Sources) -> None:
        schema = {"words": (np.uint8, 1), "counts": (np.int64, 1), "tags": (np.uint8, 1)}
        arrays, _ = WORDS_FORMAT.unpack(sources[WORDS_FILE], schema)
        words, tags, counts = (
            *map(unpack_strings, (arrays["words"], arrays["tags"])),
            arrays["counts"],
        )
        fits = len(words) == len(tags) == len(counts) <= MAX_ROWS
        WORDS_FORMAT.require(fits, "its arrays differ in length")
        model = Model.load(sources[MODEL_FILE])
        with _CHANGING:
            self._counts = dict(zip(words, counts.tolist(), strict=True))
            self._tags = {word: tag for word, tag in zip(words, tags, strict=True) if tag}
            self._set(model)


def _checked(words: Iterable[str]) -> list[str]:
    if isinstance(words, str):
        raise InputError(f"Give a list of words, such as [{words[:20]!r}], and not one string.")
    return list(map(check_word, words))


def _stored_count(count: int | None, hint: bool) -> int:
    return (HINT if hint else RULE) if count is None else min(int(count), _MAX_COUNT)
