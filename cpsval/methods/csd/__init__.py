"""Conformalized survival distributions: CSD and CSD-iPOT."""
