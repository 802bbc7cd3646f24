"""Columns of dates, in words or in numbers. A date of last contact gives the follow-up time away."""

import re

import numpy as np

from cpsval.kernels.types import Floats

_WRITTEN = re.compile(
    r"\d{4}-\d\d(-\d\d.*)?|\d{1,4}[-/. ](\d\d?|[^\W\d]{3,9}\.?)[-/. ]\d{1,4}\b.*|\d\d?[A-Za-z]{3}\d{2,4}\b.*"
    r"|[^\W\d]{3,9}\.? \d\d?, \d{4}.*"
)
_NAME = re.compile(r"date|datum|fecha|timestamp|(\b|_)(dt|dat|dob|dod)(\b|_)|dt$|last.?(contact|seen|visit|alive)")
_NOT_A_DATE = re.compile(r"candidate|update|sedate|validate|predate|mandate|consolidate")
# From 1990 to 2040, as a spreadsheet's days and as Unix seconds and milliseconds.
_COUNTS_SINCE_AN_EPOCH = ((32_874, 51_136), (6.3e8, 2.2e9), (6.3e11, 2.2e12))
_LEAST_DISTINCT = 10


def written_as_dates(labels: list[str]) -> bool:
    """Most of them: a few may say "unknown"."""
    sample = labels[:: len(labels) // 1000 + 1]
    return sum(bool(_WRITTEN.fullmatch(label)) for label in sample) > 0.8 * len(sample)


def coded_as_dates(name: str, distinct: Floats) -> bool:
    """`distinct` are a column's sorted values. The first and the last may be codes for "unknown"."""
    if len(distinct) < _LEAST_DISTINCT or distinct[1] < 2_200:
        return False
    inner, name = distinct[1:-1], name.casefold()
    if _NAME.search(_NOT_A_DATE.sub("", name)):
        return True
    if any(low <= inner[0] and inner[-1] <= high for low, high in _COUNTS_SINCE_AN_EPOCH):
        return bool((inner % 10).any() or inner[0] > 1e8)  # round figures are sums of money
    if inner[-1] > 1e8 or (inner % 1).any():
        return False
    first, middle, last = inner // 10_000, inner // 100 % 100, inner % 100
    day_first, month_first, year_last = inner // 1_000_000, inner // 10_000 % 100, inner % 10_000
    return (
        _is_calendar(first, middle, last)
        or _is_calendar(inner // 100, last, np.ones(1))
        or _is_calendar(year_last, month_first, day_first)
        or _is_calendar(year_last, day_first, month_first)
    )


def _is_calendar(year: Floats, month: Floats, day: Floats) -> bool:
    parts = (year, 1900, 2100), (month, 1, 12), (day, 1, 31)
    return all(low <= part.min() and part.max() <= high for part, low, high in parts)
