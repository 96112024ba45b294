"""Running the same tasks on this machine's cores or on a Dask cluster."""

import asyncio
import collections
import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .errors import MissingError

T = TypeVar("T")
MOST_THREADS = 8  # by default, since each holds about half a gigabyte
PATIENCE = 30  # seconds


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


@contextlib.contextmanager
def cluster_workers(scheduler: str, folder: Path) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which repeats the tasks of any that dies."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MissingError("Dask is not installed: `pip install 'spacy-qie[cluster]'`.") from None
    with contextlib.ExitStack() as stack:
        try:
            client = stack.enter_context(Client(scheduler, timeout=PATIENCE, set_as_default=False))
            client.wait_for_workers(1, PATIENCE)
        except (OSError, ValueError, asyncio.TimeoutError):
            raise MissingError(
                f"No Dask scheduler with a worker answers at {scheduler}: "
                "check the address, and start `dask scheduler` and `dask worker`."
            ) from None
        for worker, sees in client.run(os.path.isdir, folder.resolve()).items():
            if not sees:
                raise MissingError(
                    f"The worker {worker} does not see {folder.resolve()}: "
                    "put the index on a file system that all workers mount at the same path."
                )
        try:
            yield Workers(client.get_executor(pure=False), 2 * sum(client.nthreads().values()))
        except (KilledWorker, CancelledError):
            raise MissingError(
                "The cluster stopped counting: check its scheduler and its workers' memory, "
                "and run the same command to go on."
            ) from None
