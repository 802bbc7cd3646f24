"""The plug-in protocol's outputs, read off a method's curves."""

from collections.abc import Callable

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats


class CurvePredictor:
    """A batched predictor. `curves(X)` gives one curve per subject, flattened over the leading axes of X."""

    def __init__(self, curves: Callable[[Floats], Curves]) -> None:
        self._curves = curves
        self._last: tuple[Floats, Curves] | None = None

    def curves(self, X: Floats) -> Curves:
        # Every check asks about the same test rows.
        if self._last is None or self._last[0] is not X:
            self._last = X, self._curves(X)
        return self._last[1]

    def survival(self, X: Floats, times: Floats) -> Floats:
        return self.curves(X).evaluate(times[None]).reshape(*X.shape[:-1], -1)

    def survival_at_each(self, X: Floats, time: Floats) -> Floats:
        return self.curves(X).evaluate(time.reshape(-1, 1)).reshape(time.shape)

    def lower_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return self._first_time(X, np.asarray(confidence))

    def upper_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return self._first_time(X, 1.0 - np.asarray(confidence))

    def _first_time(self, X: Floats, target: Floats) -> Floats:
        return self.curves(X).invert(target.reshape(1, -1)).reshape(X.shape[:-1] + target.shape)
