"""Mondrian conformal predictive systems for censored data."""
