"""Counting on the workers of a Dask cluster."""

import asyncio
import contextlib
import os
from collections.abc import Iterator
from concurrent.futures import CancelledError
from pathlib import Path

from ..errors import MissingError
from ..workers import Workers

PATIENCE = 30  # seconds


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
