"""Calibrators on real cohorts whose outcomes are known up to a horizon, under censoring that we add."""
