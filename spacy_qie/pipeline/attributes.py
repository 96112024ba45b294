"""Token attributes that spaCy's Chinese defaults miss: Traditional forms, numbers and brackets."""

import re
import unicodedata
from functools import cache, partial

from spacy import attrs
from spacy.lang.zh.stop_words import STOP_WORDS
from spacy.vocab import Vocab

from ..text.folding import Folding
from .insides import lexeme_getters, quicken

_NUMERALS = "〇○零一二两三四五六七八九十廿卅百千万亿兆壹贰叁肆伍陆柒捌玖拾佰仟"
_AMOUNT = (
    rf"(?:\d+(?:[.,]\d+)*|[{_NUMERALS}])[{_NUMERALS}]*(?:[点·][{_NUMERALS}]+)?[多余几]?[万亿]*"
)
_NUMBER = re.compile(rf"[-+±~负第数几]?{_AMOUNT}(?:(?:分之|/){_AMOUNT})?[%‰]?")
_NOT_NUMBERS = frozenset(["万一", "一一", "万万", "陆", "拾", "零点", "三三两两"])
_QUOTES = frozenset("\"'`＂＇「」『』﹁﹂﹃﹄〝〞")


def add_lexical_attributes(vocab: Vocab, folding: Folding) -> None:
    if vocab.lang != "zh":
        return
    getters = lexeme_getters(vocab)
    quicken(getters)
    opening, closing = _of_category("Ps"), _of_category("Pe")
    opening_quotes, closing_quotes = _of_category("Pi"), _of_category("Pf")
    # A single character is not folded, since 呆 is no stop word for sharing a class with 待.
    stops = {word if len(word) == 1 else folding(word) for word in STOP_WORDS}
    listed = "".join([*STOP_WORDS, *stops])
    stop_letters = folding.spellings(listed + listed.upper())
    getters |= {
        attrs.LANG: "zh".format,  # whatever the word
        attrs.LIKE_NUM: partial(_like_num, folding, folding.spellings(_NUMERALS + "负第数几")),
        attrs.IS_STOP: partial(_is_stop, folding, stops, stop_letters),
        attrs.IS_LEFT_PUNCT: {*opening, *opening_quotes, *"'\""}.__contains__,
        attrs.IS_RIGHT_PUNCT: {*closing, *closing_quotes, *"'\""}.__contains__,
        attrs.IS_BRACKET: ({*opening, *closing, *"<>"} - _QUOTES).__contains__,
        attrs.IS_QUOTE: {*opening_quotes, *closing_quotes, *_QUOTES}.__contains__,
    }


def _like_num(fold: Folding, first_letters: set[str], text: str) -> bool:
    if text.isalpha() and text[0] not in first_letters:
        return False
    folded = fold(text)
    return len(text) < 100 and bool(_NUMBER.fullmatch(folded)) and folded not in _NOT_NUMBERS


def _is_stop(fold: Folding, folded: set[str], letters: set[str], text: str) -> bool:
    return letters.issuperset(text) and (fold(text) in folded or text.lower() in STOP_WORDS)


def _of_category(category: str) -> list[str]:
    return [mark for mark in _punctuation() if unicodedata.category(mark) == category]


@cache
def _punctuation() -> list[str]:
    """All brackets and quotation marks lie in these blocks. Scanning all Unicode takes too long."""
    marks = map(chr, [*range(0x3040), *range(0xFD00, 0xFF70)])
    return [mark for mark in marks if unicodedata.category(mark)[0] == "P"]
