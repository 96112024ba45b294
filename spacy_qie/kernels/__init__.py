"""How kernels are compiled, and the hash tables that they read."""

from .insides import AHEAD, allocating_kernel, bind, helper, kernel, prefetch

__all__ = ["AHEAD", "allocating_kernel", "bind", "helper", "kernel", "prefetch"]
