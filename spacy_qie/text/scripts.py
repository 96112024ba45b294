"""Telling and converting the two scripts, for text that a model or a person reads."""

import functools
from typing import Any


def lean(text: str) -> int:
    """Above 0 for mostly Traditional text, below 0 for Simplified, and 0 if it could be either."""
    return (len(text.encode("big5", "ignore")) - len(text.encode("gb2312", "ignore"))) // 2


def script_tag(text: str, default: str = "Hans") -> str:
    """Which script a text is in, as a language tag names it."""
    tilt = lean(text)
    return default if not tilt else "Hant" if tilt > 0 else "Hans"


def to_traditional(text: str) -> str:
    """With Taiwan's glyphs."""
    return convert("s2tw", text)


def to_simplified(text: str) -> str:
    # OpenCC expects one script, and would turn a Simplified 显著 into 显着.
    return convert("tw2s", to_traditional(text))


def convert(direction: str, text: str) -> str:
    """By one of OpenCC's configurations. A text whose offsets would move stays as it is."""
    converted = _converter(direction).convert(text)
    return converted if len(converted) == len(text) else text


@functools.cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)
