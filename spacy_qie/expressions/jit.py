"""How the parts of the detector's kernel are compiled."""

from numba import njit

# Only kernels call a helper, so it needs no wrappers. It allocates nothing, so it need not count
# references to its arrays. Both save time in compiling, and the second also in running.
OPTIONS = {"no_cfunc_wrapper": True, "no_cpython_wrapper": True, "_nrt": False}
helper = njit(error_model="numpy", **OPTIONS)
