"""Running a job over any amount of text, in order and in flat memory, on one or more processes."""

from __future__ import annotations

import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..errors import QieError
from ..files.opener import line_error
from ..files.pipelines import COMPONENTS
from ..files.records import Record

if TYPE_CHECKING:  # `qie tokenize` does not wait for spaCy
    from spacy.language import Language
    from spacy.tokens import Doc

T = TypeVar("T")
Job = Callable[["Language", list[Record]], list[T]]
Work = Callable[[list[Record]], list[T]]
Start = Callable[[], contextlib.AbstractContextManager[Work[T]]]

MAX_CHARACTERS = 10_000_000
BATCH_CHARACTERS = 100_000
# What a record costs apart from its text, in characters. Fields may hold far more than the text.
LINE_COST, FIELDS_COST = 50, 500
ZONE_WORDS = 100_000


@dataclass
class Texts:
    """The records of a command's input. They can be read once."""

    files: list[str]
    records: Iterable[Record]
    processes: int = 1
    batch_characters: int = BATCH_CHARACTERS
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)

    @property
    def has_many_files(self) -> bool:
        return len(self.files) > 1

    def run(self, nlp: Language, job: Job[T]) -> Iterator[T]:
        """All that `job` returns for each batch. Its results must be picklable and hold no Doc."""
        prepare(nlp)
        return self._closing(self._run(partial(_Worker, job, nlp), threads=False))

    def run_without_docs(self, work: Work[T]) -> Iterator[T]:
        """Like `run`, for work that spends its time in kernels and so gains from two threads."""
        start: Any = partial(contextlib.nullcontext, work)
        return self._closing(self._run(start, threads=self.batch_characters > 0))

    def convert(self, nlp: Language, convert: Callable[[Doc, Record], T]) -> Iterator[T]:
        """`convert` of each record and its Doc, which may lack sentences."""
        return self.run(nlp, partial(_convert_each, convert))

    def _closing(self, results: Generator[T, None, None]) -> Iterator[T]:
        return self.cleanup.enter_context(contextlib.closing(results))

    def _run(self, start: Start[T], threads: bool) -> Generator[T, None, None]:
        batches = _batches(self.records, self.batch_characters)
        with start() as work:
            # The first batch loads the kernels once for all workers, and a small input needs none.
            for batch in itertools.islice(batches, 1 if threads or self.processes > 1 else None):
                yield from work(batch)
        if self.processes > 1:
            # nlp.pipe(n_process=…) would send every Doc back, which costs more than making it.
            pool = ProcessPoolExecutor(self.processes, None, _start_worker, (start,))
            columns = (tuple(zip(*batch, strict=True)) for batch in batches)
            yield from _in_order(pool, _work_in_worker, columns, 2 * self.processes)
        elif threads:
            yield from _in_order(ThreadPoolExecutor(2), work, batches, 4)


def is_plain(nlp: Language) -> bool:
    """Whether the pipeline has only our components, which need nothing of a token but its text."""
    return set(nlp.pipe_names) <= set(COMPONENTS)


def prepare(nlp: Language) -> None:
    """Set up a pipeline that only a command will use."""
    nlp.max_length = MAX_CHARACTERS
    if is_plain(nlp):  # computing like_num, shape and the rest is most of a new word's cost
        nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]


def check_length(record: Record) -> None:
    if len(record.text) > MAX_CHARACTERS:
        problem = f"the text is over {MAX_CHARACTERS:,} characters long. Split it."
        raise line_error(record.path, record.line, problem)


def _batches(records: Iterable[Record], characters: int) -> Iterator[list[Record]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += len(record.text) + (FIELDS_COST if record.fields else LINE_COST)
        if size >= characters:
            check_length(record)  # one that is too long always ends its batch
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _convert_each(
    convert: Callable[[Doc, Record], T], nlp: Language, batch: list[Record]
) -> list[T]:
    spared = ["qie_sentencizer"] if is_plain(nlp) else []
    return list(map(convert, nlp.pipe((record.text for record in batch), disable=spared), batch))


def _in_order(
    pool: Executor, work: Callable[[Any], list[T]], batches: Iterable[Any], ahead: int
) -> Iterator[T]:
    """Unlike `pool.map`, this reads only so many batches `ahead`."""
    pending: deque[Future[list[T]]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(work, batch))
            if len(pending) > ahead:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool:
        raise QieError("A worker process was killed: try fewer --processes.") from None
    finally:
        pool.shutdown(cancel_futures=True)


class _Worker:
    """Runs a job in a memory zone, which it renews when the vocabulary has grown large.

    A zone for each batch would spend most of the time making the common words' lexemes again.
    """

    def __init__(self, job: Job[Any], nlp: Language) -> None:
        self.job, self.nlp = job, nlp
        self.zone = contextlib.ExitStack()

    def __enter__(self) -> _Worker:
        self._renew()
        return self

    def __exit__(self, *error: object) -> None:
        self.zone.close()

    def __call__(self, batch: list[Record]) -> list[Any]:
        if len(self.nlp.vocab) > self.limit:
            self._renew()
        return self.job(self.nlp, batch)

    def _renew(self) -> None:
        self.zone.close()
        self.zone.enter_context(self.nlp.memory_zone())
        self.limit = len(self.nlp.vocab) + ZONE_WORDS


_worker: Work[Any]


def _start_worker(start: Start[Any]) -> None:
    global _worker
    _worker = start().__enter__()  # for as long as the process lives
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # it would wait for ever for threads that only the parent has
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_in_worker(columns: Iterable[Iterable[Any]]) -> list[Any]:
    """A batch travels as columns, since pickling named tuples is slow."""
    return _worker(list(map(Record, *columns)))
