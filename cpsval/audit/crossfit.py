"""Cross-fitting: each subject's curve comes from a model and a calibration that did not see that subject."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cpsval.audit.reading.cohort import Cohort
from cpsval.audit.results import AS_GIVEN
from cpsval.core.cox import MAX_FIT_ROWS, CoxFit
from cpsval.core.curves.base import Curves
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.calibrator import Predictions
from cpsval.methods.registry import calibrator_class

FOLDS = 10
MAX_CALIBRATION_ROWS = 50_000
# Of the other nine folds, the default model is fitted on five, and these calibrate it.
_CALIBRATING_FOLDS = 4


@dataclass(frozen=True)
class Fold:
    rows: Ints
    calibration: Ints
    others: Ints
    curves: Callable[[Ints], Curves]  # the base model's, for any rows
    score: Callable[[Ints], Floats]  # higher for later events


@dataclass(frozen=True)
class Prediction:
    rows: Ints
    curves: Curves
    end: float  # of the base model's curves; nothing is known past it

    def lower_bound(self) -> Floats:
        return np.minimum(self.curves.lower_bound(CONFIDENCE), self.end)


def make_folds(cohort: Cohort, given: Curves | None, rng: np.random.Generator) -> Iterator[Fold]:
    """The split ignores the outcomes, so that a subject's own outcome cannot move its curve."""
    parts, X = np.array_split(rng.permutation(len(cohort)), FOLDS), cohort.covariates.X
    scores = np.empty(0) if given is None else mean_survival(given, _spread(given.grid))
    for place, rows in enumerate(parts):
        later = parts[place + 1 :] + parts[:place]
        others = np.concatenate(later)[:MAX_FIT_ROWS].copy()
        if given is not None:
            yield Fold(rows, others[:MAX_CALIBRATION_ROWS], others, given.take, scores.__getitem__)
            continue
        train = np.concatenate(later[_CALIBRATING_FOLDS:])[:MAX_FIT_ROWS]
        calibration = np.concatenate(later[:_CALIBRATING_FOLDS])[:MAX_CALIBRATION_ROWS].copy()
        yield _fold_of(CoxFit.fit(X[train], cohort.outcomes[train]), X, rows, calibration, others)


def _fold_of(model: CoxFit, X: Floats, rows: Ints, calibration: Ints, others: Ints) -> Fold:
    return Fold(rows, calibration, others, lambda at: model.curves(X[at]), lambda at: -X[at] @ model.coefficients)


def predict(method: str, fold: Fold, cohort: Cohort) -> Prediction:
    base = fold.curves(fold.rows)
    return Prediction(fold.rows, base if method == AS_GIVEN else _recalibrate(method, fold, cohort), base.follow_up)


def _recalibrate(method: str, fold: Fold, cohort: Cohort) -> Curves:
    def predictions(rows: Ints) -> Predictions:
        return Predictions(lambda: fold.curves(rows), lambda: fold.score(rows), lambda: cohort.covariates.X[rows])

    seen, outcomes = fold.calibration, cohort.outcomes
    calibrator = calibrator_class(method)().calibrate(predictions(seen), outcomes[seen], outcomes[fold.others])
    return calibrator.recalibrate(predictions(fold.rows))


def mean_survival(curves: Curves, times: Floats) -> Floats:
    return curves.evaluate(times[None]).mean(axis=1)


def _spread(grid: Floats) -> Floats:
    return np.unique(np.quantile(grid, np.linspace(0, 1, 20), method="nearest"))
