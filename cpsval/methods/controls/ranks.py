"""Controls that get a rank slightly wrong, which shows on small calibration sets or on tied times."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Claims, Sample, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.baselines import KaplanMeierMethod
from cpsval.methods.curve_predictor import CurvePredictor, shaped_as_asked
from cpsval.methods.mondrian.bins import Bins
from cpsval.methods.mondrian_plugin import MondrianMethod, MondrianPredictor

_SMALL = [("small_calibration", "independent_censoring", "continuous_times")]


class NoPlusOne(MondrianMethod):
    """Mondrian CPS on the plain Kaplan–Meier curve, without the +1."""

    breaks: ClassVar[Claims] = {
        "upper_validity": _SMALL,
        "upper_bound_coverage": [("small_calibration", "no_censoring", "continuous_times")],
        "product_identity": [()],
        "product_dominance": [("no_censoring",)],
        "product_uniformity": _SMALL,
        "km_plus_one_agreement": [()],
        "exact_validity": [()],
    }

    def tabulate(self, bins: Bins, score: Floats, calibration: Sample) -> ProductLimit:
        return bins.tabulate(score, calibration.outcomes, plus_one=False)


class _OneRankLower(MondrianPredictor):
    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        rows = np.diff(self.table.starts)[self.stratum(X)]
        return np.maximum(super().p_value(X, time, tail) - 1 / (rows + 1), 0.0)


class RankOffByOne(MondrianMethod):
    """Mondrian CPS whose p-values forget to count the test row."""

    predictor = _OneRankLower
    breaks: ClassVar[Claims] = {
        "upper_validity": [("no_censoring", "continuous_times")],
        "lower_validity": [("no_censoring", "continuous_times")],
        "exact_p_values": [()],
    }


class _ReadsLowerOffCurve(MondrianPredictor):
    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        return super().p_value(X, time, tail) if tail == "upper" else 1.0 - self.survival_at_each(X, time)

    def lower_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return shaped_as_asked(self.curves(X).invert(np.atleast_1d(confidence)[None]), X, confidence)


class LowerFromUpperCurve(MondrianMethod):
    """Mondrian CPS whose lower p-values and bounds are read off the +1 curve."""

    predictor = _ReadsLowerOffCurve
    breaks: ClassVar[Claims] = {"lower_validity": _SMALL, "lower_bound_coverage": _SMALL}


class _Midpoint(MondrianPredictor):
    def smoothed_p_value(self, X: Floats, time: Floats) -> Floats:
        return (self.p_value(X, time, "upper") + 1.0 - self.p_value(X, time, "lower")) / 2


class FrozenSmoothing(MondrianMethod):
    """Mondrian CPS that smooths with θ = ½ instead of a fresh uniform draw."""

    predictor = _Midpoint
    breaks: ClassVar[Claims] = {"uniformity": [("small_calibration",), ("tied_times",)]}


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
