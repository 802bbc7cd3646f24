"""The risk by the horizon if those who left had γ times the hazard of like subjects who stayed.

No data can show γ. The hazard of those who stayed is seen, though, and so each γ gives every leaver a chance of the
event between leaving and the horizon. At γ = 1 that gives the Kaplan–Meier or Aalen–Johansen estimate. The hazard of a
competing event is left as it is. The idea of bounding the ratio of hazards is Slud and Rubinstein's (1983).
"""

from dataclasses import replace
from typing import Any

import numpy as np

from cpsval.audit.results import MOST_DEPENDENCE, Sensitivity, Tipping
from cpsval.core.aalen_johansen import competing_as_event
from cpsval.core.cox import CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.residuals import events_after_leaving
from cpsval.kernels.types import Bools, Floats
from cpsval.metrics.common.estimate import Interval

_LEVELS = 8  # of the hazard, among leavers who are not all alike
_HALVINGS = 12


class Leavers:
    def __init__(self, outcomes: Outcomes, horizon: float, observed: float, closed: Bools, like: Floats | None) -> None:
        """`closed` marks the rows whose follow-up the study itself ended. `like` are columns that tell who is alike."""
        self._observed = observed
        left = ~outcomes.ended & (outcomes.time < horizon) & ~closed
        self._count = int(left.sum())
        cut = outcomes.cut_at(horizon)
        sets = CoxRiskSets.of(cut)
        relative = np.ones(len(cut))
        if like is not None:
            relative = np.exp(like @ CoxModel.fit(sets, like.T, ridge=like.shape[1]).coefficients)
        times = np.unique(cut.time[cut.ended])
        self._steps = _hazard_steps(cut, relative, times)
        self._other_steps = np.zeros(len(times))
        if cut.competing is not None:
            self._other_steps = _hazard_steps(competing_as_event(cut), np.ones(len(cut)), times)
        # Leavers are gathered by their hazard, and by the first of the times that they missed.
        share = _shares(outcomes)[left]
        level = (
            np.argsort(relative[left], kind="stable").argsort()
            * (1 if like is None else _LEVELS)
            // max(self._count, 1)
        )
        missed = np.searchsorted(times, cut.time[left], side="right")
        self._levels: list[tuple[Any, Any]] = [
            (np.average(relative[left][own], weights=share[own]), np.bincount(missed[own], share[own], len(times) + 1))
            for own in (level == number for number in np.unique(level))
        ]
        self._as_others = self._later_events(1.0)

    def risk(self, factor: float) -> float:
        return float(np.clip(self._observed + self._later_events(factor) - self._as_others, 0.0, 1.0))

    def within(self, dependence: float) -> Sensitivity:
        observed = self.risk(1 / dependence), self.risk(dependence)
        return Sensitivity(dependence=dependence, left=self._count, observed=observed)

    def tipping(self, ratio: Interval, dependence: float) -> Tipping:
        """The interval of observed/expected is taken to move in proportion to the observed risk."""

        def side(factor: float) -> int:
            moved = self.risk(factor) / self._observed
            return int(ratio.low * moved > 1) - int(ratio.high * moved < 1)

        def changes(bound: float) -> bool:
            return side(bound) != as_it_is or side(1 / bound) != as_it_is

        as_it_is = side(1.0)
        lowest, highest = (
            ratio.estimate * self.risk(factor) / self._observed for factor in (1 / dependence, dependence)
        )
        if not changes(MOST_DEPENDENCE):
            return Tipping(ratios=(lowest, highest), dependence=None)
        low, high = 1.0, MOST_DEPENDENCE
        for _ in range(_HALVINGS):
            middle = (low * high) ** 0.5
            low, high = (low, middle) if changes(middle) else (middle, high)
        return Tipping(ratios=(lowest, highest), dependence=high)

    def _later_events(self, factor: float) -> float:
        """The share of the cohort that has the event between leaving and the horizon."""
        hazard = factor * self._steps
        return sum(events_after_leaving(leaving, own * hazard, self._other_steps) for own, leaving in self._levels)


def _hazard_steps(outcomes: Outcomes, relative: Floats, times: Floats) -> Floats:
    """At each time, for a row whose relative hazard is 1. With all rows alike it is −log(1 − events / at risk)."""
    sets = CoxRiskSets.of(outcomes)
    assert sets.times is not None
    weights = np.ones(len(sets)) if sets.weights is None else sets.weights
    at_risk = sets.over_risk_sets(weights)
    failing = np.minimum(sets.events / at_risk, 1 - 1e-12)
    steps = np.zeros(len(times))
    steps[np.searchsorted(times, sets.times)] = -np.log1p(-failing) * at_risk / sets.over_risk_sets(weights * relative)
    return steps


def _shares(outcomes: Outcomes) -> Floats:
    """Of the population, for each row. With late entry, by the product-limit curve of leaving in any way."""
    weights = np.ones(len(outcomes)) if outcomes.weights is None else outcomes.weights
    if outcomes.entry is None:
        return weights / weights.sum()
    sets = CoxRiskSets.of(replace(outcomes, event=np.ones(len(outcomes), bool), competing=None))
    at_risk = sets.over_risk_sets(weights)
    before = np.append(1.0, np.cumprod(1 - sets.events / at_risk)[:-1])
    return weights * (before / at_risk)[sets.stop - 1]
