"""The models to audit, each as whole curves, however it came."""

from dataclasses import dataclass

import numpy as np

from cpsval.audit.cox_model import cross_fitted_curves, standardised
from cpsval.audit.filled_curves import FilledCurves
from cpsval.audit.folds import thin
from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import Kind
from cpsval.audit.times import few_times
from cpsval.core.cox import MAX_FIT_ROWS
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.kernels.types import Floats, Ints

MAX_MODELS = 20
_CLOSEST_TO_CERTAIN = 1e-6


@dataclass(frozen=True)
class Predictor:
    name: str
    kind: Kind
    curves: Curves
    predicted: Floats | None = None  # its times, if they are too few for whole curves
    column: Floats | None = None  # the risk or the score, as it was given

    def log_hazard(self, time: float) -> Floats:
        """Standardised, as one column: the scale on which a Cox model's predictions are linear."""
        survival = self.curves.evaluate(np.full((1, 1), time))[:, 0]
        return standardised(np.log(-np.log(survival.clip(_CLOSEST_TO_CERTAIN, 1 - _CLOSEST_TO_CERTAIN))))


def predictors_of(cohort: Cohort, fold: Ints) -> list[Predictor]:
    """The curves, then the risks, then the scores. With none of them, a Cox model of the covariates."""
    if len(cohort.risks) + len(cohort.scores) > MAX_MODELS:
        raise InputError(f"An audit compares at most {MAX_MODELS} risks and scores. Give fewer.")
    outcomes, rows = cohort.outcomes, thin(np.arange(len(cohort)), MAX_FIT_ROWS)
    found = []
    if (curves := cohort.curves) is not None:
        if (times := few_times(curves, outcomes)) is not None:
            curves = FilledCurves.through(times, curves.evaluate(times[None]), outcomes, rows)
        found.append(Predictor("the curves", "curves", curves, times))
    for name, risk in cohort.risks.items():
        times = np.array([cohort.horizon], float)
        filled = FilledCurves.through(times, 1.0 - risk[:, None], outcomes, rows)
        found.append(Predictor(name, "risk", filled, times, risk))
    for name, score in cohort.scores.items():
        found.append(Predictor(name, "score", cross_fitted_curves(standardised(score), outcomes, fold), column=score))
    return found or [Predictor("the Cox model", "cox", cross_fitted_curves(cohort.covariates.X, outcomes, fold))]
