"""CSV that a spreadsheet opens as it is meant: Chinese as Chinese, and text as text."""

import csv
import io
from collections.abc import Iterable

BOM = "\ufeff"  # without it, Excel reads UTF-8 in the system's legacy encoding
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Rows as CSV. A string that a spreadsheet would run as a formula gets an apostrophe."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
    return buffer.getvalue()


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\0", "\ufffd")
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
