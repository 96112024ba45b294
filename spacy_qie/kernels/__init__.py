"""How kernels are compiled, and the hash tables that they read."""

from .insides import allocating_kernel, bind, helper, kernel, prefetch

__all__ = ["allocating_kernel", "bind", "helper", "kernel", "prefetch"]
