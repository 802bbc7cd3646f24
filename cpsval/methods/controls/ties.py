"""Controls that are right on continuous times and wrong on tied ones."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Sample, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.baselines import KaplanMeierMethod
from cpsval.methods.curve_predictor import CurvePredictor
from cpsval.methods.mondrian_plugin import MondrianMethod, MondrianPredictor


class _AfterTheTie(MondrianPredictor):
    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        return self.survival_at_each(X, time) if tail == "upper" else super().p_value(X, time, tail)


class TiesExcluded(MondrianMethod):
    """Mondrian CPS whose upper p-value leaves out the rows tied with the test time."""

    predictor = _AfterTheTie
    breaks: ClassVar[Claims] = {
        "upper_validity": [("tied_times",)],
        "exact_validity": [()],
        "exact_uniformity": [()],
    }


class CensoringsFirst:
    """Kaplan–Meier that lets censored rows leave before the events tied with them."""

    batched = True
    breaks: ClassVar[Claims] = {"km_agreement": [("tied_censoring",)]}

    def fit(self, train: Sample, calibration: Sample, *, rng: np.random.Generator) -> CurvePredictor:
        time = np.where(calibration.event, calibration.time, np.nextafter(calibration.time, 0))
        return KaplanMeierMethod().fit(train, replace(calibration, time=time), rng=rng)
