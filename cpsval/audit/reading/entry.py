"""Columns that never pass the time. One of them may say when each subject came under observation."""

import re

import numpy as np

from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats

_NAME = re.compile(r"entry|enter|start|begin|trunc|(\b|_)t(ime)?_?0\b")
_AGE = re.compile(r"(\b|_)age")
_BEYOND_CHANCE = 10  # rows that would pass the time, were the column paired with it at random


class TimeBound:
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
        if _NAME.search(name.casefold()) or both_ages or (held_back and (not leak or values.sum() > 0.7 * time.sum())):
            raise InputError(
                f"The column {name!r} is {'hardly ever' if later else 'never'} later than {self._name!r}, like the "
                "time at which a subject came under observation. Ignoring late entry makes survival look too good. "
                f"If that is what it is, give --entry {name}. If not, give --keep {name} to use it as a covariate, or "
                f"--exclude {name}."
            )
        return leak
