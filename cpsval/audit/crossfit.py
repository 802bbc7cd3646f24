"""Cross-fitting: each subject's curve comes from a model and a calibration that did not see that subject."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cpsval.audit.cohort import Cohort
from cpsval.audit.cox import MAX_FIT_ROWS, Cox
from cpsval.audit.results import AS_GIVEN, CONFIDENCE
from cpsval.core.curves import Curves
from cpsval.kernels.compile import Floats, Ints
from cpsval.methods.csd import CSD
from cpsval.methods.csd_ipot import CSDiPOT
from cpsval.methods.mondrian import MondrianCPS
from cpsval.methods.self_consistent import SelfConsistentIPOT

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
        yield _fold_of(Cox.fit(X[train], cohort.time[train], cohort.event[train]), X, rows, calibration, others)


def _fold_of(model: Cox, X: Floats, rows: Ints, calibration: Ints, others: Ints) -> Fold:
    return Fold(rows, calibration, others, lambda at: model.curves(X[at]), lambda at: -X[at] @ model.coefficients)


def predict(method: str, fold: Fold, cohort: Cohort) -> Prediction:
    base = fold.curves(fold.rows)
    return Prediction(
        fold.rows, base if method == AS_GIVEN else _recalibrate(method, base, fold, cohort), base.follow_up
    )


def _recalibrate(method: str, base: Curves, fold: Fold, cohort: Cohort) -> Curves:
    seen, X = fold.calibration, cohort.covariates.X
    outcomes = cohort.time[seen], cohort.event[seen]
    if method == "mondrian_cps":
        return MondrianCPS().fit(fold.score(seen), *outcomes).predict(fold.score(fold.rows))
    if method == "csd_ipot":
        return CSDiPOT().fit(fold.curves(seen), *outcomes).transform(base)
    if method == "csd":
        marginal = cohort.time[fold.others], cohort.event[fold.others]
        return CSD().fit(fold.curves(seen), *outcomes, train=marginal).transform(base)
    return SelfConsistentIPOT().fit(fold.curves(seen), *outcomes, X[seen]).transform(base, X[fold.rows])


def mean_survival(curves: Curves, times: Floats) -> Floats:
    return curves.evaluate(times[None]).mean(axis=1)


def _spread(grid: Floats) -> Floats:
    return np.unique(np.quantile(grid, np.linspace(0, 1, 20), method="nearest"))
