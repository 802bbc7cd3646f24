"""A model's own curves, moved only as far as the calibration rows demand."""

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves


class ShrunkCurves(RecalibratedCurves):
    """The model's `own` curves, moved just enough to lie within one standard error of the calibrated `base`.

    The standard error is that of a share of `rows` rows, which is constant on the scale arcsin √S.
    """

    def __init__(self, base: Curves, own: Curves, rows: int) -> None:
        super().__init__(base)
        self.own = own
        self.rows = rows

    def evaluate(self, times: Floats) -> Floats:
        # Like the calibrated curves, these are flat past their end.
        own = self.own.evaluate(np.minimum(times, self.follow_up))
        return own.clip(*self._around(self.base.evaluate(times)))

    def invert(self, targets: Floats) -> Floats:
        below, above = self._around(targets)
        own = self.own.invert(targets)
        latest = np.where(below > 0, self.base.invert(below), np.inf)
        times = np.where(own > self.follow_up, np.inf, own).clip(self.base.invert(above), latest)
        return np.where(targets >= 1, own, times)

    def take(self, rows: Ints | slice) -> "ShrunkCurves":
        return ShrunkCurves(self.base.take(rows), self.own.take(rows), self.rows)

    def _around(self, survival: Floats) -> tuple[Floats, Floats]:
        angle = np.arcsin(np.sqrt(survival.clip(0.0, 1.0)))
        error = 0.5 / np.sqrt(self.rows)
        return np.sin(np.maximum(angle - error, 0.0)) ** 2, np.sin(np.minimum(angle + error, np.pi / 2)) ** 2
