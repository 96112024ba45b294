"""How kernels are compiled, and the hash tables that they read."""
