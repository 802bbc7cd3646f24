"""Slow, obvious versions of the kernels, one module a topic."""
