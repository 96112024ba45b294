"""Our choices where the teachers' standards differ. Most published standards make the same."""

import re

from ...files.tagged import Name, Tagged
from ...text.folding import Folding

# Pairs of words that are one, with its class.
_JOINED = {"一个": "NUM", "这次": "DET", "只能": "AUX", "还要": "AUX", "多年": "NOUN"}
_JOINED |= dict.fromkeys(["还有", "有着", "意味着", "有利于", "取决于"], "VERB")
_JOINED |= dict.fromkeys(["多次", "进一步", "事实上"], "ADV")
_TITLES = (
    "先生|太太|女士|小姐|夫人|大人|公子|姑娘|老师|教授|师傅|同志|医生|律师|经理|老板|老爷|大爷|"
    "大哥|大姐|阿姨|主席|主任|主委|总理|总统|书记|委员|议员|将军|部长|局长|署长|司长|次长|市长|"
    "县长|院长|校长|处长|厂长|省长|队长|会长"
)
TITLES = _TITLES.split("|")
_WITH_TITLE = re.compile(f"(.{{1,3}})(?:{_TITLES})")
# The teachers know the mainland's agencies, but take those of Taiwan and Hong Kong for nouns.
_AGENCY = re.compile(
    "(?:立法|司法|行政|监察|考试|[参众]议)院|立法会|总统府|..署|[^居村常党全组]委会|.管[局会]|"
    "(?:经济|内政|法务|劳动|交通|文化|数位|环境|审计|国防|财政|卫福|外交|教育)部"
)
_DEPUTY = re.compile(f"(副)(?:{_TITLES}|.{{1,2}}长|总..)")


def conventional(sentence: Tagged) -> Tagged:
    """With titles apart, some grammatical pairs joined, and agencies as names."""
    fold, old = Folding.standard(), sentence.words
    names = [name for name in sentence.names or () if not _is_handle(old, name)]
    named = {i for first, stop, _ in names for i in range(first, stop)}
    agencies = {
        i
        for i, name in enumerate(sentence.classes or ())
        if name in ("NOUN", "PROPN") and len(old[i]) == 3 and _AGENCY.fullmatch(fold(old[i]))
    } - named
    names = sorted([*names, *(Name(i, i + 1, "ORG") for i in agencies)])
    people = {first for first, stop, label in names if label == "PERSON" and stop == first + 1}
    edges = {edge for first, stop, _ in names for edge in (first, stop)}
    words: list[str] = []
    classes: list[str] = []
    places = []  # of each old word among the new ones
    for i, (word, name) in enumerate(zip(old, sentence.classes or [""] * len(old), strict=True)):
        places.append(len(words))
        pattern = _WITH_TITLE if i in people else _DEPUTY
        if words and i not in edges and (joined := _JOINED.get(fold(words[-1] + word))):
            words[-1], classes[-1] = words[-1] + word, joined
        elif match := pattern.fullmatch(fold(word)):
            words += word[: match.end(1)], word[match.end(1) :]
            classes += "PROPN" if i in people else "ADJ", "NOUN"
        else:
            words.append(word)
            classes.append("PROPN" if i in agencies else name)
    places.append(len(words))
    moved = [
        Name(places[first], places[first] + 1 if first in people else places[stop], label)
        for first, stop, label in names
    ]
    return Tagged(words, sentence.classes and classes, None if sentence.names is None else moved)


def _is_handle(words: list[str], name: Name) -> bool:
    """What follows @ can be any phrase, and as a name would teach that any phrase is one."""
    return (
        words[name.first - 1 : name.first] == ["@"]
        and len("".join(words[name.first : name.stop])) > 3
    )
