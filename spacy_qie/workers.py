"""Running tasks in parallel, in order and in flat memory."""

import collections
import contextlib
import itertools
import operator
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")
MOST_THREADS = 8  # by default, since each holds about half a gigabyte when it counts
BATCH_SIZE = 1 << 15  # characters: enough to pay for a task, and few enough for the cache
_ITEM_COST = 3  # the margin of a text


class Workers(NamedTuple):
    executor: Executor
    threads: int

    def map(self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """The results in order. Few tasks run ahead, so that memory stays bounded."""
        running: collections.deque[Future[T]] = collections.deque()
        try:
            for arguments in tasks:
                running.append(self.executor.submit(function, *arguments))
                while running and (running[0].done() or len(running) > self.threads):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


@contextlib.contextmanager
def local_workers(jobs: int | None) -> Iterator[Workers]:
    """Threads, which run in parallel because the kernels release the GIL."""
    with ThreadPoolExecutor(count := jobs or default_threads()) as executor:
        yield Workers(executor, count)


def batched(
    items: Iterable[T],
    size: int = BATCH_SIZE,
    length: Callable[[T], int] = operator.length_hint,
    most: int = BATCH_SIZE,
) -> Iterator[list[T]]:
    """Lists whose items are about `size` long together, and no more than `most`."""
    batch: list[T] = []
    total = 0
    try:
        for item in items:
            batch.append(item)
            total += length(item) + _ITEM_COST
            if total >= size or len(batch) >= most:
                yield batch
                batch, total = [], 0
    except Exception:
        yield from filter(None, [batch])  # what came before an error is not lost
        raise
    yield from filter(None, [batch])


def in_threads(work: Callable[[T], R], batches: Iterator[T], helpers: int) -> Iterator[R]:
    """Each batch's result in order. The first runs here, so a small job starts no thread."""
    yield from map(work, itertools.islice(batches, 1 if helpers else None))
    errors: list[Exception] = []

    def tasks() -> Iterator[tuple[T]]:
        try:
            yield from zip(batches)
        except Exception as error:  # it waits for the results before it
            errors.append(error)

    with ThreadPoolExecutor(helpers or 1) as executor:
        yield from Workers(executor, helpers + 1).map(work, tasks())
    if errors:
        raise errors[0]
