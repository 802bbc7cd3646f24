"""Calibrated curves whose bounds go no further than the data allow."""

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves
from cpsval.wrapping.support import cap_lower, cap_upper


class GuardedCurves(RecalibratedCurves):
    """The curves of `base`. Lower bounds stop at `supported_until`, and upper bounds past it are ∞."""

    supported_until: Floats

    def __init__(self, base: Curves, supported: Floats, survived: Floats) -> None:
        super().__init__(base)
        self.supported_until, self.survived = supported, survived

    @property
    def in_same_order(self) -> Curves:
        return self.base.in_same_order

    def evaluate(self, times: Floats) -> Floats:
        return self.base.evaluate(times)

    def invert(self, targets: Floats) -> Floats:
        return self.base.invert(targets)

    def restricted_mean(self, horizon: float) -> Floats:
        return self.base.restricted_mean(horizon)

    def take(self, rows: Ints | slice) -> "GuardedCurves":
        return GuardedCurves(self.base.take(rows), self.supported_until[rows], self.survived[rows])

    def restart(self, survived: Floats) -> "GuardedCurves":
        reached = np.maximum(survived, self.survived)
        return GuardedCurves(self.base.restart(reached), np.maximum(self.supported_until, reached), reached)

    def refuse_unknown(self, times: Floats) -> None:
        self.base.refuse_unknown(times)

    def lower_bounds(self, confidences: Floats) -> Floats:
        return cap_lower(self.base.lower_bounds(confidences), self.supported_until[:, None])

    def upper_bounds(self, confidences: Floats) -> Floats:
        supported = np.where(self.supported_until > self.survived, self.supported_until, -np.inf)
        return cap_upper(self.base.upper_bounds(confidences), supported[:, None])
