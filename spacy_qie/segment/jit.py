"""How the kernels of the tokenizer and the detector are compiled and loaded."""

from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# Only kernels call a helper, so it needs no wrappers. It allocates nothing, so it need not count
# references to its arrays. Both save time in compiling, and the second also in running.
OPTIONS = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True, "_nrt": False}
helper = njit(error_model="numpy", **OPTIONS)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the result on disk. It must hash no strings."""
    compiled: Any = njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = _QuickCache(function)
    return compiled


class _QuickCache(FunctionCache):
    """Numba's own cache first sets up the whole compiler, which is a fifth of our start-up."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
