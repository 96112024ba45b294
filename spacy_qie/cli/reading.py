"""The texts that a command was given, read under a progress bar."""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from .options import InputKind, reading_progress

if TYPE_CHECKING:
    from ..formats.stream import Texts


@contextlib.contextmanager
def open_texts(
    paths: list[str],
    output: Path | None,
    encoding: str | None,
    field: str,
    kind: InputKind | None,
    processes: int,
) -> Iterator["Texts"]:
    from ..files.records import find_files, read_records

    files = find_files(paths, field=field, encoding=encoding)  # before the slow imports
    from ..formats.stream import Texts

    # A bar would run into results that are written to the same terminal.
    with reading_progress(files, show=output is not None or not sys.stdout.isatty()) as progress:
        texts = Texts(files, read_records(files, encoding, field, kind=kind, progress=progress))
        if "-" in files and sys.stdin.isatty():
            texts.batch_characters = 0  # answer each line as it is typed
        else:
            texts.processes = processes
        with texts.cleanup:
            yield texts
