"""Token attributes that spaCy's Chinese defaults miss: Traditional forms, numbers and brackets."""

import re
import unicodedata
from functools import partial
from operator import itemgetter

from spacy import attrs
from spacy.lang import lex_attrs
from spacy.lang.zh.stop_words import STOP_WORDS
from spacy.vocab import Vocab

from ..corpus.folding import Folding

_NUMERALS = "〇○零一二两三四五六七八九十廿卅百千万亿兆壹贰叁肆伍陆柒捌玖拾佰仟"
_AMOUNT = (
    rf"(?:\d+(?:[.,]\d+)*|[{_NUMERALS}])[{_NUMERALS}]*(?:[点·][{_NUMERALS}]+)?[多余几]?[万亿]*"
)
_NUMBER = re.compile(rf"[-+±~负第数几]?{_AMOUNT}(?:(?:分之|/){_AMOUNT})?[%‰]?")
_NOT_NUMBERS = frozenset(["万一", "一一", "万万", "陆", "拾", "零点", "三三两两"])
_QUOTES = frozenset("\"'`＂＇「」『』﹁﹂﹃﹄〝〞")
# New words take most of the time on fresh text, so these stand in for spaCy's Python functions.
_BUILT_IN = {
    lex_attrs.lower: str.lower,
    lex_attrs.prefix: itemgetter(0),
    lex_attrs.suffix: itemgetter(slice(-3, None)),
    lex_attrs.is_alpha: str.isalpha,
    lex_attrs.is_ascii: str.isascii,
    lex_attrs.is_digit: str.isdigit,
    lex_attrs.is_lower: str.islower,
    lex_attrs.is_space: str.isspace,
    lex_attrs.is_title: str.istitle,
    lex_attrs.is_upper: str.isupper,
}


def add_lexical_attributes(vocab: Vocab, folding: Folding) -> None:
    if vocab.lang != "zh":
        return
    getters = vocab.lex_attr_getters  # type: ignore[attr-defined]
    getters |= {attr: _BUILT_IN.get(getter, getter) for attr, getter in getters.items()}
    getters |= {
        attrs.LIKE_NUM: partial(_like_num, folding),
        attrs.IS_STOP: partial(_is_stop, folding),
        attrs.IS_LEFT_PUNCT: partial(_is_paired, ("Ps", "Pi")),
        attrs.IS_RIGHT_PUNCT: partial(_is_paired, ("Pe", "Pf")),
        attrs.IS_BRACKET: _is_bracket,
        attrs.IS_QUOTE: _is_quote,
    }


def _like_num(fold: Folding, text: str) -> bool:
    folded = fold(text)
    return len(text) < 100 and bool(_NUMBER.fullmatch(folded)) and folded not in _NOT_NUMBERS


def _is_stop(fold: Folding, text: str) -> bool:
    return fold(text) in STOP_WORDS or text.lower() in STOP_WORDS


def _is_paired(categories: tuple[str, ...], text: str) -> bool:
    return len(text) == 1 and (text in "'\"" or unicodedata.category(text) in categories)


def _is_quote(text: str) -> bool:
    return len(text) == 1 and (text in _QUOTES or unicodedata.category(text) in ("Pi", "Pf"))


def _is_bracket(text: str) -> bool:
    if len(text) != 1 or text in _QUOTES:
        return False
    return text in "<>" or unicodedata.category(text) in ("Ps", "Pe")
