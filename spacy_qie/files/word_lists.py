"""Word lists, as spreadsheets save them, people type them and jieba has them."""

import re
from collections.abc import Iterable, Iterator

from ..text.folding import HAN
from .opener import StrPath, line_error
from .tables import DELIMITERS, PREAMBLE_LINES, Row, table_rows

MAX_LINES, MAX_CHARACTERS = 5_000_000, 100_000_000
WORD_HEADERS = frozenset(
    "word words text term terms expression expressions idiom idioms phrase entry headword "  # noqa: SIM905
    "词 詞 词语 詞語 词条 詞條 词汇 詞彙 单词 單詞 成语 成語 短语 短語".split()
)
# The rows `word [count] [tag]` of jieba, also with Chinese commas or with one of our labels.
_TYPED_ROW = re.compile(
    r"(.+?)(?:[\s，；]{1,9}(\d{1,20}))?(?:[\s，；]{1,9}([a-z]{1,4}|(?i:idiom|prefab|proper|none)))?",
    re.DOTALL,
)
_NOT_ROWS = ("# ", "// ", "```", "sep=")
_LABELS = ("idiom", "prefab", "proper", "none")
_HAS_HAN = re.compile(f"[{HAN}]")
_ENDS_IN_HAN = re.compile(f"[{HAN}]$")


def word_rows(lines: Iterable[str], path: StrPath) -> list[Row]:
    """The rows of a word list with the word first, less any header, comments and empty rows."""
    lines = list(_without_comments(lines, path))
    delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    rows = [
        (number, [cell.strip() for cell in cells])
        for number, cells in table_rows(enumerate(lines, 1), delimiter, path)
    ]
    rows = [(number, cells) for number, cells in rows if any(cells)]
    start, column = _find_words([cells for _, cells in rows])
    rows = [(number, _word_first(cells, column)) for number, cells in rows[start:]]
    rows = [(number, cells) for number, cells in rows if cells]
    return _split_typed(rows) if all(len(cells) == 1 for _, cells in rows) else rows


def _without_comments(lines: Iterable[str], path: StrPath) -> Iterator[str]:
    length = 0
    for number, line in enumerate(lines, 1):
        if (length := length + len(line)) > MAX_CHARACTERS or number > MAX_LINES:
            limits = f"{MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters"
            raise line_error(path, number, f"a word list has at most {limits}. Shorten it.")
        yield "" if line.lstrip().startswith(_NOT_ROWS) else line


def _find_words(rows: list[list[str]]) -> tuple[int, int]:
    """The row and column at which the words start: as a header says, or else the first text."""
    for place, cells in enumerate(rows[:PREAMBLE_LINES]):
        names = [cell.lower() for cell in cells]
        named = [column for column, name in enumerate(names) if name in WORD_HEADERS]
        # "idiom" heads a column in `idiom,count`, but is a label in `脑洞大开,IDIOM`.
        if _HAS_HAN.search("".join(names)) or "idiom" in names[1:]:
            named = [column for column in named if names[column] != "idiom"]
        values = [name for column, name in enumerate(names) if column not in named]
        if named and not any(map(_is_value, values)) and (place == 0 or _width(cells) > 1):
            return place + 1, named[0]
        if _width(cells) > 1:
            break  # only a title, which is one cell, comes before a header
    words = (i for cells in rows for i, cell in enumerate(cells) if cell and not _is_value(cell))
    return 0, min(words, default=0)


def _is_value(cell: str) -> bool:
    return cell.isdigit() or cell.lower() in _LABELS


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _word_first(cells: list[str], column: int) -> list[str]:
    """The filled cells, without any row number. A row that lacks its word has none."""
    if not any(cells[column : column + 1]) and (column or _is_value(next(filter(None, cells)))):
        return []
    before = [cell for cell in cells[:column] if not cell.isdigit()]
    return list(filter(None, [*cells[column:], *before]))


def _split_typed(rows: list[Row]) -> list[Row]:
    """Split at spaces only in a list that shows the habit, so that `Nova 7` can be a word."""
    matches = [(number, _TYPED_ROW.fullmatch(cells[0])) for number, cells in rows]
    typed = [(number, list(filter(None, match.groups()))) for number, match in matches if match]
    if any(len(cells) > 2 or (cells[1:] and _ENDS_IN_HAN.search(cells[0])) for _, cells in typed):
        return typed
    return rows
