"""CSV and TSV tables, as spreadsheets save them."""

import csv
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from .opener import StrPath, line_error

Row = tuple[int, list[str]]

DELIMITERS = "\t,;|"
PREAMBLE_LINES = 20  # how far down a header may be
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELL_CHARACTERS = 20_000_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


def table_records(
    lines: Iterable[str], path: StrPath, column: str, is_tsv: bool
) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of a CSV or TSV table, keyed by the header that names `column`."""
    lines = iter(lines)
    preamble = list(itertools.islice(lines, PREAMBLE_LINES))
    if not "".join(preamble).strip():
        return
    start, delimiter, header = _find_header(preamble, path, column)
    body = enumerate(itertools.chain(preamble[start:], lines), start + 1)
    tabbed = delimiter == "\t" and (is_tsv or len(header) > 1)
    while not header[-1]:
        header.pop()
    # A first column without a name holds row numbers. Any other may hold data.
    header[1:] = [name or f"column {place}" for place, name in enumerate(header[1:], 2)]
    for number, row in _rows(body, delimiter, len(header) if tabbed else None, path):
        if any(row[len(header) :]):
            advice = f"name every column, and quote any cell with {delimiter!r}"
            raise line_error(path, number, f"the row has more cells than the header: {advice}.")
        if any(row):
            pairs = itertools.zip_longest(header, row, fillvalue="")
            yield number, {name: cell for name, cell in pairs if name}


def split_cells(line: str, delimiter: str) -> list[str]:
    """The cells of one line. Quotation marks that do not enclose whole cells are text."""
    quoted = _unquote([line.strip(" ")], delimiter) if '"' in line else None
    return quoted or [cell.strip() for cell in line.split(delimiter)]


def _unquote(lines: Iterable[str], delimiter: str) -> list[str] | None:
    try:
        row = next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    return [cell.strip() for cell in row]


def _rows(
    lines: Iterator[tuple[int, str]], delimiter: str, tsv_width: int | None, path: StrPath
) -> Iterator[Row]:
    unread: list[tuple[int, str]] = []  # a stack of the lines that were looked at in vain

    def take() -> tuple[int, str] | None:
        return unread.pop() if unread else next(lines, None)

    def run_on(taken: list[tuple[int, str]]) -> Iterator[str]:
        """The lines that a quoted cell may cover.

        Most programs write TSV without quoting, so a cell may just open with a quotation mark.
        There the cell cannot run on into a line that would give the row too many tabs.
        """
        yield f"{taken[0][1]}\n"
        tabs = taken[0][1].count("\t")
        for row in iter(take, None):
            taken.append(row)
            tabs += row[1].count("\t")
            if tsv_width and (tsv_width == 1 or tabs >= tsv_width):
                return
            yield f"{row[1]}\n"

    for number, line in iter(take, None):
        taken = [(number, line)]
        cells = _unquote(run_on(taken), delimiter) if '"' in line else None
        if cells is None and '"' in line and delimiter != "\t":
            problem = 'a quotation mark is out of place. Quote the cell, and write "" inside it.'
            raise line_error(path, number, problem)
        if cells is None or (tsv_width and any("\t" in c and "\n" in c for c in cells)):
            cells = split_cells(line, delimiter)
            unread += reversed(taken[1:])
        yield number, cells


def _find_header(preamble: list[str], path: StrPath, column: str) -> tuple[int, str, list[str]]:
    for number, line in enumerate(preamble, 1):
        # A table of one column shows no delimiter, and takes the first.
        for delimiter in sorted(DELIMITERS, key=lambda mark: mark not in line):
            names = split_cells(line, delimiter)
            names = [column if name.lower() == column.lower() else name for name in names]
            if column and column in names:
                if len(names) > MAX_COLUMNS:
                    raise line_error(path, number, f"a table has at most {MAX_COLUMNS:,} columns.")
                if repeated := [name for name, n in Counter(names).items() if name and n > 1]:
                    raise line_error(path, number, f"two columns are called {repeated[0]!r}.")
                return number, delimiter, names
    number, first = next((n, line) for n, line in enumerate(preamble, 1) if line.strip())
    problem = f"no column is called {column!r}. Name one of {first[:80]!r} with `field=`."
    raise line_error(path, number, problem)
