"""The base model left as it is: the baseline that calibration must improve on."""

from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Sample, Setting
from cpsval.methods.curve_predictor import CurvePredictor


class Uncalibrated:
    """The base model's own curves, with no calibration."""

    batched = True
    claims: ClassVar[Claims] = {
        "lower_bound_coverage": [("true_model",)],
        "upper_bound_coverage": [("true_model",)],
        "calibration": [("true_model", "continuous_times")],
        "subgroup_calibration": [("true_model", "continuous_times")],
        "monotone_curves": [()],
        "monotone_bounds": [()],
    }

    def prepare(self, setting: Setting) -> None:
        self.model = setting.model

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        return CurvePredictor(self.model.curves)
