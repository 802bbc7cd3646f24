"""The rank rule: the level at which to read calibrated curves, so that the calibration rows bear a bound out.

A row's score is its cumulative hazard −log S(Y | X), censored where its time is. Ranks of censored scores are valid
if censoring says nothing of the score. That fails where censoring follows a risk that the model misses, so the scores
are first adjusted, by a Cox model, for what the models of censoring say of each row.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from cpsval.core.cox import CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import ConditionalCurves, Curves
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats
from cpsval.methods.self_consistent.score_curves import scores_at
from cpsval.wrapping.support import FollowUp

# The adjustment is only as good as the data. What it leaves acts as dependent censoring, so the ranks allow for a
# factor of 1 + (the first + the second × how much censoring differs between subjects) / √events.
_DOUBT, _DOUBT_PER_SPREAD = 2.0, 8.0
_INDEX_EFFECT = 3.0  # the prior standard deviation of its coefficient; that of a log quantile's is 1
_MANY_EARLY = 0.04  # of the inspected rows, found at their first inspection
_KEPT_SCORES = 100
_INWARDS = 1 - 1e-12  # so that rounding cannot carry a bound past a step of its curve


@dataclass(frozen=True)
class RankRule:
    """Conformal ranks of the calibration rows' scores. A bound is never bolder than the curve's own quantile."""

    scores: ProductLimit
    centre: Floats
    effects: Floats
    doubt: float
    first_visit: float
    plain: bool  # without entry or competing events
    # Finding a rank takes a pass over the rows, which a stream of single subjects should not pay each time.
    _found: dict[tuple[Tail, float, bytes], Floats] = field(default_factory=dict)

    @classmethod
    def fit(cls, calibrated: Curves, outcomes: Outcomes, follow_up: FollowUp) -> Self:
        """`outcomes` has no competing rows: each is censored when it would have been, since it never has the event."""
        curves = calibrated if outcomes.entry is None else calibrated.restart(outcomes.entry)
        first_visit = _first_visit(outcomes)

        def scores(time: Floats) -> Floats:
            return scores_at(curves, np.maximum(time, first_visit * outcomes.event)[:, None])[:, 0].clip(0.0)

        score = scores(outcomes.time)
        if outcomes.last_ok is None:
            seen = outcomes.event & (outcomes.time <= calibrated.follow_up)
            last_ok = None
        else:
            seen = outcomes.event & (outcomes.last_ok < calibrated.follow_up)
            last_ok = np.where(seen, np.minimum(scores(outcomes.last_ok), score), score)

        terms = _terms(follow_up)
        centre = terms.mean(axis=0)
        sets = CoxRiskSets.of(Outcomes(score, seen, last_ok=last_ok).at_midpoints(), grouped=False)
        effects = CoxModel.fit(sets, (terms - centre).T, ridge=1.0).coefficients
        risk = np.exp((terms - centre) @ effects)
        adjusted = Outcomes(score * risk, seen, last_ok=None if last_ok is None else last_ok * risk)
        doubt = 1 + (_DOUBT + _DOUBT_PER_SPREAD * follow_up.indices.std(axis=0).max()) / np.sqrt(seen.sum() + 1)
        plain = outcomes.entry is None and not calibrated.competing
        return cls(ProductLimit.by_row(adjusted, plus_one=True), centre, effects, doubt, first_visit, plain)

    def check(self, dependence: float, survived: Floats) -> None:
        """Dependence and inspections are only allowed for from time 0, for one kind of event."""
        self.scores.cautious(dependence, None if self.plain and not survived.any() else survived)

    def lower_bounds(self, curves: Curves, follow_up: FollowUp, confidences: Floats, dependence: float) -> Floats:
        levels = np.maximum(self._levels("lower", follow_up, confidences, dependence), confidences)
        if isinstance(curves, ConditionalCurves):
            levels[curves.unknown] = 1.0
        bounds = curves.invert(levels)
        return np.where(bounds < self.first_visit, 0.0, bounds)

    def upper_bounds(self, curves: Curves, follow_up: FollowUp, confidences: Floats, dependence: float) -> Floats:
        levels = np.minimum(self._levels("upper", follow_up, confidences, dependence), 1.0 - confidences)
        return np.where(levels > 0, curves.invert(levels), np.inf)

    def _levels(self, tail: Tail, follow_up: FollowUp, confidences: Floats, dependence: float) -> Floats:
        """The survival at which each subject's score reaches the conformal rank, as (subjects, confidences)."""
        key = tail, dependence, confidences.tobytes()
        if (scores := self._found.get(key)) is None:
            bounds = self.scores.lower_bounds if tail == "lower" else self.scores.upper_bounds
            scores = _INWARDS * bounds(confidences, dependence * self.doubt)
            if len(self._found) < _KEPT_SCORES:
                self._found[key] = scores
        return np.exp(-scores / np.exp((_terms(follow_up) - self.centre) @ self.effects)[:, None])


def _first_visit(outcomes: Outcomes) -> float:
    """About when inspections start, or 0 if few rows fail by then. A lower bound before it is given as 0.

    An event found at a first inspection may have come at once, so it would count against every bound above 0, and a
    tenth of such rows would leave everyone with 0. This way it counts only if that row's own bound would be above 0.
    """
    if outcomes.last_ok is None:
        return 0.0
    early = outcomes.event & (outcomes.last_ok == 0)
    many = early.sum() > _MANY_EARLY * np.count_nonzero(outcomes.time)
    return float(np.quantile(outcomes.time[early], 0.25)) if many else 0.0


def _terms(follow_up: FollowUp) -> Floats:
    return np.hstack([np.log(follow_up.quantiles), _INDEX_EFFECT * follow_up.indices])
