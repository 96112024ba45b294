"""Which script a text is in, as a language tag names it."""

from ..corpus.scripts import lean


def script_tag(text: str, default: str = "Hans") -> str:
    tilt = lean(text)
    return default if not tilt else "Hant" if tilt > 0 else "Hans"
