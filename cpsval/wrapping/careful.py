"""What the default adds to its calibrator where rows are few: curves that change less, and bounds that dare less."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves

DEFAULT_METHOD = "self_consistent_ipot"


@dataclass(frozen=True)
class Care:
    scores: ProductLimit  # the +1 Kaplan–Meier curve of the calibration rows' own scores, 1 − S(Y)
    error: float  # the standard error of a share of those rows, which is constant on the scale arcsin √S

    @classmethod
    def fit(cls, calibrated: Curves, outcomes: Outcomes) -> Self:
        left = calibrated.evaluate(outcomes.time[:, None])[:, 0]
        if outcomes.entry is not None:
            left = left / np.maximum(calibrated.evaluate(outcomes.entry[:, None])[:, 0], 1e-300)
        # After a competing event, the event of interest comes at no level.
        score = np.where(outcomes.ended & ~outcomes.event, 1.0, 1.0 - np.minimum(left, 1.0))
        seen = outcomes.event & (outcomes.time <= calibrated.follow_up)
        return cls(ProductLimit.by_row(Outcomes(score, seen), plus_one=True), 0.5 / np.sqrt(len(score)))

    def around(self, survival: Floats) -> tuple[Floats, Floats]:
        """One standard error below and above."""
        angle = np.arcsin(np.sqrt(survival.clip(0.0, 1.0)))
        return np.sin(np.maximum(angle - self.error, 0.0)) ** 2, np.sin(np.minimum(angle + self.error, np.pi / 2)) ** 2


class CarefulCurves(RecalibratedCurves):
    """The model's `own` curves, moved just enough to lie within one standard error of the calibrated `base`.

    Each bound is the safest of three: this curve's, the calibrator's, and the conformal one from the scores' ranks.
    """

    def __init__(self, base: Curves, own: Curves, care: Care) -> None:
        super().__init__(base)
        self.own, self.care = own, care

    def evaluate(self, times: Floats) -> Floats:
        # Like the calibrated curves, these are flat past their end.
        own = self.own.evaluate(np.minimum(times, self.follow_up))
        return own.clip(*self.care.around(self.base.evaluate(times)))

    def invert(self, targets: Floats) -> Floats:
        below, above = self.care.around(targets)
        own = self.own.invert(targets)
        latest = np.where(below > 0, self.base.invert(below), np.inf)
        times = np.where(own > self.follow_up, np.inf, own).clip(self.base.invert(above), latest)
        return np.where(targets >= 1, own, times)

    def take(self, rows: Ints | slice) -> "CarefulCurves":
        return CarefulCurves(self.base.take(rows), self.own.take(rows), self.care)

    def restart(self, survived: Floats) -> "CarefulCurves":
        return CarefulCurves(self.base.restart(survived), self.own.restart(survived), self.care)

    def refuse_unknown(self, times: Floats) -> None:
        self.base.refuse_unknown(times)

    def lower_bounds(self, confidences: Floats) -> Floats:
        conformal = self.base.invert(1.0 - np.minimum(self.care.scores.lower_bounds(confidences), 1.0))
        return np.minimum.reduce([self.invert(confidences[None]), self.base.lower_bounds(confidences), conformal])

    def upper_bounds(self, confidences: Floats) -> Floats:
        scores = self.care.scores.upper_bounds(confidences)
        conformal = np.where(scores < 1, self.base.invert(1.0 - np.minimum(scores, 1.0)), np.inf)
        return np.maximum.reduce([super().upper_bounds(confidences), self.base.upper_bounds(confidences), conformal])
