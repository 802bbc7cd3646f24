"""The wrapper's default behind the plug-in protocol."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.kernels.types import Floats
from cpsval.methods.calibrator import Predictions
from cpsval.methods.curve_predictor import CurvePredictor, shaped_as_asked
from cpsval.methods.mapped_curves import LARGE_AND_SMOOTH
from cpsval.methods.registry import calibrator_class
from cpsval.wrapping.guarded import DEFAULT_METHOD, GuardedCalibrator, GuardedCurves

# Unlike the unguarded method, it needs neither full follow-up nor many rows.
_COVERS = [
    ("continuous_times", "smooth_model", "shared_model_error", "ignorable_censoring"),
    ("continuous_times", "smooth_model", "shared_model_error", "bounded_dependence"),
    ("continuous_times", "smooth_model", "shared_model_error", "ignorable_censoring", "inspections"),
    (*LARGE_AND_SMOOTH, "no_censoring"),
]


class _Predictor(CurvePredictor):
    curves: Callable[[Floats], GuardedCurves]  # type: ignore[assignment]

    def lower_bound(self, X: Floats, confidence: float | Floats, dependence: float = 1.0) -> Floats:
        return shaped_as_asked(self.curves(X).under(dependence).lower_bounds(np.atleast_1d(confidence)), X, confidence)

    def upper_bound(self, X: Floats, confidence: float | Floats, dependence: float = 1.0) -> Floats:
        return shaped_as_asked(self.curves(X).under(dependence).upper_bounds(np.atleast_1d(confidence)), X, confidence)


class GuardedDefault:
    """What `ConformalSurvival` does with a fitted model: self-consistent iPOT, with bounds that the data support."""

    asymptotic = True
    needs = ("last_ok", "dependence")
    claims: ClassVar[Claims] = {
        **dict.fromkeys(("monotone_curves", "monotone_bounds"), ((),)),
        **dict.fromkeys(("lower_bound_coverage", "upper_bound_coverage"), _COVERS),
    }

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        guarded = GuardedCalibrator(calibrator_class(DEFAULT_METHOD)())
        guarded.calibrate(self._predictions(calibration.X), calibration.outcomes)
        return _Predictor(lambda X: guarded.recalibrate(self._predictions(X)))

    def _predictions(self, X: Floats) -> Predictions:
        curves = self.model.curves(X)
        return Predictions(lambda: curves, lambda: self.model.score(X), lambda: X)
