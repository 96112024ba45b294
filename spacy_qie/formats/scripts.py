"""Which script a text is in, as a language tag names it."""


def script_tag(text: str, default: str = "Hans") -> str:
    """`Hans` or `Hant`: whichever script's national character set holds more of `text`."""
    lead = len(text.encode("cp950", "ignore")) - len(text.encode("gb2312", "ignore"))
    return default if not lead else "Hant" if lead > 0 else "Hans"
