"""Workers in other processes, for work that holds the GIL."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import AbstractContextManager
from typing import Any

from .errors import QieError
from .workers import Workers

Start = Callable[[], AbstractContextManager[Callable[[Any], list[Any]]]]
_work: Callable[[Any], list[Any]]


def in_processes(
    start: Start, unpack: Callable[[Any], Any], batches: Iterable[Any], count: int
) -> Iterator[Any]:
    """All results in order. Each process calls `start` once, for the function that works."""
    try:
        with ProcessPoolExecutor(count, None, _start, (start,)) as pool:
            for results in Workers(pool, 2 * count).map(_run, ((unpack, each) for each in batches)):
                yield from results
    except BrokenProcessPool:
        raise QieError("A worker process was killed: try fewer `processes=`.") from None


def _start(start: Start) -> None:
    global _work
    _work = start().__enter__()  # for as long as the process lives
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # it would wait for ever for threads that only the parent has
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(unpack: Callable[[Any], Any], batch: Any) -> list[Any]:
    return _work(unpack(batch))
