"""How kernels are compiled, and the hash tables that they read."""

from .insides import allocating_kernel, helper, kernel, prefetch

__all__ = ["allocating_kernel", "helper", "kernel", "prefetch"]
