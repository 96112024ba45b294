"""Fewer searches for garbage, while a great many objects are made that stay."""

import contextlib
import gc
from collections.abc import Iterator

_ALLOCATIONS = 200_000  # between two searches


@contextlib.contextmanager
def rare_collection() -> Iterator[None]:
    """The searches are a fifth of importing spaCy or Numba, and a tenth of compiling."""
    before = gc.get_threshold()
    if not 0 < before[0] < _ALLOCATIONS:  # also while another thread is in here
        yield
        return
    gc.set_threshold(_ALLOCATIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
