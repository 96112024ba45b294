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


@contextlib.contextmanager
def local_workers(jobs: int | None) -> Iterator[Workers]:
    """Threads, which run in parallel because the kernels release the GIL."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = jobs or min(cores or 1, MOST_THREADS)
    with ThreadPoolExecutor(count) as executor:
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
    for item in items:
        batch.append(item)
        total += length(item) + _ITEM_COST
        if total >= size or len(batch) >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def in_threads(
    work: Callable[[list[T]], Iterable[R]], batches: Iterator[list[T]], threads: int | None
) -> Iterator[R]:
    """All results in order. The first batch runs here, so a small job starts no thread."""
    for batch in itertools.islice(batches, None if threads == 1 else 1):
        yield from work(batch)
    with local_workers(threads) as workers:
        for results in workers.map(work, zip(batches)):
            yield from results
