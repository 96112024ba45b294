"""Which script's spelling of an expression to give."""

import functools

from ..text.folding import Folding
from ..text.scripts import lean, to_simplified, to_traditional


def both_scripts(text: str) -> tuple[str, str]:
    """The Simplified and Traditional spellings. The one that `text` is in stays as it is."""
    simplified = text if _is_plain(text) else to_simplified(text)
    return simplified, text if lean(text) > 0 else to_traditional(simplified)


def plain_glyphs(text: str, fold: Folding) -> str:
    """Simplified text with any old glyph, such as 汙, replaced by the one that GB 2312 has."""
    if _is_plain(text):
        return text
    plain = (each if _is_plain(each) else fold(each) for each in text)
    return "".join(new if _is_plain(new) else old for old, new in zip(text, plain, strict=True))


def _is_plain(text: str) -> bool:
    return text.encode("gb2312", "ignore").decode("gb2312") == text


class Script:
    """Chooses spellings in the script of what is written, else in that of the whole text."""

    def __init__(self, text: str) -> None:
        self.text = text

    @functools.cached_property
    def _lean(self) -> int:
        return lean(self.text)

    def choose(self, written: str, simplified: str, traditional: str) -> str:
        if simplified == traditional:
            return simplified
        columns = zip(written, simplified, traditional, strict=False)
        votes = sum((w == t) - (w == s) for w, s, t in columns)
        return traditional if (votes or lean(written) or self._lean) > 0 else simplified


def has_other_character(written: str, simplified: str, traditional: str) -> bool:
    """Whether folding hid a real difference, such as 坐 for 座, and not just another glyph."""
    # GB 2312 has one glyph for each character, and its Han characters start at B0 A1.
    return any(
        character not in spellings and character.encode("gb2312", "ignore") >= b"\xb0"
        for character, *spellings in zip(written, simplified, traditional, strict=True)
    )
