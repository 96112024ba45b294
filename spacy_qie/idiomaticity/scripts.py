"""Conversion between the scripts, for text that a model or a person reads."""

import functools
from typing import Any


def to_traditional(text: str) -> str:
    return _converter("s2tw").convert(text)


def to_simplified(text: str) -> str:
    # OpenCC expects one script, and would turn a Simplified 显著 into 显着.
    return _converter("tw2s").convert(to_traditional(text))


@functools.cache
def _converter(name: str) -> Any:
    import opencc

    return opencc.OpenCC(name)
