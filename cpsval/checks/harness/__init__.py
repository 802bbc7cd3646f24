"""Fitting a method on a block of replicates, and collecting its answers."""
