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
WORD_HEADERS = frozenset(
    "word words text term terms expression expressions idiom idioms phrase entry headword "  # noqa: SIM905
    "词 詞 词语 詞語 词条 詞條 词汇 詞彙 单词 單詞 成语 成語 短语 短語".split()
)
# The rows `word [count] [tag]` of jieba, also with Chinese commas or with one of our labels.
_TYPED_ROW = re.compile(
    r"(.+?)(?:[\s，；]+(\d+))?(?:[\s，；]+([a-z]{1,4}|(?i:idiom|prefab|proper|none)))?"
)
_ENDS_IN_HAN = re.compile(f"[{HAN}]$")


def word_rows(lines: list[str], path: StrPath) -> list[Row]:
    """The rows of a word list with the word first, less any header, comments and empty rows."""
    lines = ["" if line.lstrip().startswith(("# ", "sep=")) else line for line in lines]
    delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line.strip(" ") for line in lines))
    rows = [
        (number, [cell.strip() for cell in _split(line.strip(" "), delimiter, path, number)])
        for number, line in enumerate(lines, 1)
    ]
    rows = _below_header([row for row in rows if any(row[1])])
    rows = [(number, _trimmed(cells)) for number, cells in rows]
    return _split_typed(rows) if all(len(cells) == 1 for _, cells in rows) else rows


def _split(line: str, delimiter: str, path: StrPath, number: int) -> list[str]:
    if '"' not in line or line == '"':
        return line.split(delimiter)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise line_error(path, number, f"this row is not valid CSV ({error}).") from None


def _trimmed(cells: list[str]) -> list[str]:
    filled = [place for place, cell in enumerate(cells) if cell]
    return cells[filled[0] : filled[-1] + 1]


def _below_header(rows: list[Row]) -> list[Row]:
    for place, (_, cells) in enumerate(rows[:PREAMBLE_LINES]):
        names = [cell.lower() for cell in cells]
        column = next((i for i, name in enumerate(names) if name in WORD_HEADERS), None)
        if column is not None and _is_header(names, [_trimmed(row) for _, row in rows[:place]]):
            return [
                (number, [*row[column : column + 1], *row[:column], *row[column + 1 :]])
                for number, row in rows[place + 1 :]
            ]
    return rows


def _is_header(names: list[str], above: list[list[str]]) -> bool:
    """Whether a row that says "word" is a header, and not the entry for that word."""
    if any(name.isdigit() or name in ("idiom", "prefab", "proper") for name in names[1:]):
        return False
    return not above or (len(_trimmed(names)) > 1 and all(len(title) == 1 for title in above))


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
    rest = (f"{line}\n" for line in itertools.chain(preamble[start:], lines))
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells[len(header) :]):
                problem = f"the row has more cells than the header: quote any with {delimiter!r}."
                raise line_error(path, number, problem)
            if any(cells):
                pairs = itertools.zip_longest(header, cells, fillvalue="")
                yield number, {name: cell for name, cell in pairs if name}
            number = start + reader.line_num + 1
    except csv.Error:
        problem = 'a quotation mark is out of place: quote the cell, and write "" for each inside.'
        raise line_error(path, number, problem) from None


def _find_header(preamble: list[str], path: StrPath, column: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(preamble, 1):
        # A table of one column shows no delimiter, and takes the first.
        for delimiter in sorted(DELIMITERS, key=lambda mark: mark not in line):
            names = [name.strip() for name in _split(line, delimiter, path, number)]
            names = [column if name.lower() == column.lower() else name for name in names]
            if column in names:
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise line_error(path, number, f"two columns are called {repeated[0]!r}.")
                return number, delimiter, names
    number, first = next((n, line) for n, line in enumerate(preamble, 1) if line.strip())
    problem = f"no column is called {column!r}. Name one of {first[:80]!r} with --field."
    raise line_error(path, number, problem)
