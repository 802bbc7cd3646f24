"""The audit's own Cox models: the default one, the one on a user's score, and the new baseline and slope."""

import numpy as np

from cpsval.audit.folds import thin
from cpsval.core.aalen_johansen import competing_as_event, spared_of_event
from cpsval.core.cox import MAX_FIT_ROWS, CoxFit, CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import Interpolation, SurvivalCurves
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
        pooled = CoxModel(CoxRiskSets.of(cause[rows]), log_risk[None, rows], np.ones(1))
        by_cause.append(CoxFit.of(pooled, cause[rows]).curves(log_risk[:, None]))
    return _incidence(by_cause)


def standardised(values: Floats) -> Floats:
    """As one column."""
    scaled = values / (np.abs(values).max() or 1.0)  # so that no square overflows
    return ((scaled - scaled.mean()) / (scaled.std() if np.ptp(scaled) > 1e-12 else np.inf))[:, None]


def _causes(outcomes: Outcomes) -> list[Outcomes]:
    return [outcomes] if outcomes.competing is None else [outcomes, competing_as_event(outcomes)]


def _incidence(by_cause: list[Curves]) -> Curves:
    """One minus the cumulative incidence of the first cause."""
    if len(by_cause) == 1:
        return by_cause[0]
    own, other = by_cause
    grid = np.union1d(own.grid, other.grid)
    interpolation: Interpolation = "linear" if getattr(own, "linear", True) else "step"
    return spared_of_event(SurvivalCurves.trusted(grid, own.evaluate(grid[None]), interpolation), other)
