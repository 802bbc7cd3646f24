"""Regressions that are fitted once, and that are then evaluated from their coefficients."""

import warnings
from typing import Any

import numpy as np

from cpsval.core.cox import PartialLikelihood
from cpsval.core.curves.parametric import WeibullCurves, hazard_curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Sample
from cpsval.kernels.types import Floats
from cpsval.scenarios.laws.base import linear
from cpsval.scenarios.models.base import Fitted, Model
from cpsval.scenarios.pilot import Pilot

# Too small to move a coefficient that the data determine; it keeps the others finite.
_RIDGE = 1e-4


class Cox(Model):
    """A Cox model fitted on the training rows, with step curves."""

    name = "cox"

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        return fit_cox(train.X, train.outcomes)


def fit_cox(X: Floats, outcomes: Outcomes) -> Fitted:
    if not outcomes.event.any():
        raise InputError(f"A Cox model cannot be fitted on {len(outcomes)} rows with 0 events. Raise n_train.")
    mean, spread = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    likelihood = PartialLikelihood((X - mean) / spread, outcomes)
    coefficients = likelihood.maximise(ridge=_RIDGE * len(X))[0]
    slopes = -coefficients / spread
    centre = mean @ slopes
    knots = np.union1d(np.flatnonzero(likelihood.events), len(likelihood.times) - 1)
    times, hazard = likelihood.times[knots], likelihood.breslow_hazard(coefficients)[knots]

    def score(X: Floats) -> Floats:
        return linear(X, slopes) - centre

    return Fitted(score, lambda X: hazard_curves(times, hazard, -score(X), linear=False))


class WeibullAFT(Model):
    """A Weibull accelerated failure time model fitted on the training rows."""

    name = "weibull_aft"

    def facts(self, pilot: Pilot) -> frozenset[str]:
        return frozenset({"smooth_model"})

    def fit(self, pilot: Pilot, train: Sample, rng: np.random.Generator) -> Fitted:
        from lifelines import WeibullAFTFitter

        time = train.outcomes.positive_time()
        unit = np.median(time)  # so that the ridge does not depend on the unit of time
        parameters = _fit(WeibullAFTFitter(penalizer=_RIDGE), train, time / unit).params_
        slopes, scale = _slopes(parameters["lambda_"], train), np.exp(-parameters["rho_", "Intercept"])
        intercept = parameters["lambda_", "Intercept"] + np.log(unit)

        def score(X: Floats) -> Floats:
            return linear(X, slopes) + intercept

        return Fitted(score, lambda X: WeibullCurves(score(X), scale))


def _fit(fitter: Any, train: Sample, time: Floats) -> Any:
    import pandas as pd
    from lifelines.exceptions import ConvergenceError

    advice = f"{type(fitter).__name__} cannot be fitted on {len(time)} rows with {train.event.sum()} events."
    if not train.event.any():
        raise InputError(f"{advice} Raise n_train.")
    varying = {str(column): train.X[:, column] for column in np.flatnonzero(np.ptp(train.X, axis=0))}
    try:
        with warnings.catch_warnings(action="ignore"):
            return fitter.fit(pd.DataFrame({**varying, "time": time, "event": train.event}), "time", "event")
    except ConvergenceError:
        raise InputError(f"{advice} It does not converge: raise n_train, or choose another model.") from None


def _slopes(parameters: Any, train: Sample) -> Floats:
    """A coefficient for every column: 0 for one that was constant."""
    return np.array([parameters.get(str(column), 0.0) for column in range(train.X.shape[1])])
