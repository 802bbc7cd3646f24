"""Seven base models, each giving curves for every row of a cohort from its training rows."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from lifelines import LogNormalAFTFitter, WeibullAFTFitter
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sksurv.ensemble import RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis

from cpsval import Curves, QuantileForest, SurvivalCurves, predict_curves
from simulations.papers.datasets import Cohort, load, split_rows

GRID_POINTS = 100
TREES = 30
INTERVALS = 12
FOREST_TIMES = 40


def partition(name: str, split: int) -> tuple[Cohort, list[Any]]:
    """The cohort ready for fitting, and its training, calibration and test rows."""
    cohort = load(name)
    parts = split_rows(len(cohort), split, 0.8, 0.1)
    return cohort.standardised(parts[0]), parts


def ridge_cox() -> Any:
    return CoxnetSurvivalAnalysis(l1_ratio=0.01, alphas=[0.01], fit_baseline_model=True)


def _cox(train: Cohort, X: Any, seed: int) -> Curves:
    return predict_curves(ridge_cox().fit(train.X, train.structured), X, max_times=GRID_POINTS)


def _aft(fitter: Any, train: Cohort, X: Any, seed: int) -> Curves:
    # These models take the logarithm of time, and lifelines reads column names as formulas.
    time = np.maximum(train.time, train.time[train.time > 0].min() / 2)
    names = [f"x{column}" for column in range(X.shape[1])]
    frame = train.X.set_axis(names, axis=1).assign(time=time, event=train.event)
    model = fitter(penalizer=0.01).fit(frame, "time", "event")
    return predict_curves(model, X.set_axis(names, axis=1), max_times=GRID_POINTS)


def _coarsen(train: Cohort, intervals: int) -> tuple[Any, Any]:
    """Interval ends at quantiles of the event times and at the last time, and each row's interval."""
    quantiles = np.quantile(train.time[train.event], np.arange(1, intervals + 1) / intervals)
    ends = np.union1d(quantiles, train.time.max())
    return ends, np.searchsorted(ends, train.time)


def _survival_forest(train: Cohort, X: Any, seed: int) -> Curves:
    # The forest's cost grows with the number of distinct times.
    ends, interval = _coarsen(train, FOREST_TIMES)
    forest = RandomSurvivalForest(TREES, min_samples_leaf=15, random_state=seed)
    return predict_curves(forest.fit(train.X, Cohort(train.X, ends[interval], train.event).structured), X)


def _quantile_forest(train: Cohort, X: Any, seed: int) -> Curves:
    curves = QuantileForest(TREES, random_state=seed).fit(train.X, train.time, train.event).predict_curves(X)
    grid = np.unique(np.quantile(curves.grid, np.linspace(0, 1, GRID_POINTS), method="nearest"))
    return SurvivalCurves(grid, curves.survival_at(grid))


def _discrete_hazards(classifier: Callable[[int, int], Any], train: Cohort, X: Any, seed: int) -> Curves:
    """A classifier of the event in each interval. A censored row is at risk in the intervals that it half completes."""
    ends, interval = _coarsen(train, INTERVALS)
    middles = (ends + np.append(0.0, ends[:-1])) / 2
    at_risk = np.where(train.event[:, None], np.arange(len(ends)) <= interval[:, None], middles <= train.time[:, None])

    def features(table: Any, rows: Any, periods: Any) -> Any:
        return np.column_stack([table.to_numpy()[rows], periods / len(ends), np.eye(len(ends))[periods]])

    rows, periods = np.nonzero(at_risk)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the network's epochs are fixed
        model = classifier(len(rows), seed)
        model.fit(features(train.X, rows, periods), train.event[rows] & (periods == interval[rows]))
    hazard = model.predict_proba(features(X, *np.divmod(np.arange(len(X) * len(ends)), len(ends))))[:, 1]
    return SurvivalCurves(ends, np.cumprod(1 - hazard.reshape(len(X), -1), axis=1))


def _boosting(rows: int, seed: int) -> Any:
    return HistGradientBoostingClassifier(
        max_iter=50, max_leaf_nodes=6, min_samples_leaf=50, l2_regularization=1, early_stopping=False, random_state=seed
    )


def _network(rows: int, seed: int) -> Any:
    return MLPClassifier(
        (16,), alpha=0.1, batch_size=rows // 20 + 1, learning_rate_init=0.01, max_iter=15, random_state=seed
    )


MODELS: dict[str, Callable[[Cohort, Any, int], Curves]] = {
    "Cox": _cox,
    "Weibull AFT": partial(_aft, WeibullAFTFitter),
    "Log-normal AFT": partial(_aft, LogNormalAFTFitter),
    "Survival forest": _survival_forest,
    "Quantile forest": _quantile_forest,
    "Boosted hazards": partial(_discrete_hazards, _boosting),
    "Neural hazards": partial(_discrete_hazards, _network),
}


def base_curves(name: str, model: str, split: int) -> dict[str, Any]:
    cohort, (train, _, _) = partition(name, split)
    curves = MODELS[model](cohort[train], cohort.X, split)
    return {"grid": curves.grid, "survival": curves.survival.astype(np.float32)}
