"""Risks by a time, given survival to the start of observation. Without late entry that start is time 0."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from cpsval.audit.diagnostics.censoring import Adjustment
from cpsval.audit.reading.cohort import Cohort
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.adjusted import follow_up_of, follow_ups_of
from cpsval.metrics.common.estimate import Design
from cpsval.metrics.common.follow_up import FollowUp


@dataclass(frozen=True)
class Landmark:
    """`outcomes` and `groups` are those of `rows`, which pass `start`."""

    cohort: Cohort
    start: float
    adjustment: Adjustment
    _follow_ups: dict[float, FollowUp] = field(default_factory=dict)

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

    @cached_property
    def design(self) -> Design:
        return Design(self.groups, self.outcomes.weights)

    def follow_up(self, time: float) -> FollowUp:
        if time not in self._follow_ups:
            own = self.adjustment.take(self.rows)
            self._follow_ups[time] = follow_up_of(self.outcomes, time, own.covariates, own.predictions)
        return self._follow_ups[time]

    def follow_ups(self, times: Floats) -> list[FollowUp]:
        own = self.adjustment.take(self.rows)
        return follow_ups_of(self.outcomes, times, own.covariates, own.predictions)
