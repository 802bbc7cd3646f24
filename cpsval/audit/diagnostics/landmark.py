"""Risks by a time, given survival to the start of observation. Without late entry that start is time 0."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cpsval.audit.crossfit import Predicted
from cpsval.audit.reading.cohort import Cohort
from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.follow_up import FollowUp


@dataclass(frozen=True)
class Landmark:
    """`outcomes` and `groups` are those of `rows`, which pass `start`."""

    cohort: Cohort
    start: float
    censoring: Curves | None  # only without late entry

    @cached_property
    def rows(self) -> slice:
        return slice(np.searchsorted(self.cohort.outcomes.time, self.start, side="right") if self.start else 0, None)

    @cached_property
    def outcomes(self) -> Outcomes:
        own = self.cohort.outcomes[self.rows]
        return own if own.entry is None else replace(own, entry=np.maximum(own.entry, self.start))

    @cached_property
    def groups(self) -> Ints | None:
        return None if self.cohort.groups is None else self.cohort.groups[self.rows]

    def follow_up(self, time: float) -> FollowUp:
        return FollowUp.of(self.outcomes, time, self.censoring)

    def risks(self, predicted: Predicted, times: Floats) -> Floats:
        """For every row of the cohort, as (rows, times)."""
        survival = predicted.survival(times)
        if self.start:
            survival /= np.maximum(predicted.survival(np.array([self.start])), 1e-300)
        return np.subtract(1.0, survival, out=survival).clip(0.0, 1.0, out=survival)
