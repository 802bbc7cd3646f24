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
        return shaped_as_asked(self.curves(X).lower_bounds(np.atleast_1d(confidence)), X, confidence)

    def upper_bound(self, X: Floats, confidence: float | Floats) -> Floats:
        return shaped_as_asked(self.curves(X).upper_bounds(np.atleast_1d(confidence)), X, confidence)

    def at_confidences(self, output: str, X: Floats, confidences: Floats, **options: float) -> Floats:
        """All confidences in one call, which a method that is not batched would otherwise get one at a time."""
        return np.asarray(getattr(self, output)(X, confidences, **options))


def shaped_as_asked(bounds: Floats, X: Floats, confidence: float | Floats) -> Floats:
    return bounds.reshape(X.shape[:-1] + np.shape(confidence))
