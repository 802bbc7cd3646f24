"""Calibrated curves whose bounds go no further than the data allow."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_time_of_each, check_confidence
from cpsval.core.curves.base import Curves
from cpsval.core.defaults import CONFIDENCE
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mapped_curves import RecalibratedCurves
from cpsval.wrapping.support import cap_lower, cap_upper

DEFAULT_METHOD = "self_consistent_ipot"


@dataclass(frozen=True)
class ConformalLevels:
    """The levels at which to read bounds off calibrated curves, by the +1 Kaplan–Meier curve of their own scores.

    Where the evidence is weak, calibration leaves a curve as it is. A bound must then be more careful than the curve.
    """

    table: ProductLimit

    @classmethod
    def fit(cls, curves: Curves, outcomes: Outcomes) -> Self:
        left = curves.evaluate(outcomes.time[:, None])[:, 0]
        if outcomes.entry is not None:
            left = left / np.maximum(curves.evaluate(outcomes.entry[:, None])[:, 0], 1e-300)
        # After a competing event, the event of interest comes at no level.
        score = np.where(outcomes.ended & ~outcomes.event, 1.0, 1.0 - np.minimum(left, 1.0))
        seen = outcomes.event & (outcomes.time <= curves.follow_up)
        return cls(ProductLimit.by_row(Outcomes(score, seen), plus_one=True))

    def lower(self, confidence: float) -> float:
        return max(confidence, 1.0 - float(self.table.lower_bounds(np.array([confidence]))[0, 0]))

    def upper(self, confidence: float) -> float:
        """It is 1 or more where the scores are not followed far enough."""
        return max(confidence, float(self.table.first_times(np.array([1.0 - confidence]))[0, 0]))


class GuardedCurves(RecalibratedCurves):
    """The curves of `base`. Lower bounds stop at `supported_until`, and upper bounds past it are ∞."""

    supported_until: Floats

    def __init__(self, base: Curves, supported: Floats, levels: ConformalLevels | None, survived: Floats) -> None:
        super().__init__(base)
        self.supported_until, self.levels, self.survived = supported, levels, survived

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
        return GuardedCurves(self.base.take(rows), self.supported_until[rows], self.levels, self.survived[rows])

    def given(self, survived: ArrayLike) -> "GuardedCurves":
        reached = np.maximum(as_time_of_each(survived, curves=self), self.survived)
        curves = GuardedCurves(
            self.base.given(reached), np.maximum(self.supported_until, reached), self.levels, reached
        )
        curves.index = self.index
        return curves

    def lower_bound(self, confidence: float = CONFIDENCE) -> Floats:
        level = check_confidence(confidence)
        level = self.levels.lower(level) if self.levels else level
        return cap_lower(self.base.lower_bound(level), self.supported_until) if level < 1 else self.survived.copy()

    def upper_bound(self, confidence: float = CONFIDENCE) -> Floats:
        level = check_confidence(confidence)
        level = self.levels.upper(level) if self.levels else level
        bound = self.base.upper_bound(level) if level < 1 else np.full(len(self), np.inf)
        return np.where(self.supported_until > self.survived, cap_upper(bound, self.supported_until), np.inf)
