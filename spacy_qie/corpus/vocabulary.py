"""What the numbers in an index stand for.

A *form* is what stands at a position: a character as written, or a word with its lemma and tags.
An *item* is what is counted: the folded character, or the folded word in lower case.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from ..files.conllu import Word
from ..text.folding import CODE_POINTS, Folding, from_codes, is_han

T = TypeVar("T")
BOUNDARY = 0  # the form and the item between documents
UNKNOWN = 0xFFFFFFFF  # the item of a word that the corpus lacks


class Characters:
    """Forms and items are code points."""

    size = CODE_POINTS

    def __init__(self, folding: Folding) -> None:
        self.folding = folding

    def item_table(self) -> np.ndarray:
        return self.folding.table

    def lexical(self) -> np.ndarray:
        """Which items may be part of an n-gram of the table: the Han characters."""
        return is_han(np.arange(CODE_POINTS))

    def encode(self, units: Iterable[str]) -> np.ndarray:
        items = self.folding.codes("".join(units))
        items[items == BOUNDARY] = UNKNOWN
        return items

    def text(self, forms: np.ndarray) -> str:
        return from_codes(forms)

    def space_after(self, form: int) -> str:
        return ""


class Words:
    """Forms and items are numbered in the order in which the corpus brings them."""

    def __init__(self, folding: Folding) -> None:
        self.folding = folding
        self.words = [Word("", space=False)]
        self.keys = [""]
        self._forms: dict[Word, int] = {}
        self._items: dict[str, int] = {}
        self._item_of_form = [BOUNDARY]
        self._columns: dict[str, Any] = {}

    @property
    def size(self) -> int:
        return len(self.keys)

    def key(self, text: str) -> str:
        return word_key(self.folding, text)

    def add(self, word: Word) -> int:
        """The form of `word`, which is new if the corpus has not had it yet."""
        form = self._forms.setdefault(word, len(self.words))
        if form == len(self.words):
            key = self.key(word.text)
            item = self._items.setdefault(key, len(self.keys))
            if item == len(self.keys):
                self.keys.append(key)
            self.words.append(word)
            self._item_of_form.append(item)
            self._columns.clear()
        return form

    def item_table(self) -> np.ndarray:
        return self._column("item", lambda: np.array(self._item_of_form, np.uint32))

    def tags(self) -> list[str]:
        """The coarse tags, and then the fine ones."""
        return list(filter(None, dict.fromkeys([*self.values("pos")[0], *self.values("tag")[0]])))

    def has_lemmas(self) -> bool:
        return any(self.values("lemma")[0])

    def tagged(self, tag: str) -> np.ndarray:
        """Which forms have a coarse or fine tag. A final `*` stands for any ending."""

        def fits(name: str) -> bool:
            return name == tag or (tag.endswith("*") and bool(name) and name.startswith(tag[:-1]))

        columns = self.values("pos"), self.values("tag")
        return np.logical_or(*(np.array(list(map(fits, names)))[ids] for names, ids in columns))

    def inflecting(self, lemma: str) -> np.ndarray:
        """Which forms have a lemma."""
        lemmas, ids = self.values("lemma")
        return ids == lemmas.get(self.key(lemma), -1)

    def values(self, attribute: str) -> tuple[dict[str, int], np.ndarray]:
        """A number for each value of an attribute of words, and each form's number."""

        def number() -> tuple[dict[str, int], np.ndarray]:
            values = [getattr(word, attribute) for word in self.words]
            values = list(map(self.key, values)) if attribute == "lemma" else values
            numbers = {value: n for n, value in enumerate(sorted(set(values)))}
            return numbers, np.array([numbers[value] for value in values])

        return self._column(attribute, number)

    def _column(self, name: str, make: Callable[[], T]) -> T:
        """What `make` returns, kept until a word is added."""
        if name not in self._columns:
            self._columns[name] = make()
        return self._columns[name]

    def lexical(self) -> np.ndarray:
        """Which items may be part of an n-gram of the table: the words with a letter."""
        return np.array([any(map(str.isalpha, key)) for key in self.keys])

    def encode(self, units: Iterable[str]) -> np.ndarray:
        return np.array([self._items.get(self.key(unit), UNKNOWN) for unit in units], np.uint32)

    def text(self, forms: np.ndarray) -> str:
        words = (self.words[form] for form in forms.tolist())
        return "".join(word.text + " " * word.space for word in words).removesuffix(" ")

    def space_after(self, form: int) -> str:
        return " " * self.words[form].space


def word_key(folding: Folding, text: str) -> str:
    return folding(text).lower().replace("’", "'")


Vocabulary = Characters | Words
