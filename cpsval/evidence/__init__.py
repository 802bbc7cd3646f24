"""Intervals and verdicts for means of numbers in [0, 1]. Nothing here knows of survival."""
