"""Controls that keep one promise, and offer it as a stronger one."""

from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims
from cpsval.kernels.types import Floats
from cpsval.methods.mondrian_plugin import MondrianMethod, MondrianPredictor
from cpsval.methods.rivals.pac_cqr import PacCQR

_TIGHT = [("no_censoring", "continuous_times")]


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
