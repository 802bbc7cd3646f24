"""The wrapper's default behind the plug-in protocol."""

from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.kernels.types import Floats
from cpsval.methods.calibrator import Predictions
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.mapped_curves import LARGE_AND_SMOOTH
from cpsval.methods.registry import calibrator_class
from cpsval.wrapping.careful import DEFAULT_METHOD, Care, CarefulCurves
from cpsval.wrapping.guarded import GuardedCurves
from cpsval.wrapping.support import Support

# Unlike the unguarded method, it needs neither full follow-up nor many rows.
_COVERS = [
    ("continuous_times", "smooth_model", "shared_model_error", "ignorable_censoring"),
    (*LARGE_AND_SMOOTH, "no_censoring"),
]


class GuardedDefault:
    """What `ConformalSurvival` does with a fitted model: self-consistent iPOT, with bounds that the data support."""

    asymptotic = True
    claims: ClassVar[Claims] = {
        **dict.fromkeys(("monotone_curves", "monotone_bounds"), ((),)),
        **dict.fromkeys(("lower_bound_coverage", "upper_bound_coverage"), _COVERS),
    }

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        seen, outcomes = self._predictions(calibration.X), calibration.outcomes
        calibrator = calibrator_class(DEFAULT_METHOD)().calibrate(seen, outcomes)
        care, support = Care.fit(calibrator.recalibrate(seen), outcomes), Support.fit(calibration.X, outcomes)

        def curves(X: Floats) -> GuardedCurves:
            new = self._predictions(X)
            careful = CarefulCurves(calibrator.recalibrate(new), new.curves(), care)
            return GuardedCurves(careful, support.until(X), np.zeros(len(X)))

        return CurvePredictor(curves)

    def _predictions(self, X: Floats) -> Predictions:
        curves = self.model.curves(X)
        return Predictions(lambda: curves, lambda: self.model.score(X), lambda: X)
