"""Whole curves through predictions at a few times. Between those times they take the cohort's own shape."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints

_KNOTS = 40
_MOST_HAZARD = 20.0


@dataclass(frozen=True, eq=False, repr=False)
class FilledCurves(Curves):
    """Each cumulative hazard is linear between the predicted times, on a clock that runs as the cohort's hazard."""

    hazards: SurvivalCurves  # 1 − cumulative hazard / _MOST_HAZARD, which falls from 1 as a curve does
    knots: Floats
    clock: Floats  # at each knot; it is right at every predicted time

    @classmethod
    def through(cls, times: Floats, survival: Floats, outcomes: Outcomes, rows: Ints) -> Self:
        """The shape is Breslow's on `rows`, with each subject's predicted hazard over a step as its risk."""
        hazard = -np.log(np.maximum(survival, np.exp(-_MOST_HAZARD)))
        seen, edges = outcomes[rows], np.append(0.0, times)
        events = seen.time[seen.event & (seen.time < times[-1])]
        inner = np.quantile(events, np.linspace(0, 1, _KNOTS), method="nearest") if len(events) else []
        knots = np.union1d(inner, edges)
        clock = knots.copy()
        for step in np.unique(np.searchsorted(times, np.setdiff1d(knots, edges))):
            low, high = edges[step : step + 2]
            risk = hazard[rows, step] - (hazard[rows, step - 1] if step else 0.0) + 1e-9
            inside = (knots > low) & (knots <= high)
            shape = _breslow(seen, risk, low, knots[inside])
            # A little of the straight line keeps the clock running where there were no events.
            clock[inside] = 0.99 * (low + (high - low) * shape / shape[-1]) + 0.01 * knots[inside]
        clock[np.isin(knots, edges)] = np.unique(edges)
        return cls(SurvivalCurves.trusted(times, 1.0 - hazard / _MOST_HAZARD, "linear"), knots, clock)

    @property
    def grid(self) -> Floats:
        return self.knots

    @property
    def follow_up(self) -> float:
        return float(self.knots[-1])

    def __len__(self) -> int:
        return len(self.hazards)

    def evaluate(self, times: Floats) -> Floats:
        falling = self.hazards.evaluate(np.interp(times, self.knots, self.clock, left=-1.0))
        return np.exp(_MOST_HAZARD * (falling - 1.0))

    def invert(self, targets: Floats) -> Floats:
        reached = self.hazards.invert(1.0 + np.log(np.maximum(targets, 1e-300)) / _MOST_HAZARD)
        return np.where(np.isinf(reached), np.inf, np.interp(reached, self.clock, self.knots))

    def take(self, rows: Ints | slice) -> Self:
        return replace(self, hazards=self.hazards.take(rows))


def _breslow(outcomes: Outcomes, risk: Floats, after: float, until: Floats) -> Floats:
    """The baseline's rise from `after` to each of `until`. A competing event leaves its row at risk."""
    time = np.where(outcomes.ended & ~outcomes.event, np.inf, outcomes.time)
    sets = CoxRiskSets.of(replace(outcomes, time=time, event=outcomes.event & (time > after)), grouped=False)
    return sets.baseline(risk).hazard_at(until)
