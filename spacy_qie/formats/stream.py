"""Running a job over any amount of text, in order and in flat memory, on one or more processes."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.files import Record, line_error
from ..errors import QieError

T = TypeVar("T")
Job = Callable[[Language, list[Record]], list[T]]

BATCH_CHARACTERS = 100_000
RECORD_OVERHEAD = 50  # what a record costs apart from its text, in characters
ZONE_WORDS = 100_000
MAX_CHARACTERS = 10_000_000


def run(
    job: Job[T],
    nlp: Language,
    records: Iterable[Record],
    *,
    processes: int = 1,
    batch_characters: int = BATCH_CHARACTERS,
) -> Generator[T, None, None]:
    """All that `job` returns for each batch. Its results must be picklable and hold no Doc."""
    nlp.max_length = MAX_CHARACTERS
    batches = _batches(records, batch_characters)
    if processes == 1:
        worker = _Worker(job, nlp)
        with worker.zone:
            for batch in batches:
                yield from worker(batch)
        return
    # nlp.pipe(n_process=…) would send every Doc back, which costs more than making it.
    pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(job, nlp))
    pending: deque[Future[list[T]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(_work_in_worker, batch))
            if len(pending) > 2 * processes:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool:
        raise QieError("A worker process was killed: try fewer --processes.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def convert_each(
    convert: Callable[[Doc, Record], T], nlp: Language, batch: list[Record]
) -> list[T]:
    """The job that runs the pipeline on each record, once `convert` is bound."""
    return list(map(convert, nlp.pipe(record.text for record in batch), batch))


def _batches(records: Iterable[Record], characters: int) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        if len(record.text) > MAX_CHARACTERS:
            problem = f"the text is over {MAX_CHARACTERS:,} characters long. Split it."
            raise line_error(record.path, record.line, problem)
        batch.append(record)
        size += len(record.text) + RECORD_OVERHEAD
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Worker:
    """Runs a job in a memory zone, which it renews when the vocabulary has grown large.

    A zone for each batch would spend most of the time making the common words' lexemes again.
    """

    def __init__(self, job: Job[Any], nlp: Language) -> None:
        self.job, self.nlp = job, nlp
        self.zone = contextlib.ExitStack()
        self._renew()

    def __call__(self, batch: list[Record]) -> list[Any]:
        if len(self.nlp.vocab) > self.limit:
            self._renew()
        return self.job(self.nlp, batch)

    def _renew(self) -> None:
        self.zone.close()
        self.zone.enter_context(self.nlp.memory_zone())
        self.limit = len(self.nlp.vocab) + ZONE_WORDS


_worker: _Worker


def _start_worker(job: Job[Any], nlp: Language) -> None:
    global _worker
    _worker = _Worker(job, nlp)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_in_worker(batch: list[Record]) -> list[Any]:
    return _worker(batch)
