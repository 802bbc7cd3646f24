"""Regressions that are fitted once, and that are then evaluated from their coefficients."""

import numpy as np

from cpsval.core.cox import CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.parametric import WeibullCurves, hazard_curves
from cpsval.core.errors import UndefinedError
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Bools, Floats
from cpsval.scenarios.laws.base import linear
from cpsval.scenarios.models.base import Fitted, Model
from cpsval.scenarios.pilot import Pilot

# Too small to move a coefficient that the data determine; it keeps the others finite.
_RIDGE = 1e-4
_FARTHEST = 100.0  # on a log scale


class Cox(Model):
    """A Cox model fitted on the training rows, with step curves."""

    name = "cox"

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        return fit_cox(train.X, train.outcomes)


def fit_cox(X: Floats, outcomes: Outcomes) -> Fitted:
    """Without events, every curve stays at 1."""
    mean, spread = _moments(X)
    sets = CoxRiskSets.of(outcomes)
    terms = ((X - mean) / spread).T
    try:
        model = CoxModel.fit(sets, terms, ridge=_RIDGE * len(X))
    except UndefinedError:  # the covariates sort the times almost perfectly, and a scenario needs a model all the same
        model = CoxModel.fit(sets, terms, ridge=len(X))
    slopes = -model.coefficients / spread
    centre = mean @ slopes
    times = np.union1d(outcomes.time[outcomes.event], outcomes.time.max())
    hazard = model.baseline.hazard_at(times)

    def score(X: Floats) -> Floats:
        return linear(X, slopes) - centre

    return Fitted(score, lambda X: hazard_curves(times, hazard, -score(X), linear=False))


class WeibullAFT(Model):
    """A Weibull accelerated failure time model fitted on the training rows."""

    name = "weibull_aft"

    def facts(self, pilot: Pilot) -> frozenset[str]:
        return frozenset({"smooth_model"})

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        log_time = np.log(train.outcomes.positive_time())
        centre = np.median(log_time)  # so that the ridge does not depend on the unit of time
        mean, spread = _moments(train.X)
        design = np.column_stack([log_time - centre, np.ones(len(log_time)), (train.X - mean) / spread])
        found = _fit_weibull(design, train.event)
        scale = 1 / found[0]
        slopes = -scale * found[2:] / spread
        intercept = centre - scale * found[1] - mean @ slopes

        def score(X: Floats) -> Floats:
            return np.clip(linear(X, slopes) + intercept, centre - _FARTHEST, centre + _FARTHEST)

        return Fitted(score, lambda X: WeibullCurves(score(X), scale))


def _fit_weibull(design: Floats, event: Bools) -> Floats:
    """The b that best explains log H = design · b. The first column is log time, so b[0] is the shape.

    In these terms the likelihood is concave, and the ridge gives it a maximum on any sample.
    """
    from scipy.optimize import minimize

    ridge, events, first = _RIDGE * len(design), event.sum() + _RIDGE, np.eye(design.shape[1])[0]

    def hazard(b: Floats) -> Floats:
        return np.exp(np.minimum(design @ b, _FARTHEST))

    def loss(b: Floats) -> float:
        if b[0] <= 0:
            return np.inf
        return float(hazard(b).sum() - event @ design @ b - events * np.log(b[0]) + ridge * (b @ b) / 2)

    def gradient(b: Floats) -> Floats:
        return (hazard(b) - event) @ design - first * events / b[0] + ridge * b

    def curvature(b: Floats) -> Floats:
        return (design.T * hazard(b)) @ design + np.diag(first * events / b[0] ** 2 + ridge)

    start = first / max(1.0, np.abs(design[:, 0]).max())
    return minimize(loss, start, jac=gradient, hess=curvature, method="trust-exact").x


def _moments(X: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and spread. A constant column's spread is ∞, so that it gets no weight."""
    return X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
