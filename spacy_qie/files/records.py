"""Lines, records and documents from users' files."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..errors import InputError, MissingError, QieError
from .opener import (
    STANDARD_STREAM,
    Progress,
    StrPath,
    content_suffix,
    display_name,
    line_error,
    log,
    read_blocks,
    read_lines,
)
from .outputs import output_file
from .tables import table_records
from .word_lists import read_rows as read_rows

Kind = Literal["text", "jsonl", "csv", "tsv"]
KINDS: dict[str, Kind] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
}
FOLDER_SUFFIXES = (".txt", ".md", *KINDS)
EMPTY_LINES = re.compile(r"\n\s*\n")
_encode_json = json.JSONEncoder(ensure_ascii=False).encode
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class Record(NamedTuple):
    """A text, where it stands, and all the fields of its JSONL record or CSV row."""

    text: str
    path: str
    line: int
    fields: dict[str, Any]


def file_kind(path: StrPath) -> Kind:
    return KINDS.get(content_suffix(path), "text")


def find_files(
    paths: StrPath | Iterable[StrPath],
    suffixes: Sequence[str] = FOLDER_SUFFIXES,
    *,
    field: str | None = "text",
    encoding: str | None = None,
) -> list[str]:
    """The named files, and the texts under the named folders in sorted order.

    A folder's tables and JSON files count if they have `field`, or if that is None.
    What is left out is logged as a warning.
    """
    files = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        name = os.fspath(path)
        if name != STANDARD_STREAM and not Path(name).exists():
            raise MissingError(f"There is no file or folder {name}: check the path.")
        is_folder = name != STANDARD_STREAM and Path(name).is_dir()
        files += _texts_in(name, suffixes, field, encoding) if is_folder else [name]
    return files


def _texts_in(
    folder: str, suffixes: Sequence[str], field: str | None, encoding: str | None
) -> list[str]:
    texts, left_out = [], defaultdict(list)
    for file in _walk(Path(folder), set()):
        suffix = content_suffix(file)
        if suffix not in suffixes:
            left_out[""].append(f"{display_name(file)}, by its suffix.")
            continue
        try:
            if field and suffix in KINDS and suffix != ".jsonl":  # often settings or figures
                next(read_records(file, encoding, field), None)
            texts.append(file)
        except QieError as error:
            left_out[suffix + str(error).partition(": ")[2][:12]].append(str(error))  # by cause
    notes = [
        f"Left out {why[0]}" if len(why) == 1 else f"Left out {len(why):,} files like {why[0]}"
        for _, why in sorted(left_out.items(), reverse=True)
    ]
    if not texts:
        problem = f"{folder} holds no text in a {', '.join(suffixes)} file: name the files."
        raise InputError(" ".join([problem, *notes[:1]]))
    for note in notes:
        log.warning(note)
    return texts


def _walk(folder: Path, seen: set[Path]) -> Iterator[str]:
    """Links are followed, but not upwards, and not to a folder that is `seen`."""
    seen.add(real := folder.resolve())
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            yield str(entry)
        elif (target := entry.resolve()) not in seen and not real.is_relative_to(target):
            yield from _walk(entry, seen)


def read_jsonl(
    path: StrPath, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each JSON object with its line number."""
    for number, line in enumerate(read_lines(path, encoding, progress), 1):
        if not (line := line.strip().lstrip("\ufeff")):  # joined files keep their BOMs
            continue
        try:
            record = json.loads(line)
            if _ESCAPED_SURROGATE.search(line):
                json_line(record).encode()
        except UnicodeEncodeError:
            raise line_error(path, number, "a \\u escape is half of a character.") from None
        except (ValueError, RecursionError) as error:
            problem = f"this is not JSON ({getattr(error, 'msg', 'too large or too deep')})"
            raise line_error(path, number, f"{problem}. Write one object a line.") from None
        if not isinstance(record, dict):
            raise line_error(path, number, "this is not a JSON object. Write one object a line.")
        yield number, record


def json_line(record: Any) -> str:
    line = _encode_json(record)
    # JSON allows these three raw, but `str.splitlines` and some editors break lines at them.
    for character in "\x85\u2028\u2029":
        if character in line:
            line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


def write_jsonl(
    path: StrPath | None, records: Iterable[Any], *, inputs: Iterable[StrPath] = ()
) -> None:
    with output_file(path, inputs=inputs) as stream:
        stream.writelines(map(json_line, records))


def read_records(
    paths: StrPath | Iterable[StrPath],
    encoding: str | None = None,
    field: str = "text",
    *,
    kind: Kind | None = None,
    progress: Progress | None = None,
) -> Iterator[Record]:
    """Each line of plain text, JSONL record or table row. `kind` overrides the suffixes."""
    for path in find_files(paths, field=field, encoding=encoding):
        layout, name = kind or file_kind(path), display_name(path)
        if layout == "text":
            for number, line in enumerate(read_lines(path, encoding, progress), 1):
                yield Record(line, name, number, {})
            continue
        records: Iterable[tuple[int, dict[str, Any]]] = (
            read_jsonl(path, encoding, progress)
            if layout == "jsonl"
            else table_records(read_lines(path, encoding, progress), path, field, layout == "tsv")
        )
        for number, fields in records:
            if not isinstance(text := fields.get(field), str):
                known = " ".join(", ".join(fields)[:200].split()) or "none"
                problem = f"{field!r} holds no text. Name a field with `field=` (here: {known})."
                raise line_error(path, number, problem)
            yield Record(text, name, number, fields)


def read_documents(
    paths: StrPath | Iterable[StrPath],
    encoding: str | None = None,
    field: str = "text",
    *,
    kind: Kind | None = None,
    progress: Progress | None = None,
) -> Iterator[str]:
    """Each document: a record, a table row, or the plain text up to an empty line."""
    for path in find_files(paths, field=field, encoding=encoding):
        if (kind or file_kind(path)) == "text":
            texts = _paragraph_groups(read_blocks(path, encoding, progress))
        else:
            records = read_records(path, encoding, field, kind=kind, progress=progress)
            texts = (record.text for record in records)
        yield from (text for text in texts if text and not text.isspace())


def _paragraph_groups(blocks: Iterable[str]) -> Iterator[str]:
    unfinished: list[str] = []
    for block in blocks:
        # The line feed that ended the last block lets an empty first line match.
        first, *others = EMPTY_LINES.split("\n" + block)
        unfinished.append(first.removesuffix("\n"))
        if others:
            yield "".join(unfinished).removeprefix("\n")
            yield from others[:-1]
            unfinished = [others[-1].removesuffix("\n")]
    yield "".join(unfinished).removeprefix("\n")
