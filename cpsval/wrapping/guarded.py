"""Calibrated curves whose bounds go no further than the data allow."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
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

    def lower_bounds(self, curves: Curves, confidences: Floats) -> Floats:
        """They are trivial where the rows are too few."""
        return curves.invert(1.0 - np.minimum(self.table.lower_bounds(confidences), 1.0))

    def upper_bounds(self, curves: Curves, confidences: Floats) -> Floats:
        """They are ∞ where the scores are not followed far enough."""
        scores = self.table.upper_bounds(confidences)
        return np.where(scores < 1, curves.invert(1.0 - np.minimum(scores, 1.0)), np.inf)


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

    def restart(self, survived: Floats) -> "GuardedCurves":
        reached = np.maximum(survived, self.survived)
        return GuardedCurves(
            self.base.restart(reached), np.maximum(self.supported_until, reached), self.levels, reached
        )

    def refuse_unknown(self, times: Floats) -> None:
        self.base.refuse_unknown(times)

    def lower_bounds(self, confidences: Floats) -> Floats:
        bounds = self.base.lower_bounds(confidences)
        if self.levels:
            bounds = np.minimum(bounds, self.levels.lower_bounds(self.base, confidences))
        return cap_lower(bounds, self.supported_until[:, None])

    def upper_bounds(self, confidences: Floats) -> Floats:
        bounds = self.base.upper_bounds(confidences)
        if self.levels:
            bounds = np.maximum(bounds, self.levels.upper_bounds(self.base, confidences))
        supported = np.where(self.supported_until > self.survived, self.supported_until, -np.inf)
        return cap_upper(bounds, supported[:, None])
