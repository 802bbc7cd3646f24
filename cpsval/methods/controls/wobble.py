"""A control whose outputs are nearly right, but not monotone."""

from typing import ClassVar

import numpy as np

from cpsval.core.protocols import Claims, Tail
from cpsval.kernels.types import Floats
from cpsval.methods.mondrian_plugin import MondrianMethod, MondrianPredictor

_WOBBLE = 1e-3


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
