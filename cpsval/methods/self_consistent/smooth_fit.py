"""The default form of self-consistent iPOT: the plainest map of the score that the calibration rows allow."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.score_likelihood import linked
from cpsval.kernels.selection import moments, select_terms, standardised
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.self_consistent.background_hazard import Background
from cpsval.methods.self_consistent.exposure import Exposure
from cpsval.methods.self_consistent.links import HAZARDS, NORMAL, ODDS, own_link
from cpsval.methods.self_consistent.score_curves import (
    CautiousCurves,
    ScoreCurves,
    SteppedCurves,
    continuous,
    score_of,
    scores_at,
    tied_times,
)
from cpsval.methods.self_consistent.score_map import LEAST_SCORE, TOP_SCORE, ScoreMap, Scores

_CLEARLY_BETTER = 0.01  # in log evidence, so that rounding cannot choose between links that fit alike
# With few events a fault can go unseen, so bounds ask for higher log odds than their confidence: this over the events.
_CAUTION, _MOST_CAUTION = 5.0, 1.0
_RISK_RANGE = 1e-5, 12.0  # as scores. Past it, a curve at exactly 1 or 0 would outweigh all the others


@dataclass(frozen=True)
class _Reading:
    """How the model's curves are read, alike for calibration rows and new ones."""

    background: Background | None
    tied_times: Floats | None
    reference_time: float

    def __call__(self, curves: Curves) -> tuple[Curves, Floats]:
        """The curves to score on, and each subject's risk: the logarithm of its score at the reference time."""
        base = continuous(curves) if self.background is None else self.background.apply(curves)
        risk = np.log(scores_at(base, np.array([[self.reference_time]]))[:, 0].clip(*_RISK_RANGE))
        return base if self.tied_times is None else SteppedCurves(base, self.tied_times), risk


@dataclass(frozen=True)
class Directions:
    """Where a model's error differs most between subjects: sums of features and of their absolute values.

    Features are (features, subjects).
    """

    columns: Ints
    feature_moments: Floats
    weights: Floats
    sum_moments: Floats

    @classmethod
    def find(cls, standard: Floats, by: Floats, totals: Floats, *, plain: bool) -> Self | None:
        """One sum for events that come too soon or too late, and one for events that spread too much or too little.

        A `plain` search is for the first alone, without absolute values. `standard` are the features standardised `by`
        their moments, and `totals` each subject's numbers from `kernels.score_likelihood.expand`. A residual's
        variance is the mean of an observed and an expected form, so that no single row can look significant.
        """
        shift, spread, variance, expected = totals
        pairs = [(shift, variance)]
        if not plain:
            spread = spread - shift * (spread @ shift / max(shift @ shift, 1e-300))
            pairs.append((spread, expected * (spread @ spread / max(expected.sum(), 1e-300))))
        fits = (select_terms(standard, own, (own * own + np.abs(usual)) / 2, not plain) for own, usual in pairs)
        if not (found := [weights for weights in fits if np.count_nonzero(weights)]):
            return None
        weights = np.array(found).reshape(len(found), 2, -1)
        columns = np.flatnonzero(weights.any(axis=(0, 1)))
        used = weights[..., columns].reshape(len(found), -1)
        return cls(columns, by[columns], used, moments(_sums(used, standard[columns])))

    def terms(self, features: Floats) -> Floats:
        """Each sum, standardised."""
        standard = standardised(features[self.columns], self.feature_moments)
        return standardised(_sums(self.weights, standard), self.sum_moments)


def _sums(weights: Floats, standard: Floats) -> Floats:
    return weights @ np.concatenate([standard, np.abs(standard)])


@dataclass(frozen=True)
class SmoothFit:
    """One calibration set's fit. Nothing here checks its input."""

    read: _Reading
    directions: list[Directions]
    map: ScoreMap
    caution: float
    competing: bool

    @classmethod
    def of(cls, curves: Curves, outcomes: Outcomes, X: Floats) -> Self:
        exposure = Exposure.of(outcomes.cut_at(curves.follow_up))
        event_times = np.sort(exposure.time[: exposure.events])
        middle = float(event_times[len(event_times) // 2] if len(event_times) else exposure.time.max())
        read = _Reading(Background.fit(curves, exposure), tied_times(event_times), middle)
        base, risk = read(curves)
        scores, others = _scores(base, exposure, tied=read.tied_times is not None), np.empty((0, len(X)))
        knots, start = scores.rough_map()
        features = _features(risk, X)
        # Rough curves have no shape of their own to go by.
        link = NORMAL if read.background else own_link(base, risk)
        rival_link = ODDS if link == HAZARDS else HAZARDS
        by = moments(features)
        standard = standardised(features, by)
        best = ScoreMap.fit(link, scores, knots, risk, others, start)
        directions = []
        # On the wrong link a plain effect looks bent, so bends are sought only once the link is chosen.
        for plain in (True, False):
            if found := Directions.find(standard, by, best.totals, plain=plain):
                directions.append(found)
                others = np.concatenate([others, found.terms(features)])
                best = ScoreMap.fit(best.link, scores, knots, risk, others, best.start_with(len(others)))
            if plain:
                to_beat = best.evidence + _CLEARLY_BETTER
                rival = ScoreMap.fit(rival_link, scores, knots, risk, others, best.best, to_beat)
                best = rival if rival.evidence > to_beat else best
        caution = min(_CAUTION / (exposure.events + 1), _MOST_CAUTION)
        return cls(read, directions, best._replace(totals=np.empty(0)), caution, outcomes.competing is not None)

    @property
    def used_columns(self) -> list[int]:
        """The columns of X that became predictors."""
        return sorted({at - 1 for found in self.directions for at in found.columns.tolist() if at})

    def apply(self, curves: Curves, X: Floats) -> ScoreCurves:
        base, risk = self.read(curves)
        features = _features(risk, X)
        others = np.concatenate([features[:0], *(found.terms(features) for found in self.directions)])
        calibrated = CautiousCurves(base, self.map.curves(risk, others), self.caution)
        calibrated.competing |= self.competing
        return calibrated


def _features(risk: Floats, X: Floats) -> Floats:
    features = np.empty((X.shape[1] + 1, len(X)))
    features[0], features[1:] = linked(NORMAL.table, risk), X.T
    return features


def _scores(base: Curves, exposure: Exposure, *, tied: bool) -> Scores:
    """An event at a tied time happened somewhere in the step that ends there."""
    events = exposure.events
    score = score_of(exposure.survival(base)).clip(LEAST_SCORE, TOP_SCORE)
    before = after = score[:events]
    if tied:
        before = scores_at(base.take(exposure.rows[:events]), np.nextafter(exposure.time[:events, None], -1.0))[:, 0]
    elif after.min(initial=1.0) > LEAST_SCORE and after.max(initial=1.0) < TOP_SCORE:
        return Scores(exposure.rows, np.log(score), exposure.weights, events, after[:0])
    # The limits gather all that lies past them: an event there came no later than the lower, or outlasted the upper.
    kind = np.select([before >= TOP_SCORE, (before <= LEAST_SCORE) | (before < after * (1 - 1e-4))], [2, 1], 0)
    order = np.append(np.argsort(kind, kind="stable"), np.arange(events, len(score)))
    steps = np.log(before, out=np.full(events, -np.inf), where=before > LEAST_SCORE)[kind == 1]
    return Scores(exposure.rows[order], np.log(score[order]), exposure.weights[order], int((kind == 0).sum()), steps)
