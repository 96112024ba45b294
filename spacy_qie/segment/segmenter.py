"""Cutting text: the Unicode rules, the user's words, a decoder, then hints and idioms."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numba
import numpy as np

from ..corpus.folding import to_codes
from ..errors import InputError
from . import decoders
from .decoders import TRAINED_LENGTH, UNIT, trained
from .jit import kernel
from .model import Model
from .phrases import MAX_PHRASE_LENGTH, apply_phrases, phrase_table
from .rules import apply_pair_rules
from .sheet import HINT, IDIOM, MARGIN, OFFSET, SCORE, USER, VERDICT, gaps, read, token_ends
from .table import MAX_LENGTH, find_ngrams

MODES = ("trained", "lattice", "greedy")
MAX_CHARACTERS = 100_000_000  # the sheet counts bytes in 32 bits
_RULE_SCORE = 20.0


class Tables(NamedTuple):
    """What the kernels of mode `trained` read. The last two are from `phrase_table`."""

    characters: np.ndarray
    pilots: np.ndarray
    entries: np.ndarray
    bias: int
    idioms: np.ndarray
    user: np.ndarray


class Segmenter:
    """A model, a mode and the user's words. `words` maps each word to whether it is a hint."""

    def __init__(
        self, model: Model, mode: str = "trained", words: dict[str, bool] | None = None
    ) -> None:
        check_mode(mode)
        if mode == "trained" and model.bias is None:
            raise InputError('This tokenizer was trained without gold: set mode = "lattice".')
        self.model, self.mode, self.words = model, mode, words or {}
        characters = model.characters
        reasons = [HINT if hint else USER for hint in self.words.values()]
        user = phrase_table(list(self.words), reasons, characters)
        self.tables = Tables(
            characters, model.pilots, model.entries, model.bias or 0, model.idiom_table, user
        )

    def __reduce__(self) -> tuple[type, tuple[Model, str, dict[str, bool]]]:
        return Segmenter, (self.model, self.mode, self.words)

    def decide(self, text: str, data: bytes) -> np.ndarray:
        """The sheet of `text`, whose UTF-8 is `data`, with every gap settled."""
        sheet = read(data, self.tables.characters)
        if not apply_pair_rules(sheet):
            _patterns()(sheet, text)
        if self.mode == "trained":
            decide_trained(sheet, self.tables)
            return sheet
        model = self.model
        if self.words:
            apply_phrases(sheet, self.tables.user, USER)
        slots = find_ngrams(sheet, model.pilots, model.entries, MAX_LENGTH)
        if self.mode == "greedy":
            decoders.greedy(sheet, slots, model.statistics.cpr)
        else:
            decoders.lattice(sheet, slots, model.statistics.fitness)
        if self.words:
            apply_phrases(sheet, self.tables.user, HINT)
        return sheet

    def shortcut(self, fused: Any) -> Callable[[bytes], Any] | None:
        """A kernel like `_separate_plain` as a function of a text's bytes, if the mode has one.

        For a sentence, each call from Python costs as much as the work. So such a kernel does all
        steps in one call, and is called without Numba's check of the arguments' types.
        """
        if self.mode != "trained":
            return None
        return partial(fused.compile((numba.typeof(self.tables), numba.typeof(b""))), self.tables)

    @cached_property
    def _separate(self) -> Callable[[bytes], Any] | None:
        return self.shortcut(_separate_plain)

    def cut(self, text: str, *, search: bool = False) -> list[str]:
        """The words and whitespace of `text`. `search` puts the words inside each before it."""
        data = encode(text)
        if search:
            return self._with_inner_words(self.decide(text, data), text)
        if self._separate and "\0" not in text and len(separated := self._separate(data)):
            return separated.tobytes().decode().split("\0")
        return pieces_of(self.decide(text, data), text, data)

    def gap_scores(self, text: str) -> np.ndarray:
        """The log-odds of a cut at each offset from 0 to `len(text)`; ±20 where a rule decides."""
        sheet = self.decide(text, encode(text))
        verdicts = gaps(sheet, VERDICT)
        return np.where(verdicts, np.sign(verdicts) * _RULE_SCORE, gaps(sheet, SCORE) / UNIT)

    def slots(self, sheet: np.ndarray) -> np.ndarray:
        """At [n - 1, offset + 1], the slot of the n-gram that starts there. -1 is the edge."""
        slots = find_ngrams(sheet, self.model.pilots, self.model.entries, MAX_LENGTH)
        return slots[:, MARGIN - 1 :]

    def knows(self, word: str) -> bool:
        """Whether `word` is the user's, or in a word list or the gold that the model learned."""
        if word in self.words or not 0 < len(word) <= MAX_LENGTH:
            return word in self.words
        slots = self.slots(read(encode(word), self.tables.characters))
        return bool(self.model.statistics.is_word[slots[len(word) - 1, 1]])

    def _with_inner_words(self, sheet: np.ndarray, text: str) -> list[str]:
        is_word = self.model.statistics.is_word[self.slots(sheet)[:, 1:]].tolist()
        found = []
        for start, end in _spans(sheet):
            for n in range(2, min(end - start, MAX_LENGTH + 1)):
                found += [text[i : i + n] for i in range(start, end - n + 1) if is_word[n - 1][i]]
            found.append(text[start:end])
        return found


