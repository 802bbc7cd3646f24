"""Cox regression with a ridge and Efron's rule for ties.

Scenarios and audits share this fit. It takes late entry, collinear columns, or none at all. A competing event counts as
censored, so the hazard is that of the one cause.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import hazard_curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats

MAX_FIT_ROWS = 100_000
_MOST_STEPS = 50
_MOST_NEWTON_COLUMNS = 100
_MOST_KNOTS = 50
_LARGEST_LOG_RISK = 30.0


@dataclass(frozen=True)
class Expansion:
    """The log partial likelihood around some coefficients."""

    value: float
    gradient: Floats
    hazard: Floats  # the baseline's, cumulative, at each distinct time
    _information: Callable[[], Floats]

    @cached_property
    def information(self) -> Floats:
        """Formed only if asked for: its cost grows with the square of the columns."""
        return self._information()


class PartialLikelihood:
    def __init__(self, X: Floats, outcomes: Outcomes) -> None:
        time, event = outcomes.time, outcomes.event
        order = np.argsort(time, kind="stable")
        self.X, self.event = X[order], event[order]
        self.times, self._starts, self._group = np.unique(time[order], return_index=True, return_inverse=True)
        self._own = self._group[self.event]
        self.events = np.bincount(self._own, minlength=len(self.times))
        # The share of the tied events that has left the risk set before each of them.
        self._left = (np.arange(len(self._own)) - np.searchsorted(self._own, self._own)) / self.events[self._own]
        # How many of the distinct times each row misses by entering late.
        self._missed = None if outcomes.entry is None else np.searchsorted(self.times, outcomes.entry[order], "right")
        if self._missed is not None:
            self._missed = np.minimum(self._missed, self._group + 1)
            self._by_entry = np.argsort(-self._missed, kind="stable")
            self._waiting = np.searchsorted(-self._missed[self._by_entry], -self._own)

    def expand(self, coefficients: Floats) -> Expansion:
        log_risk = (self.X @ coefficients).clip(-_LARGEST_LOG_RISK, _LARGEST_LOG_RISK)
        risk = np.exp(log_risk)
        # With late entry the sum is a difference, which rounding must not take below the event's own share.
        at_risk = np.maximum(self._risk_sets(risk[:, None])[:, 0], risk[self.event] * (1.0 - self._left))
        hazard = np.bincount(self._own, 1 / at_risk, len(self.times)).cumsum()
        spared = np.bincount(self._own, self._left / at_risk, len(self.times))
        expected = risk * (hazard[self._group] - self.event * spared[self._group])
        if self._missed is not None:
            expected -= risk * np.append(0.0, hazard)[self._missed]

        def information() -> Floats:
            means = self._risk_sets(risk[:, None] * self.X) / at_risk[:, None]
            return (self.X.T * expected) @ self.X - means.T @ means

        value = float(log_risk[self.event].sum() - np.log(at_risk).sum())
        return Expansion(value, (self.event - expected) @ self.X, hazard, information)

    def maximise(self, ridge: float) -> tuple[Floats, Expansion]:
        """Newton's method. A step that does not gain is halved."""
        if self.X.shape[1] > _MOST_NEWTON_COLUMNS:
            return self._maximise_by_gradient(ridge)
        coefficients, shrink = np.zeros(self.X.shape[1]), 1.0
        here = self.expand(coefficients)
        for _ in range(_MOST_STEPS):
            curvature = here.information + ridge * np.eye(len(coefficients))
            step = shrink * np.linalg.solve(curvature, here.gradient - ridge * coefficients)
            if np.abs(step).max(initial=0.0) < 1e-5:
                break
            moved = coefficients + step
            there = self.expand(moved)
            if there.value - here.value >= ridge * (moved @ moved - coefficients @ coefficients) / 2:
                coefficients, here, shrink = moved, there, 1.0
            else:
                shrink /= 2
        return coefficients, here

    def _maximise_by_gradient(self, ridge: float) -> tuple[Floats, Expansion]:
        from scipy.optimize import minimize

        def loss(coefficients: Floats) -> tuple[float, Floats]:
            here = self.expand(coefficients)
            return ridge * float(coefficients @ coefficients) / 2 - here.value, ridge * coefficients - here.gradient

        best = minimize(loss, np.zeros(self.X.shape[1]), jac=True, method="L-BFGS-B", options={"ftol": 1e-11}).x
        return best, self.expand(best)

    def breslow_hazard(self, coefficients: Floats) -> Floats:
        """The cumulative baseline with tied events at risk together, as lifelines and scikit-survival give it."""
        risk = np.exp((self.X @ coefficients).clip(-_LARGEST_LOG_RISK, _LARGEST_LOG_RISK))
        at_risk = self._risk_sets(risk[:, None])[np.searchsorted(self._own, self._own), 0]
        return np.bincount(self._own, 1 / at_risk, len(self.times)).cumsum()

    def _risk_sets(self, values: Floats) -> Floats:
        """For each event, the sum of `values` over the rows at risk."""
        later = np.add.reduceat(values, self._starts)[::-1].cumsum(axis=0)[::-1]
        tied = np.add.reduceat(values * self.event[:, None], self._starts)
        sums = later[self._own] - self._left[:, None] * tied[self._own]
        if self._missed is not None:
            sums -= np.vstack([np.zeros(values.shape[1]), values[self._by_entry].cumsum(axis=0)])[self._waiting]
        return sums


@dataclass(frozen=True)
class CoxFit:
    coefficients: Floats
    times: Floats
    hazard: Floats
    linear: bool  # False where times are so coarse that events happen only at `times`

    @classmethod
    def fit(cls, X: Floats, outcomes: Outcomes) -> Self:
        """For standardised columns. The ridge says that log risk has a variance near 1, however many there are."""
        likelihood = PartialLikelihood(X, outcomes)
        coefficients, best = likelihood.maximise(ridge=X.shape[1])
        knots = np.flatnonzero(likelihood.events)
        coarse = 0 < len(knots) <= min(_MOST_KNOTS, outcomes.event.sum() / 2)
        if len(knots) > _MOST_KNOTS:
            # Closer at the ends, where the hazard changes fastest.
            knots = knots[np.rint((len(knots) - 1) * np.sin(np.linspace(0, np.pi / 2, _MOST_KNOTS)) ** 2).astype(int)]
        knots = np.union1d(knots, len(likelihood.times) - 1)
        return cls(coefficients, likelihood.times[knots], best.hazard[knots], not coarse)

    def curves(self, X: Floats) -> Curves:
        return hazard_curves(self.times, self.hazard, X @ self.coefficients, linear=self.linear)
