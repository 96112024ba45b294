"""The texts that a command was given, streamed through a pipeline under a progress bar."""

import contextlib
import gc
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from .options import InputKind, reading_progress

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..corpus.files import Record
    from ..formats.stream import Job

T = TypeVar("T")


@dataclass
class Source:
    files: list[str]
    records: Iterator["Record"]
    processes: int
    cleanup: contextlib.ExitStack

    def run(self, nlp: "Language", job: "Job[T]") -> Iterator[T]:
        from ..formats import stream

        # Spare the collector spaCy's many objects, and forked workers a copy of them.
        gc.freeze()
        self.cleanup.callback(gc.unfreeze)
        if "-" in self.files and sys.stdin.isatty():  # answer each line as it is typed
            return stream.run(job, nlp, self.records, batch_characters=0)
        results = stream.run(job, nlp, self.records, processes=self.processes)
        return self.cleanup.enter_context(contextlib.closing(results))

    def convert(self, nlp: "Language", convert: Callable[["Doc", "Record"], T]) -> Iterator[T]:
        from ..formats import stream

        return self.run(nlp, partial(stream.convert_each, convert))


@contextlib.contextmanager
def open_source(
    paths: list[str],
    output: Path | None,
    encoding: str | None,
    field: str,
    kind: InputKind | None,
    processes: int,
) -> Iterator[Source]:
    from ..corpus.files import find_files, read_records

    files = find_files(paths)
    # A bar would run into results that are written to the same terminal.
    show = output is not None or not sys.stdout.isatty()
    with contextlib.ExitStack() as cleanup:
        progress = cleanup.enter_context(reading_progress(files, show=show))
        records = read_records(files, encoding, field, kind=kind, progress=progress)
        yield Source(files, records, processes, cleanup)
