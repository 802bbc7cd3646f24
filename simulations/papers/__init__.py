"""Reproductions of the Mondrian CPS paper and of the CSD-iPOT comparison on public data."""
