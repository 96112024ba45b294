"""Our choices where the teachers' standards differ. Most published standards make the same."""

import re

from ...files.tagged import Name, Tagged
from ...text.folding import Folding

# Pairs of words that are one, with its class.
_JOINED = {"一个": "NUM", "这次": "DET", "只能": "AUX", "还要": "AUX", "多年": "NOUN"}
_JOINED |= dict.fromkeys(["还有", "有着", "意味着", "有利于", "取决于"], "VERB")
_JOINED |= dict.fromkeys(["多次", "进一步", "事实上"], "ADV")
_TITLES = (
    "先生|太太|女士|小姐|夫人|大人|公子|姑娘|老师|教授|师傅|同志|医生|律师|经理|老板|老爷|大爷|大哥|"
    "大姐|阿姨|主席|主任|主委|总理|总统|书记|委员|议员|将军|[部局署司次市县院校处厂省队会]长"
)
_WITH_TITLE = re.compile(f"(.{{1,3}})(?:{_TITLES})")
_DEPUTY = re.compile(f"(副)(?:{_TITLES}|.{{1,2}}长|总..)")


def conventional(sentence: Tagged) -> Tagged:
    """With a title apart from its name and from 副, and some grammatical pairs joined."""
    fold, old = Folding.standard(), sentence.words
    names = [name for name in sentence.names or () if not _is_handle(old, name)]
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
            classes.append(name)
    places.append(len(words))
    moved = [
        Name(places[first], places[first] + 1 if first in people else places[stop], label)
        for first, stop, label in names
    ]
    return Tagged(words, sentence.classes and classes, sentence.names and moved)


def _is_handle(words: list[str], name: Name) -> bool:
    """What follows @ can be any phrase, and as a name would teach that any phrase is one."""
    return (
        words[name.first - 1 : name.first] == ["@"]
        and len("".join(words[name.first : name.stop])) > 3
    )
