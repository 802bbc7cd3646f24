"""Slow, obvious twins of the kernels, one module a topic."""
