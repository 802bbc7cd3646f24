"""Measures of one prediction a subject, at one horizon."""
