"""Outcomes on the scale of each subject's predicted cumulative hazard, where right curves make them exponential."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import chdtrc, gammaincinv, xlogy

from cpsval.audit.crossfit import Prediction
from cpsval.audit.results import Counts, Estimate, OverTime
from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import WeibullCurves
from cpsval.core.kaplan_meier import kaplan_meier
from cpsval.kernels.types import Bools, Floats, Ints

# Rows are judged until their curve falls to this. Below it, a curve rounded to 0 would outweigh the cohort.
_LEAST_SURVIVAL = 0.01
_LEVELS = np.arange(39, 0, -1) / 40


@dataclass(frozen=True)
class Scores:
    hazard: Floats
    event: Bools

    @classmethod
    def of(cls, predictions: list[Prediction], time: Floats, event: Bools, rng: np.random.Generator) -> Self:
        """A tied event happened somewhere since the cohort's previous time, so it gets a random point of that fall.

        Without this, times in whole months or years would refute the true model.
        """
        distinct, place, counts = np.unique(time, return_inverse=True, return_counts=True)
        previous = np.where(event & (counts[place] > 1), np.append(-1.0, distinct)[place], time)
        survival, seen, share = np.empty(len(time)), event.copy(), rng.random(len(time))
        for prediction in predictions:
            rows, end = prediction.rows, prediction.end
            seen[rows] &= time[rows] <= end
            times = np.column_stack([np.where(seen[rows], previous[rows], time[rows]), time[rows]])
            before, after = prediction.curves.evaluate(np.minimum(times, end)).T
            survival[rows] = after + share[rows] * (before - after)
        return cls(0.0 - np.log(survival.clip(_LEAST_SURVIVAL, 1.0)), seen & (survival >= _LEAST_SURVIVAL))

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.hazard[rows], self.event[rows])

    @property
    def as_outcomes(self) -> tuple[Floats, Bools, Curves]:
        """The time, event and curves that the calibration metrics take."""
        return self.hazard, self.event, WeibullCurves(np.zeros(len(self.hazard)), 1.0)

    def counts(self) -> Counts:
        observed, expected, ratio = int(self.event.sum()), float(self.hazard.sum()), None
        if expected > 1e-9:
            low = gammaincinv(observed, 0.025) if observed else 0.0
            high = gammaincinv(observed + 1, 0.975)
            ratio = Estimate(value=observed / expected, low=low / expected, high=high / expected)
        p_value = chdtrc(1, deviance(np.array(observed), np.array(expected)))
        return Counts(rows=len(self.event), observed=observed, expected=expected, ratio=ratio, p_value=p_value)

    def curve(self) -> OverTime:
        """At the levels that enough rows are followed to."""
        ordered, rows = np.sort(self.hazard), len(self.hazard)
        reach = ordered[-min(rows, max(10, rows // 50))]
        levels = _LEVELS[-np.log(_LEVELS) <= reach]
        variance = np.cumsum(np.diff(ordered, prepend=0.0) / np.arange(rows, 0, -1))
        return OverTime(
            levels=levels.tolist(),
            observed=kaplan_meier(self.hazard, self.event).survival_at(-np.log(levels)).tolist(),
            noise=(levels * np.sqrt(np.interp(-np.log(levels), ordered, variance))).tolist(),
        )


def deviance(observed: Floats, expected: Floats) -> Floats:
    """The likelihood-ratio statistic against a hazard that is off by one factor: χ² on one degree of freedom."""
    return np.maximum(2 * (xlogy(observed, observed / np.maximum(expected, 1e-9)) - observed + expected), 0.0)
