"""Labelled sentences with other names, words and numbers in them, so that models learn new ones."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..files.tagged import Name, Tagged
from ..text.folding import HAN, Folding
from ..text.labels import CLASS_NAMES, ENTITY_NAMES
from .teachers.conventions import TITLES

# The share of each that is replaced. People and decimals always are.
PLACES, ORGANISATIONS, COMMON_WORDS, DATES = 0.3, 0.5, 0.1, 0.25
TITLED = 0.04  # of the people, who become a surname and a title
_HAN_WORD = re.compile(f"[{HAN}]{{2,}}")
_DECIMAL = re.compile(r"([0-9]{1,2})\.([0-9]{1,4})(%?)")
_DATE = re.compile(r"([0-9]{4})年|([0-9]{1,2})([月日])")
_DIGITS = "零一二三四五六七八九"
_CLAUSE_ENDS = {*"，。；：！？"}
_LEVELS = ("省", "市", "县区", "镇乡")
_DOUBLE_SURNAMES = (
    "欧阳 司马 上官 诸葛 司徒 慕容 东方 夏侯 皇甫 尉迟 公孙 令狐 宇文 长孙 "
    "南宫 西门 独孤 端木 轩辕 申屠 澹台 百里 赫连 闻人 呼延 拓跋"
)
_CONTEXT = 6  # pieces on each side that are kept, at least
_USUAL_SURNAME = 1 / 4000  # the share of the listed names of two characters that begin with it


class Piece(NamedTuple):
    """A name, or one word outside any."""

    words: tuple[str, ...]
    classes: tuple[str, ...]
    label: str = ""


class Substitutes:
    """`listed` has words with jieba's tags. The labelled `sentences` add today's names."""

    def __init__(self, sentences: Iterable[Tagged], listed: Iterable[tuple[str, str]]) -> None:
        self.random = random.Random(0)
        self.listed: dict[str, list[str]] = defaultdict(list)
        for word, tag in listed:
            self.listed[ENTITY_NAMES.get(tag) or CLASS_NAMES.get(tag, "")].append(word)
        names = sorted({piece for each in sentences for piece in _pieces(each) if piece.label})
        met = [name.words[0] for name in names if name.label == "PERSON" and not name.words[1:]]
        self.people = _People(met, self.listed["PERSON"], self.random)
        self.organisations = [name for name in names if name.label == "ORG"]
        self.longer = [name for name in self.organisations if len(name.words) > 2]
        self.levels = [[own for own in self.listed["LOC"] if own[-1] in ends] for ends in _LEVELS]

    def vary(self, sentence: Tagged) -> Tagged | None:
        """The clauses around what was replaced, or None if it has no name or number to replace."""
        if sentence.names is None or not all(name.label for name in sentence.names):
            return None
        old = _pieces(sentence)
        pieces = list(map(self._replaced, old))
        if not (changed := [i for i, piece in enumerate(pieces) if piece != old[i]]):
            return None
        ends = [i for i, piece in enumerate(pieces) if piece.words[0] in _CLAUSE_ENDS]
        start = max((i + 1 for i in ends if i < changed[0] - _CONTEXT), default=0)
        stop = min((i for i in ends if i > changed[-1] + _CONTEXT), default=len(pieces))
        # Unless other rare words come too, the models take every rare word for a name.
        return _joined(chain.from_iterable(map(self._titled, map(self._rarer, pieces[start:stop]))))

    def addresses(self, count: int) -> Iterator[Tagged]:
        """Some levels in a row, each with or without its suffix."""
        for _ in range(count if all(self.levels) else 0):
            levels = self.random.sample(range(len(_LEVELS)), self.random.randint(2, 4))
            words = (self._place(self.levels[level]) for level in sorted(levels))
            yield _joined(Piece((word,), ("PROPN",), "LOC") for word in words)

    def _replaced(self, piece: Piece) -> Piece:
        (word, *others), chance = piece.words, self.random.random()
        if decimal := _DECIMAL.fullmatch(word):
            spelt = f"{'百分之' * len(decimal[3])}{_amount(decimal[1])}点{_digits(decimal[2])}"
            return piece._replace(words=(spelt, *others))
        if (date := _DATE.fullmatch(word)) and chance < DATES:
            spelt = f"{_digits(date[1])}年" if date[1] else _amount(date[2]) + date[3]
            return piece._replace(words=(spelt, *others))
        if piece.label == "ORG" and chance < ORGANISATIONS:
            return self._organisation(piece)
        if others or not _HAN_WORD.fullmatch(word):
            return piece
        if piece.label == "PERSON":
            return piece._replace(words=(self.people.like(word),))
        if piece.label == "LOC" and chance < PLACES and self.listed["LOC"]:
            return piece._replace(words=(self._place(self.listed["LOC"]),))
        return piece

    def _titled(self, piece: Piece) -> list[Piece]:
        surname = self.people.surname(piece.words[0]) if piece.label == "PERSON" else ""
        if not surname or piece.words[1:] or self.random.random() > TITLED:
            return [piece]
        return [piece._replace(words=(surname,)), Piece((self.random.choice(TITLES),), ("NOUN",))]

    def _rarer(self, piece: Piece) -> Piece:
        among = self.listed[piece.classes[0]]
        is_open = piece.classes[0] in ("NOUN", "VERB", "ADJ") and len(piece.words[0]) > 1
        if is_open and among and not piece.label and self.random.random() < COMMON_WORDS:
            return piece._replace(words=(self.random.choice(among),))
        return piece

    def _organisation(self, old: Piece) -> Piece:
        """Another, or the end of this one after the start of another or a made-up trade name."""
        if len(old.words) < 3:
            return self.random.choice(self.organisations)
        other, kept = self.random.choice(self.longer), self.random.randint(1, len(old.words) - 1)
        words = [*other.words[:2], *old.words[-kept:]]
        classes = [*other.classes[:2], *old.classes[-kept:]]
        if self.random.random() < 0.5 and (trade := self.people.given_name()):
            words[1], classes[1] = trade, "PROPN"
        is_paired = "".join(words).count("（") == "".join(words).count("）")
        return Piece(tuple(words), tuple(classes), "ORG") if is_paired else other

    def _place(self, among: Sequence[str]) -> str:
        place = self.random.choice(among)
        is_short = place[-1] in "省市县区" and len(place) == 3 and self.random.random() < 0.5
        return place[:-1] if is_short else place


class _People:
    """New names from the parts of known ones."""

    def __init__(self, met: Sequence[str], listed: Sequence[str], chance: random.Random) -> None:
        self.random, self.fold = chance, Folding.standard()
        self.syllables = Counter("".join(self.fold(word) for word in met if "·" in word))
        met, listed = (
            sorted(filter(_HAN_WORD.fullmatch, {*map(self.fold, own)})) for own in (met, listed)
        )
        openings = Counter(name[0] for name in listed or met if len(name) == 2)
        least = _USUAL_SURNAME * openings.total()
        self.surnames = {first for first, count in openings.items() if count > least}
        self.surnames.update(_DOUBLE_SURNAMES.split())
        today, past = (list(filter(None, map(self._split, own))) for own in (met, listed))
        self.pools = [pool for pool in (today, today, past) if pool]
        self.foreign = [word for word in met if len(word) > 2 and self._is_foreign(word)]
        self.japanese = [word for word in listed if len(word) == 4 and not self._split(word)]

    def like(self, old: str) -> str:
        choose, chance = self.random.choice, self.random.random()
        if self._is_foreign(old := self.fold(old)) and len(old) > 2 and self.foreign:
            if chance < 0.1 and self.japanese:
                return choose(self.japanese)
            first, second = choose(self.foreign), choose(self.foreign)
            spliced = first[: self.random.randint(1, 3)] + second[-self.random.randint(1, 3) :]
            return first if chance < 0.4 else spliced
        if self._split(old) and self.pools:
            return choose(choose(self.pools))[0] + self.given_name()
        return old  # it may be a given name alone, or a nickname

    def surname(self, name: str) -> str:
        return "" if self._is_foreign(name) else (self._split(name) or [""])[0]

    def given_name(self) -> str:
        if not self.pools:
            return ""
        given, other = (self.random.choice(self.random.choice(self.pools))[1] for _ in range(2))
        return given if self.random.random() < 0.6 else given[0] + other[-1]

    def _is_foreign(self, name: str) -> bool:
        return all(self.syllables[letter] > 2 for letter in name)

    def _split(self, name: str) -> tuple[str, str] | None:
        """The surname and given name of a Chinese name."""
        size = 2 if name[:2] in self.surnames and len(name) > 2 else 1
        is_chinese = name[:size] in self.surnames and 0 < len(name) - size <= 2
        return (name[:size], name[size:]) if is_chinese else None


def _pieces(sentence: Tagged) -> list[Piece]:
    words, classes = sentence.words, sentence.classes or [""] * len(sentence.words)
    pieces = [Piece((word,), (name,)) for word, name in zip(words, classes, strict=True)]
    for first, stop, label in reversed(sentence.names or ()):
        pieces[first:stop] = [Piece(tuple(words[first:stop]), tuple(classes[first:stop]), label)]
    return pieces


def _joined(pieces: Iterable[Piece]) -> Tagged:
    words: list[str] = []
    classes: list[str] = []
    names = []
    for piece in pieces:
        if piece.label:
            names.append(Name(len(words), len(words) + len(piece.words), piece.label))
        words += piece.words
        classes += piece.classes
    return Tagged(words, classes, names)


def _digits(number: str) -> str:
    return "".join(_DIGITS[int(digit)] for digit in number)


def _amount(number: str) -> str:
    """One below 100."""
    tens, units = divmod(int(number), 10)
    return _DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _DIGITS[units] * (units > 0 or not tens)
