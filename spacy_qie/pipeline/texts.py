"""A Doc's text without the cost of `doc.text`, which joins it again from the tokens."""

import weakref
from collections.abc import Callable

from spacy.tokens import Doc

# A pipeline passes each Doc down all its components before it makes the next, so one is enough.
_latest: tuple[Callable[[], Doc | None], str] = (lambda: None, "")


def remember_text(doc: Doc, text: str) -> None:
    global _latest
    _latest = weakref.ref(doc), text


def text_of(doc: Doc) -> str:
    made, text = _latest
    return text if made() is doc else doc.text
