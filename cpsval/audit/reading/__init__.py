"""A user's files and frames as a cohort."""

from cpsval.audit.reading.inputs import read_inputs, read_new

__all__ = ["read_inputs", "read_new"]
