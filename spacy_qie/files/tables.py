"""CSV and TSV tables, as spreadsheets save them."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from .opener import StrPath, line_error

Row = tuple[int, list[str]]

DELIMITERS = "\t,;|"
PREAMBLE_LINES = 20  # how far down a header may be
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELL_CHARACTERS = 20_000_000
# Most programs write TSV without quoting, so a cell may begin with "speech" and go on.
_BARE_QUOTES = re.compile(r'(?:^|\t)"[^"\t]+"[^"\t]')

csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))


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
    for number, row in table_rows(body, delimiter, path):
        cells = [cell.strip() for cell in row]
        if any(cells[len(header) :]):
            problem = f"the row has more cells than the header: quote any with {delimiter!r}."
            raise line_error(path, number, problem)
        if any(cells):
            pairs = itertools.zip_longest(header, cells, fillvalue="")
            yield number, {name: cell for name, cell in pairs if name}


def table_rows(lines: Iterator[tuple[int, str]], delimiter: str, path: StrPath) -> Iterator[Row]:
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
            header = line[:MAX_CELL_CHARACTERS].replace("\0", "")  # which Python 3.10 refuses
            cells = next(csv.reader([header], delimiter=delimiter, skipinitialspace=True))
            names = [name.strip() for name in cells]
            names = [column if name.lower() == column.lower() else name for name in names]
            if column in names:
                if len(names) > MAX_COLUMNS:
                    raise line_error(path, number, f"a table has at most {MAX_COLUMNS:,} columns.")
                if repeated := [name for name, n in Counter(names).items() if name and n > 1]:
                    raise line_error(path, number, f"two columns are called {repeated[0]!r}.")
                return number, delimiter, names
    number, first = next((n, line) for n, line in enumerate(preamble, 1) if line.strip())
    problem = f"no column is called {column!r}. Name one of {first[:80]!r} with --field."
    raise line_error(path, number, problem)
