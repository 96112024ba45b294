"""UD Chinese GSD as gold. Release 1.3 has older word classes, and its names lie in another file."""

from collections.abc import Iterable, Iterator

from ...files.conllu import Word, read_conllu
from ...files.opener import StrPath
from ...files.tagged import Tagged
from ...text.labels import CLASSES

# Today's class for each of the treebank's own tags that changed. Empty is unknown.
_BY_TAG = {"AS": "AUX", "VC": "AUX", "CC": "CCONJ", "UH": "PART", "SFN": "NOUN"}
_BY_TAG |= {"PFA": "", "FW": ""}


def read_treebank(path: StrPath, named: Iterable[Tagged]) -> Iterator[Tagged]:
    """Each sentence, with the names of the one among `named` that has the same words."""
    names = {_letters(sentence.words): sentence.names for sentence in named}
    for sentence in read_conllu(path):
        words = [word for word in sentence.words if not word.text.isspace()]
        classes = list(map(_class_today, words, [*words[1:], Word("")]))
        # That release has ASCII commas and full stops, unlike the text to be labelled.
        texts = [
            {",": "，", ".": "。"}.get(word.text, word.text.replace(" ", "")) for word in words
        ]
        yield Tagged(texts, classes, names.get(_letters(texts)))


def _class_today(word: Word, following: Word) -> str:
    if word.tag == "BB":
        return "ADP" if word.text in "把將将" else "AUX"
    # Our words keep a suffix, as in 研究所, and each character is taught the class of its word.
    if following.tag == "SFN" and word.pos in ("VERB", "ADJ"):
        return "NOUN"
    return _BY_TAG.get(word.tag, word.pos if word.pos in CLASSES else "")


def _letters(words: list[str]) -> tuple[str, ...]:
    return tuple("".join(filter(str.isalnum, word)) for word in words)
