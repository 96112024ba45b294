"""Word lists and tables, as spreadsheets save them and people type them."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator

from .folding import HAN
from .opener import StrPath, line_error

Row = tuple[int, list[str]]

DELIMITERS = "\t,;|"
PREAMBLE_LINES = 20  # how far down a header may be
MAX_CELL_CHARACTERS = 20_000_000
WORD_HEADERS = frozenset(
    "word words text term terms expression expressions idiom idioms phrase entry headword "  # noqa: SIM905
    "词 詞 词语 詞語 词条 詞條 词汇 詞彙 单词 單詞 成语 成語 短语 短語".split()
)
# The rows `word [count] [tag]` of jieba, also with Chinese commas or with one of our labels.
_TYPED_ROW = re.compile(
    r"(.+?)(?:[\s，；]{1,9}(\d{1,20}))?(?:[\s，；]{1,9}([a-z]{1,4}|(?i:idiom|prefab|proper|none)))?",
    re.DOTALL,
)
# Most programs write TSV without quoting, so a cell may begin with "speech" and go on.
_BARE_QUOTES = re.compile(r'(?:^|\t)"[^"\t]+"[^"\t]')
_NOT_ROWS = ("# ", "// ", "```", "sep=")
_LABELS = ("idiom", "prefab", "proper", "none")
_HAS_HAN = re.compile(f"[{HAN}]")
_ENDS_IN_HAN = re.compile(f"[{HAN}]$")

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def word_rows(lines: list[str], path: StrPath) -> list[Row]:
    """The rows of a word list with the word first, less any header, comments and empty rows."""
    lines = ["" if line.lstrip().startswith(_NOT_ROWS) else line for line in lines]
    delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    rows = [
        (number, [cell.strip() for cell in cells])
        for number, cells in _table_rows(enumerate(lines, 1), delimiter, path)
    ]
    rows = [(number, cells) for number, cells in rows if any(cells)]
    start, column = _find_words([cells for _, cells in rows])
    rows = [(number, _word_first(cells, column)) for number, cells in rows[start:]]
    rows = [(number, cells) for number, cells in rows if cells]
    return _split_typed(rows) if all(len(cells) == 1 for _, cells in rows) else rows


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
    if column and not any(cells[column : column + 1]):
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


def table_records(
    lines: Iterable[str], path: StrPath, column: str
) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of a CSV or TSV table, keyed by the header that names `column`."""
    lines = iter(lines)
    preamble = list(itertools.islice(lines, PREAMBLE_LINES))
    if not "".join(preamble).strip():
        return
    start, delimiter, header = _find_header(preamble, path, column)
    body = enumerate(itertools.chain(preamble[start:], lines), start + 1)
    for number, row in _table_rows(body, delimiter, path):
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            problem = f"the row has more cells than the header: quote any with {delimiter!r}."
            raise line_error(path, number, problem)
        if any(cells):
            pairs = itertools.zip_longest(header, cells, fillvalue="")
            yield number, {name: cell for name, cell in pairs if name}


def _table_rows(lines: Iterator[tuple[int, str]], delimiter: str, path: StrPath) -> Iterator[Row]:
    for number, line in lines:
        if '"' not in line or line == '"' or (delimiter == "\t" and _BARE_QUOTES.search(line)):
            yield number, line.split(delimiter)
            continue
        # A quoted cell may go on over the next lines, which the reader then takes.
        ahead = (f"{text}\n" for _, text in itertools.chain([(number, line)], lines))
        try:
            row = next(csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            problem = 'a quotation mark is out of place. Quote the cell, and write "" inside it.'
            raise line_error(path, number, problem) from None
        yield number, row


def _find_header(preamble: list[str], path: StrPath, column: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(preamble, 1):
        # A table of one column shows no delimiter, and takes the first.
        for delimiter in sorted(DELIMITERS, key=lambda mark: mark not in line):
            cells = next(
                csv.reader([line[:MAX_CELL_CHARACTERS]], delimiter=delimiter, skipinitialspace=True)
            )
            names = [name.strip() for name in cells]
            names = [column if name.lower() == column.lower() else name for name in names]
            if column in names:
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise line_error(path, number, f"two columns are called {repeated[0]!r}.")
                return number, delimiter, names
    number, first = next((n, line) for n, line in enumerate(preamble, 1) if line.strip())
    problem = f"no column is called {column!r}. Name one of {first[:80]!r} with --field."
    raise line_error(path, number, problem)
