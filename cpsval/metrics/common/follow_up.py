"""Who was at risk when, up to a horizon, and the weights that undo censoring and late entry.

A slot is a time by the horizon at which some row ends, by any cause. One more slot ends the rows that pass the
horizon, among them those censored exactly at it. A row that ends in a slot stands for S(before it) / (rows at risk) of
the population, where S is the all-cause Kaplan–Meier curve. Without late entry that is 1 / (n G(Y−)). With
sampling weights, each row counts that many times.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import check_horizon
from cpsval.core.errors import UndefinedError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.horizon import assign_slots
from cpsval.kernels.product_limit import key_of, pack
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.metrics.common.estimate import Estimate
from cpsval.metrics.common.ranks import sort_keys, sum_by


@dataclass(frozen=True, eq=False)
class FollowUp:
    """Arrays by row are in the order of the outcomes."""

    outcomes: Outcomes
    horizon: float
    order: Ints  # the rows by time, censored ones last
    first: Ints | None  # a row is at risk in the slots from `first`, or else from 0, ...
    stop: Ints  # ... up to but not including `stop`
    ending: Floats | Ints  # by slot
    at_risk: Floats | Ints  # by slot

    @classmethod
    def of(cls, outcomes: Outcomes, horizon: float) -> Self:
        keys, order = sort_keys(pack(outcomes.time, outcomes.ended))
        stop, first = np.empty(len(keys), np.int64), None
        early = int(np.searchsorted(keys, np.uint64(key_of(horizon, True))))
        times, ending, at_risk = assign_slots(keys, order, early, stop)
        if outcomes.entry is not None:
            first = np.searchsorted(np.append(times, horizon), outcomes.entry, side="right")
            at_risk = at_risk - sums_from(np.bincount(first, minlength=len(ending) + 1))[1:]
            ending[-1] = at_risk[-1]
        counted = cls(outcomes, horizon, order, first, stop, ending, at_risk)
        if outcomes.weights is None:
            return counted
        weights = outcomes.weights
        ends = sum_by(stop, weights * (counted.ended | counted.passed), len(ending) + 1)[1:]
        # Where the counts say that nobody is left, rounding must not say otherwise.
        return replace(
            counted, ending=ends, at_risk=np.where(at_risk > ending, counted.sets.over_risk_sets(weights), ends)
        )

    @classmethod
    def checked(cls, outcomes: Outcomes, horizon: float) -> Self:
        """With an event by the horizon, and someone followed to it."""
        follow_up = cls.of(outcomes, check_horizon(horizon) + 0.0)
        if not follow_up.case.any():
            raise UndefinedError(
                f"There is no event by the horizon {follow_up.horizon:g}. Give a later one, in the unit of the times."
            )
        _ = follow_up.slot_mass  # refuses a horizon past follow-up
        return follow_up

    def __len__(self) -> int:
        return len(self.stop)

    @cached_property
    def passed(self) -> Bools:
        """Seen to pass the horizon."""
        passed = self.stop == len(self.ending)
        return passed if self.first is None else passed & (self.first < self.stop)

    @cached_property
    def case(self) -> Bools:
        """Had the event by the horizon."""
        return self.outcomes.event & (self.stop < len(self.ending))

    @cached_property
    def ended(self) -> Bools:
        """Had an event of any cause by the horizon."""
        return self.outcomes.ended & (self.stop < len(self.ending))

    @cached_property
    def sets(self) -> CoxRiskSets:
        """Those of the event's own hazard, which a competing event leaves."""
        return CoxRiskSets(len(self.ending), self.first, self.stop, self.case, self.outcomes.weights)

    @cached_property
    def slot_mass(self) -> Floats:
        """The share of the population that a row of weight 1 stands for, if it ends in the slot."""
        if not self.at_risk[-1]:
            raise UndefinedError(
                f"The horizon {self.horizon:g} is past follow-up: nobody is at risk then, and the last time is "
                f"{self.outcomes.time.max():g}. Give an earlier horizon, in the unit of the times."
            )
        survival = np.cumprod(1.0 - self.ending[:-1] / self.at_risk[:-1])
        if len(survival) and survival[-1] == 0:
            when = self.outcomes.time[self.stop == survival.argmin() + 1].min()
            raise UndefinedError(
                f"Everyone at risk at time {when:g} has an event then, so the rows that enter later get no weight. "
                "Judge survival from a later time, by which more rows have entered: raise every entry to that time."
            )
        return np.append(1.0, survival) / self.at_risk

    @cached_property
    def mass(self) -> Floats:
        """Each row's share of the population. It is 0 where the status at the horizon is unknown."""
        return self.weighted(np.append(0.0, self.slot_mass).take(self.stop) * (self.ended | self.passed))

    @cached_property
    def outcome(self) -> Floats:
        """With `mass`, it stands for each row's event by the horizon."""
        return self.case.astype(float)

    @cached_property
    def shares(self) -> Floats:
        """Each row's share of the population, for what is known of every row. Censoring does not change it."""
        if self.first is not None:
            return self.mass
        weights = self.weighted(np.ones(len(self)))
        return weights / weights.sum()

    @property
    def unreachable(self) -> float:
        """The share of the population with almost no chance of being seen at the horizon."""
        return 0.0

    @cached_property
    def observed(self) -> Estimate:
        """The risk by the horizon."""
        return self.mean(1.0, 0.0)

    def weighted(self, values: Floats) -> Floats:
        return values if self.outcomes.weights is None else values * self.outcomes.weights

    def mean(self, if_case: Any, if_not: Any) -> Estimate:
        """The population's mean of something that has one value with the event by the horizon, and one without."""
        values = np.where(self.case, if_case, if_not)
        value = float(self.mass @ values)
        by_mass = self.mass * (values - value)
        by_slot = sum_by(self.stop, by_mass, len(self.ending) + 1)[1:]
        return Estimate(value, by_mass + self.influence_through_slots(by_slot))

    def plain_mean(self, values: Floats) -> Estimate:
        """The population's mean of something known for every row."""
        if self.first is not None:
            return self.mean(values, values)
        value = float(self.shares @ values)
        return Estimate(value, self.shares * (values - value))

    def influence_through_slots(self, by_slot_mass: Floats) -> Floats:
        """Each row's influence on a figure through `slot_mass`, from the figure's derivative by its logarithm."""
        later = np.append(sums_from(by_slot_mass)[1:] / (self.at_risk - self.ending)[:-1], 0.0)
        exposure = self.sets.while_at_risk((later * self.ending - by_slot_mass) / self.at_risk)
        return self.weighted(exposure - self.ended * later[self.stop - 1])


def sums_from(values: NDArray[Any]) -> NDArray[Any]:
    """The sum of each entry and all later ones."""
    return np.cumsum(values[::-1])[::-1]
