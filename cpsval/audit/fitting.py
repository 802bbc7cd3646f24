"""The audit's own Cox models, and the folds and samples on which anything is fitted. None needs random numbers."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cpsval.audit.reading.cohort import Cohort
from cpsval.core.aalen_johansen import competing_as_event
from cpsval.core.cox import MAX_FIT_ROWS, CoxFit, CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.wrapping import cross_fitting
from cpsval.wrapping.working_models import CauseSpecificCox

FOLDS = 10
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and never fall into step with the folds
_CLOSEST_TO_CERTAIN = 1e-6


def assign_folds(cohort: Cohort) -> Ints:
    """Each row's fold. A group's rows share one."""
    return cross_fitting.assign_folds(cohort.covariates.X, cohort.outcomes, cohort.groups, FOLDS)


def thin(rows: Ints, most: int) -> Ints:
    """About `most` of the rows at most, evenly spread."""
    return rows if len(rows) <= most else rows[np.arange(len(rows)) * _GOLDEN % 1 < most / len(rows)]


def in_effective_events(outcomes: Outcomes) -> Outcomes:
    """With any weights scaled so that the events weigh what they are worth. Ridges and likelihoods count on that."""
    if outcomes.weights is None:
        return outcomes
    weights = outcomes.weights / outcomes.weights.max()
    own = weights[outcomes.event]
    return replace(outcomes, weights=weights * own.sum() / (own @ own))


@dataclass(frozen=True)
class Standardiser:
    centre: float
    scale: float  # infinite for a constant

    @classmethod
    def of(cls, values: Floats) -> Self:
        largest = np.abs(values).max() or 1.0
        scaled = values / largest  # so that no square overflows
        return cls(largest * scaled.mean(), largest * scaled.std() if np.ptp(scaled) > 1e-12 else np.inf)

    def __call__(self, values: Floats) -> Floats:
        """As one column."""
        return (values / self.scale - self.centre / self.scale)[:, None]


def standardised(values: Floats) -> Floats:
    return Standardiser.of(values)(values)


def log_hazard(curves: Curves, time: float) -> Floats:
    """log(−log S(time)): the scale on which a Cox model's predictions are linear."""
    survival = curves.evaluate(np.full((1, 1), time))[:, 0]
    return np.log(-np.log(survival.clip(_CLOSEST_TO_CERTAIN, 1 - _CLOSEST_TO_CERTAIN)))


@dataclass(frozen=True)
class OneTermCox:
    """The model on a user's score, or the new baseline and slope."""

    standardise: Standardiser
    causes: CauseSpecificCox

    @classmethod
    def of(cls, term: Floats, outcomes: Outcomes) -> Self:
        standardise = Standardiser.of(term)
        return cls(standardise, CauseSpecificCox.fit(standardise(term), outcomes))

    def curves(self, term: Floats) -> Curves:
        return self.causes.curves(self.standardise(term))

    def line(self, start: float, horizon: float) -> tuple[float, float] | None:
        """The a and b in: risk from `start` to `horizon` = 1 − exp(−exp(a + b · term)). Two causes have no such."""
        fit = self.causes.own
        before, after = fit.curves(np.zeros((1, 1))).evaluate(np.array([[start or -1.0, horizon]]))[0]
        if self.causes.other or not 0 < after < before:
            return None
        slope = float(fit.coefficients[0] / self.standardise.scale)
        return float(np.log(np.log(before / after)) - slope * self.standardise.centre), slope


def cross_fitted_curves(X: Floats, outcomes: Outcomes, fold: Ints) -> Curves:
    """Each row's coefficients come from the other folds. The baseline is then fitted once, to those log risks."""
    causes = [outcomes] if outcomes.competing is None else [outcomes, competing_as_event(outcomes)]
    rows = thin(np.arange(len(X)), MAX_FIT_ROWS)
    log_risks = np.empty((len(causes), len(X)))
    fits = []
    for cause, log_risk, only_its_own in zip(causes, log_risks, np.eye(len(causes)), strict=True):
        for others, own in cross_fitting.each_fold(fold):
            seen = thin(others, MAX_FIT_ROWS)
            log_risk[own] = X[own] @ CoxFit.fit(X[seen], cause[seen]).coefficients
        pooled = CoxModel(CoxRiskSets.of(cause[rows]), log_risk[None, rows], np.ones(1))
        fits.append(replace(CoxFit.of(pooled, cause[rows]), coefficients=only_its_own))
    return CauseSpecificCox(fits[0], fits[1] if fits[1:] else None).curves(log_risks.T)
