"""The default form of self-consistent iPOT: pooled Kaplan–Meier, strata along what error is left, smoothed hazards."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cpsval.core.curves import Curves
from cpsval.core.grid_curves import SurvivalCurves
from cpsval.kernels.compile import Bools, Floats
from cpsval.methods.error_direction import ErrorStrata
from cpsval.methods.score_curves import ScoreCurves, censored_scores, continuous, scores_at
from cpsval.methods.smooth_hazards import HazardCurves, fit_hazards, pooled_edges, pooled_outcomes

_LEAST_SCORE = 1e-16  # gives an event at Ŝ = 1 some exposure
_BACKGROUND_SHARE = 0.01


@dataclass(frozen=True)
class SmoothFit:
    """One calibration set's fit. Nothing here checks its input."""

    reference_time: float
    background: tuple[Floats, Floats] | None  # the mean of tabulated calibration curves
    strata: ErrorStrata
    edges: Floats
    cumulative: Floats

    @classmethod
    def of(cls, curves: Curves, time: Floats, event: Bools, X: Floats) -> Self:
        background = (curves.grid, curves.survival.mean(axis=0)) if isinstance(curves, SurvivalCurves) else None
        base, reference_time = _falling(curves, background), float(np.median(time))
        score, seen = censored_scores(base, time, event)
        score = np.maximum(score, _LEAST_SCORE)
        features, edges = _features(base, reference_time, X), pooled_edges(score, seen)
        strata = ErrorStrata.find(features, *pooled_outcomes(score, seen, edges))
        position = strata.position(features)
        return cls(
            reference_time, background, strata, *fit_hazards(score, seen, edges, strata.assign(position), position)
        )

    def apply(self, curves: Curves, X: Floats) -> ScoreCurves:
        base = _falling(curves, self.background)
        stratum = self.strata.assign(self.strata.position(_features(base, self.reference_time, X)))
        return ScoreCurves(base, HazardCurves(self.edges, self.cumulative, stratum))


def _falling(curves: Curves, background: tuple[Floats, Floats] | None) -> Curves:
    """Continuous curves. Tabulated ones take in a little background, since no map can part a forest's ties."""
    if background is None or not isinstance(curves, SurvivalCurves):
        return continuous(curves)
    survival = curves.survival * (1.0 - _BACKGROUND_SHARE)
    survival += _BACKGROUND_SHARE * SurvivalCurves(*background).survival_at(curves.grid)
    mixed = SurvivalCurves.trusted(curves.grid, survival, "linear")
    mixed.index = curves.index
    return mixed


def _features(curves: Curves, reference_time: float, X: Floats) -> Floats:
    """The model's own risk and the covariates, as (features, subjects)."""
    features = np.empty((X.shape[1] + 1, len(X)))
    features[0] = np.log(scores_at(curves, np.full((1, 1), reference_time))[:, 0] + 1e-3)
    features[1:] = X.T
    return features
