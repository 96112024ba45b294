"""Text for a terminal, where a Chinese character takes two cells."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # a terminal would obey these


def visible(text: str) -> str:
    """`text` with its control characters spelt out."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def padded(text: str, width: int, right: bool = False) -> str:
    blanks = " " * (width - cell_len(text))
    return blanks + text if right else text + blanks


def aligned(rows: Sequence[Sequence[str]], right: Sequence[bool], between: str) -> Iterator[str]:
    """A line for each row. `right` says for each column on which side it is aligned."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield between.join(map(padded, row, widths, right)).rstrip() + "\n"
