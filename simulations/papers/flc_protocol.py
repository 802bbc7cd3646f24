"""The Mondrian paper's protocol on the FLC cohort, and its two uncalibrated forests."""

from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np
from sksurv.ensemble import RandomSurvivalForest

from cpsval import Curves, QuantileForest, SurvivalCurves, predict_curves
from simulations.papers.datasets import Cohort, load, split_rows

CONFIDENCES = (0.99, 0.95, 0.9)
PLOT_TIMES = np.linspace(0, 5215, 200)
_TREES_AT_ONCE = 10

Predictor = Callable[[Any], Curves]


def flc_split(censoring: str, split: int) -> tuple[Cohort, Cohort, Any]:
    """Training rows, test rows and the test rows' days in the study, which synthetic censoring takes as true times."""
    flc = load("flchain")
    time, event = flc.time, flc.event
    if censoring == "synthetic":
        ends = np.random.default_rng(split).permutation(flc.time)
        time, event = np.minimum(flc.time, ends), flc.time <= ends
    train, test = split_rows(len(flc), split, 0.75)
    cohort = Cohort(flc.X.fillna(flc.X.iloc[train].mean()), time, event)
    return cohort[train], cohort[test], flc.time[test]


def observe(fit: Callable[[Cohort], Predictor], censoring: str, split: int) -> dict[str, Any]:
    """All that the tables and figures need from one system on one split."""
    train, test, truth = flc_split(censoring, split)
    start = process_time()
    predict = fit(train)
    fitted = process_time()
    curves = predict(test.X)
    bounds = np.column_stack([curves.lower_bound(confidence) for confidence in CONFIDENCES])
    predicted = process_time()
    last_event = train.time[train.event].max()
    return {
        "fit_seconds": fitted - start,
        "predict_seconds": predicted - fitted,
        "bounds": np.minimum(bounds, train.time.max()),  # a forest's curve can stay near 1
        "p_value": curves.survival_at_each(truth),
        "capped_median": np.minimum(curves.quantile(0.5)[:, 0], last_event),
        "restricted_mean": curves.restricted_mean(last_event),
        "curves": curves[:50].survival_at(PLOT_TIMES),
    }


def survival_forest(censoring: str, split: int, trees: int) -> dict[str, Any]:
    def fit(train: Cohort) -> Predictor:
        # A tree with default settings takes about 60 MB here, so each batch predicts and is let go.
        X, total = flc_split(censoring, split)[1].X, 0.0
        sizes = np.diff(np.append(np.arange(0, trees, _TREES_AT_ONCE), trees))
        for batch, size in enumerate(sizes):
            forest = RandomSurvivalForest(size, random_state=1000 * split + batch).fit(train.X, train.structured)
            part = predict_curves(forest, X, max_times=len(train))
            total = total + part.survival * size / trees
        return lambda X: SurvivalCurves(part.grid, total, "step")

    return observe(fit, censoring, split)


def quantile_forest(censoring: str, split: int, trees: int) -> dict[str, Any]:
    forest = QuantileForest(trees, min_samples_leaf=1, n_neighbours=200, random_state=split)
    return observe(lambda train: forest.fit(train.X, train.time, train.event).predict_curves, censoring, split)
