"""Defaults that several layers share."""

CONFIDENCE = 0.9  # of a bound, unless another is asked for; reports and audits measure bounds at it
