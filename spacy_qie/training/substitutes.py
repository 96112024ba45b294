"""Labelled sentences with other names and numbers in them, so that models learn the unseen ones."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ..files.tagged import Name, Tagged
from ..text.folding import HAN, Folding

_HAN_WORD = re.compile(f"[{HAN}]{{2,}}")
_DECIMAL = re.compile(r"(\d{1,2})\.(\d{1,4})(%?)")
_DIGITS = "零一二三四五六七八九"
_CLAUSE_ENDS = {*"，。；：！？"}
_LEVELS = ("省", "市", "县区", "镇乡")
_CONTEXT = 6  # words on each side that are kept, at least
_USUAL_SURNAME = 1 / 4000  # the share of the listed names that begin with it


class Substitutes:
    """`people` and `places` are listed names. The labelled `sentences` add today's."""

    def __init__(
        self, sentences: Iterable[Tagged], people: Iterable[str], places: Iterable[str]
    ) -> None:
        self.random, self.fold = random.Random(0), Folding.standard()
        met = sorted({self.fold(word) for each in sentences for word in _named(each, "PERSON")})
        listed = sorted(set(map(self.fold, people)))
        self.surnames = _surnames(listed or met)
        self.met, self.listed = (list(filter(None, map(self._split, own))) for own in (met, listed))
        self.foreign = [word for word in met if len(word) > 2 and not self._split(word)]
        self.japanese = [word for word in listed if len(word) == 4 and not self._split(word)]
        self.places = sorted({place for place in places if 2 < len(place) < 6})
        self.levels = [[own for own in self.places if own[-1] in ends] for ends in _LEVELS]

    def vary(self, sentence: Tagged) -> Tagged | None:
        """The clauses around what was replaced, or None if nothing was."""
        words, classes = list(sentence.words), list(sentence.classes or [""] * len(sentence.words))
        labels = {first: label for first, stop, label in sentence.names or () if stop == first + 1}
        opening = {first for first, stop, label in sentence.names or () if stop > first + 1}
        for i, word in enumerate(words):
            if decimal := _DECIMAL.fullmatch(word):
                words[i] = _spelt(*decimal.groups())
            elif _HAN_WORD.fullmatch(word) and labels.get(i) == "PERSON":
                words[i] = self._person(self.fold(word))
            elif (
                _HAN_WORD.fullmatch(word) and labels.get(i) == "LOC" and self.random.random() < 0.3
            ) or (i in opening and classes[i] == "PROPN" and self.random.random() < 0.3):
                words[i] = self._place() or word
        changed = [i for i, word in enumerate(words) if word != sentence.words[i]]
        if not changed:
            return None
        return _clauses(Tagged(words, classes, sentence.names), changed[0], changed[-1])

    def addresses(self, count: int) -> Iterator[Tagged]:
        """Some levels in a row, each with or without its suffix."""
        for _ in range(count if all(self.levels) else 0):
            levels = self.random.sample(range(len(_LEVELS)), self.random.randint(2, 4))
            words = [self._place(self.levels[level]) for level in sorted(levels)]
            names = [Name(i, i + 1, "LOC") for i in range(len(words))]
            yield Tagged(words, ["PROPN"] * len(words), names)

    def _split(self, name: str) -> tuple[str, str] | None:
        """The surname and given name of a Chinese name."""
        size = 2 if name[:2] in self.surnames and len(name) > 2 else 1
        is_chinese = name[:size] in self.surnames and 0 < len(name) - size <= 2
        return (name[:size], name[size:]) if is_chinese else None

    def _person(self, old: str) -> str:
        choose, chance = self.random.choice, self.random.random()
        if self._split(old) and self.met:
            pools = [self.met, self.met, self.listed or self.met]
            (surname, _), (_, given), (_, other) = (choose(choose(pools)) for _ in range(3))
            return surname + (given if chance < 0.6 else given[0] + other[-1])
        if len(old) < 3 or not self.foreign:
            return old  # it may be a given name alone
        if chance < 0.1 and self.japanese:
            return choose(self.japanese)
        first, second = choose(self.foreign), choose(self.foreign)
        spliced = first[: self.random.randint(1, 3)] + second[-self.random.randint(1, 3) :]
        return first if chance < 0.4 else spliced

    def _place(self, among: Sequence[str] = ()) -> str:
        place = self.random.choice(among or self.places or [""])
        is_short = place[-1:] in "省市县区" and len(place) == 3 and self.random.random() < 0.5
        return place[:-1] if is_short else place


def _named(sentence: Tagged, wanted: str) -> Iterator[str]:
    for first, stop, label in sentence.names or ():
        if label == wanted and stop == first + 1 and _HAN_WORD.fullmatch(sentence.words[first]):
            yield sentence.words[first]


def _surnames(names: Sequence[str]) -> set[str]:
    """One character that opens many names of two, or two that open many of three and four."""
    single = Counter(name[0] for name in names if len(name) == 2)
    found = {first for first, count in single.items() if count > _USUAL_SURNAME * single.total()}
    return found | set(_DOUBLE_SURNAMES.split())


_DOUBLE_SURNAMES = "欧阳 司马 上官 诸葛 司徒 慕容 东方 夏侯 皇甫 尉迟 公孙 令狐 宇文 长孙 南宫 西门 独孤 端木 轩辕 申屠 澹台 百里 赫连 闻人 呼延 拓跋"


def _spelt(whole: str, fraction: str, percent: str) -> str:
    tens, units = divmod(int(whole), 10)
    number = (
        _DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _DIGITS[units] * (units > 0 or not tens)
    )
    return "百分之" * len(percent) + number + "点" + "".join(_DIGITS[int(d)] for d in fraction)


def _clauses(sentence: Tagged, first: int, last: int) -> Tagged:
    """Those from word `first` to word `last`, without the punctuation after them."""
    words, classes, names = sentence
    inside = {i for start, stop, _ in names or () for i in range(start, stop)}
    ends = [i for i, word in enumerate(words) if word in _CLAUSE_ENDS and i not in inside]
    start = max((i + 1 for i in ends if i < first - _CONTEXT), default=0)
    stop = min((i for i in ends if i > last + _CONTEXT), default=len(words))
    kept = [Name(a - start, b - start, label) for a, b, label in names or () if start <= a < stop]
    return Tagged(
        words[start:stop], classes and classes[start:stop], None if names is None else kept
    )
