"""Controls that keep one promise, and offer it as a stronger one."""

from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.baselines import KaplanMeierMethod, KaplanMeierPredictor
from cpsval.methods.mondrian_plugin import MondrianMethod, MondrianPredictor
from cpsval.methods.rivals.cqr import PacCQR

_TIGHT = [("no_censoring", "continuous_times")]
_WOBBLE = 1e-3


class _BothEndsInFull(MondrianPredictor):
    def interval(self, X: Floats, confidence: float | Floats) -> tuple[Floats, Floats]:
        return self.lower_bound(X, confidence), self.upper_bound(X, confidence)


class OneSidedEnds(MondrianMethod):
    """Mondrian CPS whose interval runs between its two one-sided bounds, each of which spends all of α."""

    predictor = _BothEndsInFull
    breaks: ClassVar[Claims] = {"interval_coverage": _TIGHT}


class AverageAsPac(PacCQR):
    """Naive CQR, which covers on average over calibration sets, offered as a PAC bound."""

    breaks: ClassVar[Claims] = {"pac_coverage": _TIGHT}

    def rank(self, rows: int, confidence: float, delta: Floats) -> np.ndarray:
        return np.full(len(delta), int(round((1.0 - confidence) * (rows + 1), 9)))


class _Wobbling(MondrianPredictor):
    def _wobble(self, values: Floats) -> Floats:
        return values * (1 - _WOBBLE * (np.arange(values.shape[-1]) % 2))

    def survival(self, X: Floats, times: Floats) -> Floats:
        return self._wobble(super().survival(X, times))

    def p_value(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        return self._wobble(super().p_value(X, time, tail))

    def lower_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return self._wobble(super().lower_bound(X, confidence))


class WobblingOutputs(MondrianMethod):
    """Mondrian CPS with every second output 0.1% too low, so that its curves rise again wherever they were flat."""

    predictor = _Wobbling
    breaks: ClassVar[Claims] = dict.fromkeys(
        ["monotone_curves", "monotone_p_values", "monotone_bounds"], (("small_calibration", "heavy_censoring"),)
    )


class _PlainScale(KaplanMeierPredictor):
    def confidence_limit(self, X: Floats, time: Floats, tail: Tail) -> Floats:
        half = (super().confidence_limit(X, time, "upper") - super().confidence_limit(X, time, "lower")) / 2
        return self.survival_at_each(X, time) + (half if tail == "upper" else -half)


class SymmetricLimits(KaplanMeierMethod):
    """Kaplan–Meier with pointwise intervals that are centred on the curve, and so can pass 0 or 1."""

    predictor = _PlainScale
    breaks: ClassVar[Claims] = {"km_interval_agreement": [()]}
