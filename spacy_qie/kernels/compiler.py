"""How the kernels of the tokenizer and the detector are compiled and loaded.

Those that a pipeline runs allocate nothing: the caller passes the arrays to fill. Then they need
not count references, which takes much time in compiling, and half the time of a call.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from ..garbage import rare_collection

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def helper(function: Any = None, **options: bool) -> Any:
    """A plain function that kernels can call too."""
    register = register_jitable(**_OPTIONS | options)
    return register(function) if function else register


def kernel(function: Callable[..., Any], **options: bool) -> Any:
    """Compile on first use, and keep the result on disk. It must hash no strings."""
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS | options)
    compiled._cache = _QuickCache(function)
    compiled.compile = rare_collection()(compiled.compile)
    return compiled


allocating_kernel = partial(kernel, _nrt=True)


def bind(compiled: Any, *fixed: Any, rest: tuple[Any, ...]) -> Callable[..., Any]:
    """A kernel with its first arguments fixed. The `rest` must have the types of these examples.

    Nothing checks that, since for a sentence Numba's check takes as long as some kernels.
    """
    return partial(compiled.compile(tuple(map(numba.typeof, (*fixed, *rest)))), *fixed)


class _QuickCache(FunctionCache):
    """Numba's own cache first sets up the whole compiler, which is a fifth of our start-up."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
