"""Cox regression, with late entry, tied times, case weights and a ridge. Every Cox fit of the project runs here.

An event that is alone at its time enters by Cox's partial likelihood. Tied events enter by the likelihood of grouped
times, a binomial model with the complementary log-log link, since Breslow's and Efron's rules pull a coefficient
towards 0 where many fail in one period.

References
----------
Cox (1972). Regression models and life-tables. Journal of the Royal Statistical Society B 34, 187–220.
Prentice and Gloeckler (1978). Regression analysis of grouped survival data. Biometrics 34, 57–67.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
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
_NO_FIT = "The regression has no finite fit: the events are too few, or the predictions sort them perfectly."


class Regression(ABC):
    """A model at some coefficients, which Newton's method moves to the root of its score."""

    coefficients: Floats

    def at(self, coefficients: Floats) -> Self:
        return replace(self, coefficients=coefficients)  # type: ignore[type-var]  # every subclass is a dataclass

    @abstractmethod
    def loss(self) -> float:
        """What every step must lower."""

    @abstractmethod
    def derivatives(self) -> tuple[Floats, Floats]:
        """The score, and minus its derivative."""

    def solved(self, events: float, unit: float) -> Self:
        """`events` is the weight of all events, and `unit` that of one row. A step that does not gain is halved."""
        here = self
        shrink = 1.0
        for _ in range(_MOST_STEPS):
            slope, curvature = here.derivatives()
            if not np.isfinite(curvature).all() or (np.linalg.eigvalsh(curvature) <= _LEAST_INFORMATION * unit).any():
                break
            step = np.linalg.solve(curvature, slope)
            if step @ slope <= _SETTLED**2 * events:
                return here.at(here.coefficients + step)
            there = here.at(here.coefficients + shrink * step)
            if there.loss() <= here.loss():
                here = there
                shrink = 1.0
            else:
                shrink /= 2
        raise UndefinedError(_NO_FIT)


@dataclass(frozen=True, eq=False)
class CoxModel(Regression):
    """The model at some coefficients, with the best baseline for them. `terms` has a row for each centred term."""

    sets: CoxRiskSets
    terms: Floats
    coefficients: Floats
    ridge: float = 0.0

    @classmethod
    def fit(cls, sets: CoxRiskSets, terms: Floats, ridge: float = 0.0, start: Floats | None = None) -> Self:
        """Maximise the likelihood less ridge · |coefficients|² / 2. Raises `UndefinedError` if that does not settle."""
        with np.errstate(all="ignore"):
            here = cls(sets, np.ascontiguousarray(terms), np.zeros(len(terms)) if start is None else start, ridge)
            if start is not None and here.value < -sets.events.sum() * np.log(sets.total_weight):
                here = here.at(0 * start)  # the start was worse than any model with no effect
            if ridge and len(terms) > _MOST_NEWTON_TERMS:
                return here._climb()
            return here.solved(sets.events.sum(), 0.0 if ridge else sets.total_weight / len(sets))

    def loss(self) -> float:
        return self.ridge * float(self.coefficients @ self.coefficients) / 2 - self.value

    def derivatives(self) -> tuple[Floats, Floats]:
        return self.gradient - self.ridge * self.coefficients, self.information + self.ridge * np.eye(len(self.terms))

    @cached_property
    def risk(self) -> Floats:
        return np.exp(self.coefficients @ self.terms)

    @cached_property
    def baseline(self) -> Baseline:
        return self.sets.baseline(self.risk)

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
        steps = self.baseline.steps
        return np.vstack([self.influence_on(steps / steps.sum(), np.zeros(len(self.terms))), self._on_coefficients])

    def influence_on(self, by_log_step: Floats, by_coefficient: Floats) -> Floats:
        """Each subject's influence, through this fit, on a figure with these derivatives."""
        on_steps = self.baseline.residuals_times(self.baseline.per_curvature(by_log_step))
        return on_steps + (by_coefficient - self._means @ by_log_step) @ self._on_coefficients

    @cached_property
    def _on_coefficients(self) -> Floats:
        scores = self.terms * self.baseline.residuals
        for score, means in zip(scores, self._means, strict=True):
            score -= self.baseline.residuals_times(means)
        return np.linalg.inv(self.derivatives()[1]) @ scores

    @cached_property
    def _means(self) -> Floats:
        return np.array([self.baseline.means(term) for term in self.terms]).reshape(len(self.terms), self.sets.slots)

    def _climb(self) -> Self:
        """By gradients alone, since the cost of the information grows with the square of the terms."""
        from scipy.optimize import minimize

        def loss(coefficients: Floats) -> tuple[float, Floats]:
            here = self.at(coefficients)
            return here.loss(), self.ridge * coefficients - here.gradient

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
