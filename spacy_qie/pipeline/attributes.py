"""Token attributes that spaCy's Chinese defaults miss: Traditional forms, numbers and brackets."""

import re
import unicodedata
from functools import partial

from spacy import attrs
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


def add_lexical_attributes(vocab: Vocab, folding: Folding) -> None:
    if vocab.lang == "zh":
        vocab.lex_attr_getters.update(  # type: ignore[attr-defined]
            {
                attrs.LIKE_NUM: partial(_like_num, folding),
                attrs.IS_STOP: partial(_is_stop, folding),
                attrs.IS_LEFT_PUNCT: partial(_is_paired, ("Ps", "Pi")),
                attrs.IS_RIGHT_PUNCT: partial(_is_paired, ("Pe", "Pf")),
                attrs.IS_BRACKET: _is_bracket,
                attrs.IS_QUOTE: _is_quote,
            }
        )


def _like_num(fold: Folding, text: str) -> bool:
    return (
        len(text) < 100 and fold(text) not in _NOT_NUMBERS and bool(_NUMBER.fullmatch(fold(text)))
    )


def _is_stop(fold: Folding, text: str) -> bool:
    return text.lower() in STOP_WORDS or fold(text) in STOP_WORDS


def _category(text: str) -> str:
    return unicodedata.category(text) if len(text) == 1 else ""


def _is_paired(categories: tuple[str, str], text: str) -> bool:
    return text in ("'", '"') or _category(text) in categories


def _is_quote(text: str) -> bool:
    return text in _QUOTES or _category(text) in ("Pi", "Pf")


def _is_bracket(text: str) -> bool:
    return text in ("<", ">") or (_category(text) in ("Ps", "Pe") and text not in _QUOTES)
