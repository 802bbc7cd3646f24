"""The models to audit, each as whole curves, however it came."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cpsval.audit.fitting import cross_fitted_curves, log_hazard, standardised, thin
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import Kind
from cpsval.audit.times import few_times
from cpsval.core.cox import MAX_FIT_ROWS
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints

MAX_MODELS = 20
_KNOTS = 40
_MOST_HAZARD = 20.0
_COARSEST_ROUNDING = 0.01


@dataclass(frozen=True)
class Predictor:
    name: str
    kind: Kind
    curves: Curves
    predicted: Floats | None = None  # its times, if they are too few for whole curves
    column: Floats | None = None  # the risk or the score, as it was given

    def log_hazard(self, time: float) -> Floats:
        """Standardised, as one column."""
        return standardised(log_hazard(self.curves, time))


def predictors_of(cohort: Cohort, fold: Ints) -> list[Predictor]:
    """The curves, then the risks, then the scores. With none of them, a Cox model of the covariates."""
    if len(cohort.risks) + len(cohort.scores) > MAX_MODELS:
        raise InputError(f"An audit compares at most {MAX_MODELS} risks and scores. Give fewer.")
    outcomes = cohort.outcomes
    rows = thin(np.arange(len(cohort)), MAX_FIT_ROWS)
    found = []
    if (curves := cohort.curves) is not None:
        if (times := few_times(curves, outcomes)) is not None:
            curves = FilledCurves.through(times, curves.evaluate(times[None]), outcomes, rows)
        found.append(Predictor("the curves", "curves", curves, times))
    for name, risk in cohort.risks.items():
        times = np.array([cohort.horizon], float)
        filled = FilledCurves.through(times, 1.0 - unrounded(risk, risk)[:, None], outcomes, rows)
        found.append(Predictor(name, "risk", filled, times, risk))
    for name, score in cohort.scores.items():
        found.append(Predictor(name, "score", cross_fitted_curves(standardised(score), outcomes, fold), column=score))
    return found or [Predictor("the Cox model", "cox", cross_fitted_curves(cohort.covariates.X, outcomes, fold))]


def unrounded(risk: Floats, like: Floats) -> Floats:
    """A risk of 0 was rounded to it. It stands for a third of the least other risk in `like`, or of 1%. So for 1."""
    inner = like[(like > 0) & (like < 1)]
    lowest = inner.min(initial=_COARSEST_ROUNDING) / 3
    highest = 1 - (1 - inner).min(initial=_COARSEST_ROUNDING) / 3
    return np.select([risk == 0, risk == 1], [lowest, highest], risk)


@dataclass(frozen=True, eq=False, repr=False)
class FilledCurves(Curves):
    """Whole curves through predictions at a few times.

    Each cumulative hazard is linear between those times, on a clock that runs as the cohort's own hazard does.
    """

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
        return cls(_falling(times, survival), knots, clock)

    def for_others(self, survival: Floats) -> Self:
        """The same shape through other subjects' predictions."""
        return replace(self, hazards=_falling(self.hazards.grid, survival))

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


def _falling(times: Floats, survival: Floats) -> SurvivalCurves:
    hazard = -np.log(np.maximum(survival, np.exp(-_MOST_HAZARD)))
    return SurvivalCurves.trusted(times, 1.0 - hazard / _MOST_HAZARD, "linear")


def _breslow(outcomes: Outcomes, risk: Floats, after: float, until: Floats) -> Floats:
    """The baseline's rise from `after` to each of `until`. A competing event leaves its row at risk."""
    time = np.where(outcomes.ended & ~outcomes.event, np.inf, outcomes.time)
    sets = CoxRiskSets.of(replace(outcomes, time=time, event=outcomes.event & (time > after)), grouped=False)
    return sets.baseline(risk).hazard_at(until)