@cache
def _patterns() -> Callable[[np.ndarray, str], None]:
    """Compiling them takes 50 ms of start-up, and most sentences need none."""
    from .units import apply_patterns

    return apply_patterns


def check_mode(mode: str) -> None:
    if mode not in MODES:
        raise InputError(f"There is no mode {mode!r}: use one of {', '.join(MODES)}.")


def check_words(words: Iterable[str]) -> list[str]:
    """The user's words without the whitespace around them."""
    if isinstance(words, str):
        raise InputError(f"Give a list of words, such as [{words[:20]!r}], and not one string.")
    checked = []
    for word in words:
        if not isinstance(word, str) or not 0 < len(word.strip()) <= MAX_PHRASE_LENGTH:
            raise InputError(f"A word has 1 to {MAX_PHRASE_LENGTH} characters, not {word!r:.40}.")
        if len(word.strip().splitlines()) > 1:
            raise InputError(f"A word lies on one line, unlike {word!r:.40}.")
        encode(word)
        checked.append(word.strip())
    return checked


def encode(text: str) -> bytes:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"A text has at most {MAX_CHARACTERS:,} characters: split it.")
    try:
        return str.encode(text)
    except UnicodeEncodeError:
        to_codes(text)  # says where the surrogate is
        raise


def pieces_of(sheet: np.ndarray, text: str, data: bytes) -> list[str]:
    if text and "\0" not in text:
        return _separate_words(sheet, data).tobytes().decode().split("\0")  # faster than slicing
    return [text[start:end] for start, end in _spans(sheet)]


def _spans(sheet: np.ndarray) -> Iterable[tuple[int, int]]:
    return pairwise([0, *(token_ends(sheet) - MARGIN).tolist()])


@numba.njit(cache=True, nogil=True, inline="always")
def decide_trained(sheet: np.ndarray, tables: Tables) -> None:
    slots = find_ngrams(sheet, tables.pilots, tables.entries, np.int64(TRAINED_LENGTH))
    trained(sheet, slots, tables.entries, tables.bias)
    for reason in range(USER, IDIOM + 1):
        table = tables.idioms if reason == IDIOM else tables.user
        if len(table):
            apply_phrases(sheet, table, reason)


@kernel
def _separate_plain(tables: Tables, data: bytes) -> np.ndarray:
    """`decide` and `_separate_words` in one call. Nothing if the rules need their patterns."""
    sheet = read(data, tables.characters)
    if not len(data) or not apply_pair_rules(sheet):
        return np.zeros(0, np.uint8)
    decide_trained(sheet, tables)
    return _separate_words(sheet, data)


@kernel
def _separate_words(sheet: np.ndarray, data: bytes) -> np.ndarray:
    """The bytes of the text, with a zero between words."""
    ends = token_ends(sheet)
    separated = np.zeros(len(data) + len(ends) - 1, np.uint8)
    start = 0
    for count in range(len(ends)):
        end = sheet[OFFSET, ends[count]]
        for at in range(start, end):
            separated[at + count] = data[at]
        start = end
    return separated
