"""The texts that a command was given, read under a progress bar."""

import contextlib
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .loading import OTHER_TOKENIZER
from .options import InputKind, reading_progress

if TYPE_CHECKING:
    from ..formats.stream import Texts

_SHOWN = 10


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
        read = partial(read_records, files, encoding, field, kind=kind)
        texts = Texts(files, read(progress=progress), read_again=read)
        if "-" in files and sys.stdin.isatty():
            texts.batch_characters = 0  # answer each line as it is typed
        else:
            texts.processes = processes
        with texts.cleanup:
            yield texts


def learn_from(texts: "Texts", pipeline: Any) -> None:
    """For `--learn`. A pipe cannot be read twice, so its records are kept."""
    learner = pipeline if hasattr(pipeline, "learn_words") else pipeline.tokenizer
    if not hasattr(learner, "learn_words"):
        raise InputError(OTHER_TOKENIZER)
    if texts.read_again and all(file != "-" and Path(file).is_file() for file in texts.files):
        records = texts.read_again()
    else:
        records = texts.records = list(texts.records)
    words = [found.word for found in learner.learn_words(record.text for record in records)]
    examples = f": {' '.join(words[:_SHOWN])}{' …' * (len(words) > _SHOWN)}" if words else "."
    print(f"Learned {len(words):,} word{'s' * (len(words) != 1)}{examples}", file=sys.stderr)
