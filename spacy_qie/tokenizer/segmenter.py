"""Cutting text: the Unicode rules, the user's words, a decoder, then hints and idioms."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..kernels.compiler import bind, kernel
from ..text.sheet import (
    END,
    HINT,
    IDIOM,
    MARGIN,
    OFFSET,
    SCORE,
    SPARE,
    USER,
    VERDICT,
    blank_sheet,
    encode,
    end_tokens,
    gaps,
    read,
    write_characters,
)
from . import decoders
from .decoders import TRAINED_LENGTH, UNIT, trained
from .model import Model
from .phrases import MAX_PHRASE_LENGTH, apply_phrases, phrase_table
from .rules import apply_pair_rules
from .table import MAX_LENGTH, find_ngrams, write_slots

MODES = ("trained", "lattice", "greedy")
NEEDS_PATTERNS = -1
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

    def decide(self, text: str) -> tuple[np.ndarray, int, bytes]:
        """The sheet of `text` with every gap settled, the number of tokens, and the UTF-8."""
        data, sheet = encode(text), blank_sheet(len(text))
        if self.mode != "trained":
            return sheet, self._decide_untrained(text, data, sheet), data
        keys = np.empty(len(text) + 2 * MARGIN, np.uint64)
        count = self._decide_trained(data, sheet, keys, False)
        if count == NEEDS_PATTERNS:
            _patterns()(sheet, text)
            count = self._decide_trained(data, sheet, keys, True)
        return sheet, count, data

    @cached_property
    def _decide_trained(self) -> Callable[[bytes, np.ndarray, np.ndarray, bool], int]:
        rest = b"", blank_sheet(0), np.empty(0, np.uint64), False
        return bind(decide_trained, self.tables, rest=rest)

    def _decide_untrained(self, text: str, data: bytes, sheet: np.ndarray) -> int:
        model = self.model
        write_characters(sheet, data, model.characters)
        if not apply_pair_rules(sheet):
            _patterns()(sheet, text)
        if self.words:
            apply_phrases(sheet, self.tables.user, USER)
        slots = find_ngrams(sheet, model.pilots, model.entries, MAX_LENGTH)
        if self.mode == "greedy":
            decoders.greedy(sheet, slots, model.statistics.cpr)
        else:
            decoders.lattice(sheet, slots, model.statistics.fitness)
        if self.words:
            apply_phrases(sheet, self.tables.user, HINT)
        return end_tokens(sheet)

    def cut(self, text: str, *, search: bool = False) -> list[str]:
        """The words and whitespace of `text`. `search` puts the words inside each before it."""
        sheet, count, data = self.decide(text)
        if search:
            return self._with_inner_words(sheet, count, text)
        if not count or "\0" in text:
            return [text[start:end] for start, end in _spans(sheet, count)]
        separated = bytearray(len(data) + count - 1)
        _separate(sheet, count, data, separated)
        return separated.decode().split("\0")  # faster than slicing

    def gap_scores(self, text: str) -> np.ndarray:
        """The log-odds of a cut at each offset from 0 to `len(text)`; ±20 where a rule decides."""
        sheet = self.decide(text)[0]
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
        slots = self.slots(read(word, self.tables.characters))
        return bool(self.model.statistics.is_word[slots[len(word) - 1, 1]])

    def _with_inner_words(self, sheet: np.ndarray, count: int, text: str) -> list[str]:
        is_word = self.model.statistics.is_word[self.slots(sheet)[:, 1:]].tolist()
        found = []
        for start, end in _spans(sheet, count):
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


def _spans(sheet: np.ndarray, count: int) -> Iterable[tuple[int, int]]:
    return pairwise([0, *(sheet[END, :count] - MARGIN).tolist()])


@kernel
def decide_trained(
    tables: Tables, data: bytes, sheet: np.ndarray, keys: np.ndarray, has_rules: bool
) -> int:
    """All steps in one call, from a blank sheet or one that `has_rules`, to the number of tokens.

    It stops at NEEDS_PATTERNS if pairs of characters do not settle the rules.
    """
    if not has_rules:
        write_characters(sheet, data, tables.characters)
        if not apply_pair_rules(sheet):
            return NEEDS_PATTERNS
    slots = sheet[SPARE : SPARE + TRAINED_LENGTH]
    write_slots(sheet, tables.pilots, tables.entries, slots, keys)
    trained(sheet, slots, tables.entries, tables.bias)
    for reason in range(USER, IDIOM + 1):
        table = tables.idioms if reason == IDIOM else tables.user
        if len(table):
            apply_phrases(sheet, table, reason)
    return end_tokens(sheet)


@kernel
def _separate(sheet: np.ndarray, count: int, data: bytes, separated: bytearray) -> None:
    """Copy the bytes of the text, and skip one between tokens."""
    start = 0
    for token in range(count):
        end = sheet[OFFSET, sheet[END, token]]
        for at in range(start, end):
            separated[np.uint64(at + token)] = data[np.uint64(at)]
        start = end
