"""Conformal methods, their adapters, and the negative controls."""
