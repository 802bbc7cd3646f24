"""Columns that look like something other than a covariate: dates, entry times or sampling weights."""

import re

import numpy as np

from cpsval.core.errors import InputError
from cpsval.kernels.types import Bools, Floats

_WRITTEN_DATE = re.compile(
    r"\d{4}-\d\d(-\d\d.*)?|\d{1,4}[-/. ](\d\d?|[^\W\d]{3,9}\.?)[-/. ]\d{1,4}\b.*|\d\d?[A-Za-z]{3}\d{2,4}\b.*"
    r"|[^\W\d]{3,9}\.? \d\d?, \d{4}.*"
)
_DATE_NAME = re.compile(r"date|datum|fecha|timestamp|(\b|_)(dt|dat|dob|dod)(\b|_)|dt$|last.?(contact|seen|visit|alive)")
_NOT_A_DATE = re.compile(r"candidate|update|sedate|validate|predate|mandate|consolidate")
# From 1990 to 2040, as a spreadsheet's days and as Unix seconds and milliseconds.
_COUNTS_SINCE_AN_EPOCH = ((32_874, 51_136), (6.3e8, 2.2e9), (6.3e11, 2.2e12))
_LEAST_DISTINCT = 10
_ENTRY_NAME = re.compile(r"entry|enter|start|begin|trunc|(\b|_)t(ime)?_?0\b")
_AGE = re.compile(r"(\b|_)age")
_BEYOND_CHANCE = 10  # rows that would pass the time, were the column paired with it at random
_WEIGHT_NAME = re.compile(r"w|(wt|wgt|wght|weight)s?")
_SAMPLING_NAME = re.compile(
    r"(.*[ _.-])?(ips?w|(samp|sampl(e|ing)|survey|svy|design|probability|ips?|cc|p)[ _.-]?(wt|wgt|weight)s?)"
    r"([ _.-].*)?|wt(mec|int).*|wtfa|(fnl|final|per)(wt|wgt)"
)


def written_as_dates(labels: list[str]) -> bool:
    """Most of them: a few may say "unknown"."""
    sample = labels[:: len(labels) // 1000 + 1]
    return sum(bool(_WRITTEN_DATE.fullmatch(label)) for label in sample) > 0.8 * len(sample)


def coded_as_dates(name: str, distinct: Floats) -> bool:
    """`distinct` are a column's sorted values. The first and the last may be codes for "unknown"."""
    if len(distinct) < _LEAST_DISTINCT or distinct[1] < 2_200:
        return False
    inner, name = distinct[1:-1], name.casefold()
    if _DATE_NAME.search(_NOT_A_DATE.sub("", name)):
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


class TimeBound:
    """Judges columns that never pass the time. One of them may say when each subject came under observation."""

    def __init__(self, time: Floats, name: str) -> None:
        self._time, self._ordered, self._name = time, np.sort(time), name

    def review(self, name: str, values: Floats, leak: str | None) -> str | None:
        """Ask about a column that looks like an entry time. Else return `leak`, or how else the column leaks."""
        known = ~np.isnan(values)
        values, time = values[known], self._time[known]
        later = int((values > time).sum())
        if later > len(values) / 50 or not len(values) or values.min() < 0 or not values.any():
            return leak
        held_back = np.searchsorted(self._ordered, values).sum() / len(known) >= max(_BEYOND_CHANCE, 50 * later)
        if held_back and np.mean(values == time) > 0.3:
            return leak or "leaks the outcome: it never passes the time and often equals it, like another endpoint"
        both_ages = _AGE.search(name.casefold()) and _AGE.search(self._name.casefold())
        # The time in a larger unit is a leak. An age at entry is nearly the time too, but on the same scale.
        if (
            _ENTRY_NAME.search(name.casefold())
            or both_ages
            or (held_back and (not leak or values.sum() > 0.7 * time.sum()))
        ):
            raise InputError(
                f"The column {name!r} is {'hardly ever' if later else 'never'} later than {self._name!r}, like the "
                "time at which a subject came under observation. Ignoring late entry makes survival look too good. "
                f"If that is what it is, give --entry {name}. If not, give --keep {name} to use it as a covariate, or "
                f"--exclude {name}."
            )
        return leak


def ask_if_weights(name: str, values: Floats, event: Bools) -> None:
    """Body weight is no such column: it takes many values, among those who had the event too."""
    least = values.min()
    if not 0 < least < values.max():
        return
    distinct = np.unique(values)
    codes = np.array_equal(distinct, np.arange(1, len(distinct) + 1))  # of a grade, say, or of the vital status
    named = _WEIGHT_NAME.fullmatch(name.casefold())
    lightest = values == least
    # Some of those sampled for another reason count once too, but in a cohort's own covariate many more would.
    cases_oversampled = lightest[event].mean() >= 0.95 and 2 * lightest[~event].sum() < (~event).sum()
    by_design = len(distinct) <= _LEAST_DISTINCT and distinct[-1] >= 2 * least and not codes
    if cases_oversampled and (named or not codes):
        sign = "those who had the event have its least value, and most others a larger one"
    elif _SAMPLING_NAME.fullmatch(name.casefold()):
        sign = "its name says so"
    elif named and (by_design or abs(values.mean() - 1) < 1e-3):
        sign = "it takes few values" if by_design else "it averages 1"
    else:
        return
    raise InputError(
        f"The column {name!r} looks like sampling weights: {sign}. Ignoring weights makes the observed risk that of "
        f"the sample, not of the population. If that is what it is, give --weight {name}. If not, give --keep {name} "
        f"to use it as a covariate, or --exclude {name}."
    )
