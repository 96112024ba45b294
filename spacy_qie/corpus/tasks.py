"""Running the same tasks on this machine's cores or on a Dask cluster."""

import collections
import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

from ..errors import MissingError

T = TypeVar("T")
MOST_THREADS = 8  # by default, since each holds about half a gigabyte


class Workers(NamedTuple):
    executor: Executor
    count: int

    def map(self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """The results in order. Few tasks run ahead, so that memory stays bounded."""
        running: collections.deque[Future[T]] = collections.deque()
        try:
            for arguments in tasks:
                running.append(self.executor.submit(function, *arguments))
                while running and (running[0].done() or len(running) > self.count):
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


@contextlib.contextmanager
def cluster_workers(scheduler: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which repeats the tasks of any that dies."""
    try:
        from distributed import Client
    except ImportError:
        raise MissingError("Dask is not installed: `pip install 'spacy-qie[cluster]'`.") from None
    try:
        client = Client(scheduler, set_as_default=False)
    except (OSError, ValueError):
        raise MissingError(
            f"No Dask scheduler answers at {scheduler}: start `dask scheduler`, or check the address."
        ) from None
    with client:
        yield Workers(client.get_executor(pure=False), max(sum(client.nthreads().values()), 1))
