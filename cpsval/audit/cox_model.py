"""The audit's own Cox models: the default one, the one on a user's score, and the new baseline and slope."""

from dataclasses import replace

import numpy as np

from cpsval.audit.folds import thin
from cpsval.core.cox import MAX_FIT_ROWS, CoxFit, PartialLikelihood
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints


def cox_curves(X: Floats, outcomes: Outcomes, new: Floats) -> Curves:
    """The curves of the rows `new`, from a fit on standardised `X`."""
    return _incidence([CoxFit.fit(X, cause).curves(new) for cause in _causes(outcomes)])


def cross_fitted_curves(X: Floats, outcomes: Outcomes, fold: Ints) -> Curves:
    """Each row's coefficients come from the other folds. The baseline is then fitted once, to those log risks."""
    by_cause = []
    for cause in _causes(outcomes):
        log_risk = np.empty(len(X))
        for number in np.unique(fold):
            others = thin(np.flatnonzero(fold != number), MAX_FIT_ROWS)
            log_risk[fold == number] = X[fold == number] @ CoxFit.fit(X[others], cause[others]).coefficients
        rows = thin(np.arange(len(X)), MAX_FIT_ROWS)
        likelihood, pooled = PartialLikelihood(log_risk[rows, None], cause[rows]), CoxFit.fit(X[rows, :0], cause[rows])
        hazard = likelihood.expand(np.ones(1)).hazard[np.searchsorted(likelihood.times, pooled.times)]
        by_cause.append(replace(pooled, coefficients=np.ones(1), hazard=hazard).curves(log_risk[:, None]))
    return _incidence(by_cause)


def standardised(values: Floats) -> Floats:
    """As one column."""
    scaled = values / (np.abs(values).max() or 1.0)  # so that no square overflows
    return ((scaled - scaled.mean()) / (scaled.std() if np.ptp(scaled) > 1e-12 else np.inf))[:, None]


def _causes(outcomes: Outcomes) -> list[Outcomes]:
    causes = [outcomes.event] if outcomes.competing is None else [outcomes.event, outcomes.competing]
    return [Outcomes(outcomes.time, cause, outcomes.entry) for cause in causes]


def _incidence(by_cause: list[Curves]) -> Curves:
    """One minus the cumulative incidence of the first cause."""
    if len(by_cause) == 1:
        return by_cause[0]
    grid = np.union1d(*(curves.grid for curves in by_cause))
    survival = np.empty((len(by_cause[0]), len(grid)))
    before, left = np.zeros((2, len(survival))), np.ones(len(survival))
    for column, time in enumerate(grid):
        now = -np.log(np.maximum([curves.evaluate(time[None, None])[:, 0] for curves in by_cause], 1e-300))
        own_share = (now[0] - before[0]) / np.maximum((now - before).sum(axis=0), 1e-300)
        left = np.maximum(left - own_share * (np.exp(-before.sum(axis=0)) - np.exp(-now.sum(axis=0))), 0.0)
        survival[:, column], before = left, now
    return SurvivalCurves.trusted(grid, survival, "linear" if getattr(by_cause[0], "linear", True) else "step")
