"""The rank rule: the level at which to read calibrated curves, so that the calibration rows bear a bound out."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats

_KEPT_LEVELS = 100


@dataclass(frozen=True)
class RankRule:
    """Conformal ranks of the rows' scores 1 − S(Y | X). A bound is never bolder than the curve's own quantile."""

    scores: ProductLimit
    plain: bool  # without entry or competing events
    # Finding a level takes a pass over the rows, which a stream of single subjects should not pay each time.
    _levels: dict[tuple[Tail, float, bytes], Floats] = field(default_factory=dict)

    @classmethod
    def fit(cls, calibrated: Curves, outcomes: Outcomes) -> Self:
        curves = calibrated if outcomes.entry is None else calibrated.restart(outcomes.entry)
        score = 1.0 - curves.evaluate(outcomes.time[:, None])[:, 0].clip(0.0, 1.0)
        # After a competing event, the event of interest comes at no level.
        score = np.where(outcomes.ended & ~outcomes.event, 1.0, score)
        seen = outcomes.event & (outcomes.time <= calibrated.follow_up)
        last_ok = None
        if outcomes.last_ok is not None:
            last_ok = (1.0 - curves.evaluate(outcomes.last_ok[:, None])[:, 0]).clip(0.0, score)
            seen = outcomes.event & (outcomes.last_ok < calibrated.follow_up)
            last_ok = np.where(seen, last_ok, score)
        table = ProductLimit.by_row(Outcomes(score, seen, last_ok=last_ok), plus_one=True)
        return cls(table, outcomes.entry is None and outcomes.competing is None)

    def check(self, dependence: float, survived: Floats) -> None:
        """Dependence and inspections are only allowed for from time 0, for one kind of event."""
        self.scores.cautious(dependence, None if self.plain and not survived.any() else survived)

    def lower_bounds(self, curves: Curves, confidences: Floats, dependence: float) -> Floats:
        return curves.lower_bounds(self._level("lower", confidences, dependence))

    def upper_bounds(self, curves: Curves, confidences: Floats, dependence: float) -> Floats:
        levels = self._level("upper", confidences, dependence)
        return np.where(levels < 1, curves.upper_bounds(levels), np.inf)

    def _level(self, tail: Tail, confidences: Floats, dependence: float) -> Floats:
        """The confidences to ask of the curves."""
        key = tail, dependence, confidences.tobytes()
        if (levels := self._levels.get(key)) is None:
            if tail == "lower":
                ranked = 1.0 - self.scores.lower_bounds(confidences, dependence)[0]
            else:
                ranked = self.scores.upper_bounds(confidences, dependence)[0]
            levels = ranked.clip(confidences, 1.0)
            if len(self._levels) < _KEPT_LEVELS:
                self._levels[key] = levels
        return levels
