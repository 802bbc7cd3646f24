"""Cox regression, with late entry, tied times, case weights and a ridge. Every Cox fit of the project runs here.

An event that is alone at its time enters by Cox's partial likelihood. Tied events enter by the likelihood of grouped
times, a binomial model with the complementary log-log link, since Breslow's and Efron's rules pull a coefficient
towards 0 where many fail in one period.

References
----------
Cox (1972). Regression models and life-tables. Journal of the Royal Statistical Society B 34, 187–220.
Prentice and Gloeckler (1978). Regression analysis of grouped survival data. Biometrics 34, 57–67.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cpsval.core.cox_risk_sets import Baseline, CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.curves.parametric import hazard_curves
from cpsval.core.errors import UndefinedError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats

MAX_FIT_ROWS = 100_000
_MOST_STEPS = 200
_MOST_NEWTON_TERMS = 100
_MOST_KNOTS = 50
_SETTLED = 3e-4  # a step in log hazard. The error that it leaves is about its square
_LEAST_INFORMATION = 1e-4  # below it, a coefficient of a standardised term is running off to infinity
_NO_FIT = "The Cox model has no finite fit: the events are too few, or the predictions sort them perfectly."


@dataclass(frozen=True, eq=False)
class CoxModel:
    """The model at some coefficients, with the best baseline for them. `terms` has a row for each centred term."""

    sets: CoxRiskSets
    terms: Floats
    coefficients: Floats

    @classmethod
    def fit(cls, sets: CoxRiskSets, terms: Floats, ridge: float = 0.0, start: Floats | None = None) -> Self:
        """Maximise the likelihood less ridge · |coefficients|² / 2. Raises `UndefinedError` if that does not settle."""
        with np.errstate(all="ignore"):
            here = cls(sets, np.ascontiguousarray(terms), np.zeros(len(terms)) if start is None else start)
            if start is not None and here.value < -sets.events.sum() * np.log(sets.total_weight):
                here = here.at(0 * start)  # the start was worse than any model with no effect
            return here._climb(ridge) if ridge and len(terms) > _MOST_NEWTON_TERMS else here._newton(ridge)

    def at(self, coefficients: Floats) -> Self:
        return type(self)(self.sets, self.terms, coefficients)

    @cached_property
    def baseline(self) -> Baseline:
        return self.sets.baseline(np.exp(self.coefficients @ self.terms))

    @cached_property
    def value(self) -> float:
        """The log likelihood. Without ties it is the partial one."""
        value = self.baseline.log_likelihood()
        return value if np.isfinite(value) else -np.inf

    @cached_property
    def gradient(self) -> Floats:
        return self.terms @ self.baseline.residuals

    @cached_property
    def information(self) -> Floats:
        by_row, by_slot = self.baseline.curvature
        return (self.terms * by_row) @ self.terms.T - (self._means * by_slot) @ self._means.T

    @property
    def parameters(self) -> Floats:
        """The log of the whole cumulative hazard where all terms are 0, then the coefficients."""
        return np.append(np.log(self.baseline.steps.sum()), self.coefficients)

    @cached_property
    def influence(self) -> Floats:
        """On `parameters`: a row for each, and a column for each subject, whose weight is included."""
        baseline = self.baseline
        scores = self.terms * baseline.residuals
        for score, means in zip(scores, self._means, strict=True):
            score -= baseline.residuals_times(means)
        on_coefficients = np.linalg.inv(self.information) @ scores
        on_hazard = baseline.residuals_times(baseline.per_curvature(baseline.steps))
        on_hazard -= (self._means @ baseline.steps) @ on_coefficients
        return np.vstack([on_hazard / baseline.steps.sum(), on_coefficients])

    @cached_property
    def _means(self) -> Floats:
        return np.array([self.baseline.means(term) for term in self.terms]).reshape(len(self.terms), self.sets.slots)

    def _loss(self, ridge: float) -> float:
        return ridge * float(self.coefficients @ self.coefficients) / 2 - self.value

    def _newton(self, ridge: float) -> Self:
        """A step that does not gain is halved."""
        here = self
        shrink = 1.0
        least = 0.0 if ridge else _LEAST_INFORMATION * self.sets.total_weight / len(self.sets)
        for _ in range(_MOST_STEPS):
            curvature = here.information + ridge * np.eye(len(self.terms))
            if not np.isfinite(curvature).all() or (np.linalg.eigvalsh(curvature) <= least).any():
                break
            slope = here.gradient - ridge * here.coefficients
            step = np.linalg.solve(curvature, slope)
            if step @ slope <= _SETTLED**2 * self.sets.events.sum():
                return here.at(here.coefficients + step)
            there = here.at(here.coefficients + shrink * step)
            if there._loss(ridge) <= here._loss(ridge):
                here = there
                shrink = 1.0
            else:
                shrink /= 2
        raise UndefinedError(_NO_FIT)

    def _climb(self, ridge: float) -> Self:
        """By gradients alone, since the cost of the information grows with the square of the terms."""
        from scipy.optimize import minimize

        def loss(coefficients: Floats) -> tuple[float, Floats]:
            here = self.at(coefficients)
            return here._loss(ridge), ridge * coefficients - here.gradient

        found = minimize(loss, self.coefficients, jac=True, method="L-BFGS-B", options={"ftol": 1e-12})
        if not found.success:
            raise UndefinedError(_NO_FIT)
        return self.at(found.x)


@dataclass(frozen=True)
class CoxFit:
    """A fit that is kept for prediction. A competing event counts as censored, so its hazard is the one cause's."""

    coefficients: Floats
    times: Floats
    hazard: Floats
    linear: bool  # False where times are so coarse that events happen only at `times`

    @classmethod
    def fit(cls, X: Floats, outcomes: Outcomes) -> Self:
        """For standardised columns. The ridge says that log risk has a variance near 1, however many there are."""
        return cls.of(CoxModel.fit(CoxRiskSets.of(outcomes), X.T, ridge=X.shape[1]), outcomes)

    @classmethod
    def of(cls, model: CoxModel, outcomes: Outcomes) -> Self:
        knots = np.unique(outcomes.time[outcomes.event])
        coarse = 0 < len(knots) <= min(_MOST_KNOTS, outcomes.event.sum() / 2)
        if len(knots) > _MOST_KNOTS:
            # Closer at the ends, where the hazard changes fastest.
            knots = knots[np.rint((len(knots) - 1) * np.sin(np.linspace(0, np.pi / 2, _MOST_KNOTS)) ** 2).astype(int)]
        knots = np.union1d(knots, outcomes.time.max())
        return cls(model.coefficients, knots, model.baseline.hazard_at(knots), not coarse)

    def curves(self, X: Floats) -> Curves:
        return hazard_curves(self.times, self.hazard, X @ self.coefficients, linear=self.linear)
