"""What the numbers in an index stand for.

A *form* is what stands at a position: a character as written, or a word with its lemma and tags.
An *item* is what is counted: the folded character, or the folded word in lower case.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from .folding import CODE_POINTS, Folding, from_codes, is_han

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


class Word(NamedTuple):
    text: str
    space: bool = True
    lemma: str = ""
    pos: str = ""
    tag: str = ""


class Words:
    """Forms and items are numbered in the order in which the corpus brings them."""

    def __init__(self, folding: Folding) -> None:
        self.folding = folding
        self.words = [Word("", space=False)]
        self.keys = [""]
        self._forms: dict[Word, int] = {}
        self._items: dict[str, int] = {}
        self._item_of_form = [BOUNDARY]

    @property
    def size(self) -> int:
        return len(self.keys)

    def key(self, text: str) -> str:
        return self.folding(text).lower().replace("’", "'")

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
        return form

    def item_table(self) -> np.ndarray:
        return np.array(self._item_of_form, np.uint32)

    def lexical(self) -> np.ndarray:
        """Which items may be part of an n-gram of the table: the words with a letter."""
        return np.array([any(map(str.isalpha, key)) for key in self.keys])

    def encode(self, units: Iterable[str]) -> np.ndarray:
        return np.array([self._items.get(self.key(unit), UNKNOWN) for unit in units], np.uint32)

    def text(self, forms: np.ndarray) -> str:
        words = (self.words[form] for form in forms.tolist())
        return "".join(word.text + " " * word.space for word in words)


Vocabulary = Characters | Words
