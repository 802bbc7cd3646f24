"""The rank rule: the level at which to read calibrated curves, so that the calibration rows bear a bound out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.types import Floats


@dataclass(frozen=True)
class RankRule:
    """Conformal ranks of the rows' scores 1 − S(Y | X). A bound is never bolder than the curve's own quantile."""

    scores: ProductLimit

    @classmethod
    def fit(cls, calibrated: Curves, outcomes: Outcomes) -> Self:
        left = calibrated.evaluate(outcomes.time[:, None])[:, 0]
        if outcomes.entry is not None:
            left = left / np.maximum(calibrated.evaluate(outcomes.entry[:, None])[:, 0], 1e-300)
        # After a competing event, the event of interest comes at no level.
        score = np.where(outcomes.ended & ~outcomes.event, 1.0, 1.0 - np.minimum(left, 1.0))
        seen = outcomes.event & (outcomes.time <= calibrated.follow_up)
        return cls(ProductLimit.by_row(Outcomes(score, seen), plus_one=True))

    def lower_bounds(self, curves: Curves, confidences: Floats) -> Floats:
        return curves.lower_bounds(np.maximum(confidences, 1.0 - self.scores.lower_bounds(confidences)[0]))

    def upper_bounds(self, curves: Curves, confidences: Floats) -> Floats:
        levels = np.maximum(confidences, self.scores.upper_bounds(confidences)[0])
        return np.where(levels < 1, curves.upper_bounds(np.minimum(levels, 1.0)), np.inf)
