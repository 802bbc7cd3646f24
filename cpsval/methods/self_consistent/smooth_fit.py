"""The default form of self-consistent iPOT: pooled Kaplan–Meier, strata along what error is left, smoothed hazards."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.methods.self_consistent.background_hazard import Background
from cpsval.methods.self_consistent.error_direction import ErrorStrata
from cpsval.methods.self_consistent.score_curves import ScoreCurves, censored_scores, continuous, scores_at
from cpsval.methods.self_consistent.smooth_hazards import HazardCurves, fit_hazards, pooled_edges, pooled_outcomes
from cpsval.methods.self_consistent.tied_times import SteppedCurves, spread_over_steps, tied_times

_LEAST_SCORE = 1e-16  # gives an event at Ŝ = 1 some exposure


@dataclass(frozen=True)
class _Reading:
    """How the model's curves are read, alike for calibration rows and new ones."""

    background: Background | None
    tied_times: Floats | None
    reference_time: float

    def __call__(self, curves: Curves, X: Floats) -> tuple[Curves, Floats]:
        """The curves to score on, and the model's own risk and the covariates as (features, subjects)."""
        base = continuous(curves) if self.background is None else self.background.apply(curves)
        features = np.empty((X.shape[1] + 1, len(X)))
        features[0] = np.log(scores_at(base, np.full((1, 1), self.reference_time))[:, 0] + 1e-3)
        features[1:] = X.T
        return base if self.tied_times is None else SteppedCurves(base, self.tied_times), features


@dataclass(frozen=True)
class SmoothFit:
    """One calibration set's fit. Nothing here checks its input."""

    read: _Reading
    strata: ErrorStrata
    edges: Floats
    cumulative: Floats

    @classmethod
    def of(cls, curves: Curves, outcomes: Outcomes, X: Floats) -> Self:
        time, event = outcomes.time, outcomes.event
        steps = tied_times(time, event & (time <= curves.follow_up))
        read = _Reading(Background.fit(curves, time, event), steps, float(np.median(time)))
        base, features = read(curves, X)
        scored = censored_scores(base, outcomes)
        score, seen = scored.time, scored.event
        if steps is not None:
            before = scores_at(base, np.nextafter(time, -1.0)[:, None])[:, 0]
            score[seen] = spread_over_steps(score[seen], before[seen], X[seen].sum(axis=1))
        score = np.maximum(score, _LEAST_SCORE)
        edges = pooled_edges(score, seen)
        strata = ErrorStrata.find(features, *pooled_outcomes(score, seen, edges))
        position = strata.position(features)
        return cls(read, strata, *fit_hazards(score, seen, edges, strata.assign(position), position))

    def apply(self, curves: Curves, X: Floats) -> ScoreCurves:
        base, features = self.read(curves, X)
        stratum = self.strata.assign(self.strata.position(features))
        return ScoreCurves(base, HazardCurves(self.edges, self.cumulative, stratum))
