"""The objects of an export, whether it is JSONL, a JSON array or one indented object."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ...files.opener import line_error, read_blocks
from ...files.records import json_line

_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")  # joined files keep their BOMs


def read_objects(path: str, encoding: str | None) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object, with the line on which it starts."""
    text, decode = "".join(read_blocks(path, encoding)), json.JSONDecoder().raw_decode
    line, start, end, depth = 1, 0, 0, 0
    while gap := _BETWEEN.match(text, end):
        depth += gap[0].count("[") - gap[0].count("]")
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        if start == len(text):
            break
        try:
            record, end = decode(text, start)
            json_line(record).encode()  # a \u escape may be half of a character
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too large, too deep or with half of a character")
            raise line_error(path, line, f"the record from here is not JSON ({problem}).") from None
        if not isinstance(record, dict):
            raise line_error(path, line, "this is not a JSON object.")
        yield line, record
    if depth:
        raise line_error(path, line - 1, "the brackets do not match: export it again.")
