"""KSP, Kolmogorov–Smirnov-based post-processing (NeurIPS 2025)."""

from typing import ClassVar, Self

import numpy as np
from scipy.special import expit, log_expit

from cpsval.core.curves.base import Curves, check_curves
from cpsval.core.estimator import check_fitted
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Claims
from cpsval.kernels.rivals import distance_from_uniform
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import CurveCalibrator, Predictions, guarded
from cpsval.methods.mapped_curves import RecalibratedCurves

# More rows are gathered into this many cells of neighbours, which moves the distance by about 0.001 at most.
_MOST_CELLS = 1000
_FIRST_STEP = 0.25
_LIMIT = 36.0  # on a logit: past it, a probability rounds to 0 or 1
_BOUNDS = [(-7.0, 7.0), (-100.0, 100.0), (-7.0, 7.0)]


class KSP(CurveCalibrator):
    """KSP: one smooth map of three numbers, chosen so that the curves' values at the observed times look uniform.

    With F = 1 − S, each curve becomes F′ = expit(a · logit F + b)^c. Three numbers add little noise, but one map for
    everyone cannot mend an error that differs between subjects. Nor can it move a value of exactly 0 or 1, so it
    cannot add events at time 0 that the model lacks. It promises no coverage.

    Attributes
    ----------
    parameters_ : tuple of float
        a, b and c. (1, 0, 1) leaves the curves as they are.

    References
    ----------
    Kolmogorov–Smirnov-based post-processing (KSP). NeurIPS 2025.

    Examples
    --------
    A model that expects events to come twice as late as they do:

    >>> import numpy as np, cpsval
    >>> time = np.random.default_rng(0).exponential(1.0, 2000)
    >>> grid = np.linspace(0.05, 15, 300)
    >>> curves = cpsval.SurvivalCurves(grid, np.tile(np.exp(-grid / 2), (2000, 1)))
    >>> calibrated = cpsval.KSP().fit(curves, time, np.ones(2000)).transform(curves[:1])
    >>> curves[:1].quantile(0.5).round(1), calibrated.quantile(0.5).round(1)
    (array([[1.4]]), array([[0.7]]))
    """

    claims: ClassVar[Claims] = {
        "calibration": [("large_calibration", "continuous_times", "smooth_model", "true_model", "no_censoring")],
        **dict.fromkeys(["monotone_curves", "monotone_bounds"], ((),)),
    }

    def _learn(self, predictions: Predictions, outcomes: Outcomes, train: Outcomes) -> None:
        from scipy.optimize import minimize

        curves = predictions.curves()
        seen = outcomes.cut_at(curves.follow_up)
        logits = _logits(curves.evaluate(seen.time[:, None])[:, 0]).clip(-_LIMIT, _LIMIT)
        options = {"initial_simplex": _FIRST_STEP * np.eye(4, 3, -1), "xatol": 1e-3, "fatol": 1e-5}
        cells = _cells(logits, seen.event.astype(np.float64))
        best = minimize(distance_from_uniform, np.zeros(3), cells, "Nelder-Mead", bounds=_BOUNDS, options=options).x
        self.parameters_ = float(np.exp(best[0])), float(best[1]), float(np.exp(best[2]))

    def transform(self, curves: Curves) -> Curves:
        check_fitted(self, "parameters_", "curves, time, event")
        return guarded(KSPCurves(check_curves(curves), self.parameters_), curves, self.followed_until_)


@np.errstate(divide="ignore")
def _logits(survival: Floats) -> Floats:
    return np.log1p(-survival) - np.log(survival)


def _cells(logits: Floats, event: Floats) -> tuple[Floats, Floats, Floats]:
    """Rising logits, with the shares of events and of censored rows at each. Tied rows stay together."""
    distinct, place, counts = np.unique(logits, return_inverse=True, return_counts=True)
    starts = np.flatnonzero(np.diff((counts.cumsum() - 1) * _MOST_CELLS // len(logits), prepend=-1))
    rows, events = np.add.reduceat(counts, starts), np.add.reduceat(np.bincount(place, event), starts)
    return np.add.reduceat(distinct * counts, starts) / rows, events / len(logits), (rows - events) / len(logits)


class KSPCurves(RecalibratedCurves):
    def __init__(self, base: Curves, parameters: tuple[float, float, float]) -> None:
        super().__init__(base)
        self.parameters = parameters

    @property
    def in_same_order(self) -> Curves:
        return self.base.in_same_order

    def evaluate(self, times: Floats) -> Floats:
        slope, shift, power = self.parameters
        return 0.0 - np.expm1(power * log_expit(slope * _logits(self.base.evaluate(times)) + shift))

    @np.errstate(divide="ignore")
    def invert(self, targets: Floats) -> Floats:
        slope, shift, power = self.parameters
        inner = -np.expm1(np.log1p(-targets.clip(0.0, 1.0)) / power)
        return self.base.invert(expit((shift - _logits(inner)) / slope))

    def take(self, rows: Ints | slice) -> Self:
        return type(self)(self.base.take(rows), self.parameters)
