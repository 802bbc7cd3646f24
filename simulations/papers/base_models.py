"""The poster's splits and seven base models. Nothing here uses cpsval, so the fits outlast any change to it."""

from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from simulations.papers.datasets import Cohort, load

MODELS = ("Weibull AFT", "Boosted Cox", "DeepSurv", "MTLR", "DeepHit", "CoxTime", "CQRNN")
GRID_POINTS = 100
MOST_TRAINING_ROWS = 1600

Table = tuple[Any, Any]  # a grid of times, and a row of survival probabilities for each subject


def partition(name: str, split: int) -> tuple[Cohort, list[Any]]:
    """The rows in use, ready for fitting, and the positions in them of the training, validation and test rows.

    The split is 80/10/10 and stratified by the event. Training rows past the cap are left out.
    """
    cohort = load(name)

    def divide(rows: Any, size: int) -> Any:
        return train_test_split(rows, train_size=size, stratify=cohort.event[rows], random_state=split)

    test, rest = divide(np.arange(len(cohort)), len(cohort) // 10)
    valid, train = divide(rest, len(test))
    train = divide(train, MOST_TRAINING_ROWS)[0] if len(train) > MOST_TRAINING_ROWS + 1 else train
    rows = np.concatenate([train, valid, test])
    return cohort.standardised(train)[rows], np.split(np.arange(len(rows)), [len(train), len(train) + len(valid)])


def quantile_grid(rows: Cohort, points: int = GRID_POINTS) -> Any:
    """Event times evenly spaced by rank, and the last time."""
    levels = np.linspace(0, 1, points)
    return np.union1d(np.quantile(rows.time[rows.event], levels, method="nearest"), rows.time.max())


def _weibull(rows: Cohort, X: Any) -> Table:
    from lifelines import WeibullAFTFitter

    def frame(table: Any) -> Any:
        return pd.DataFrame(table.to_numpy()).add_prefix("x")  # lifelines reads column names as formulas

    time = np.maximum(rows.time, rows.time[rows.time > 0].min() / 2)
    model = WeibullAFTFitter(penalizer=0.01).fit(frame(rows.X).assign(time=time, event=rows.event), "time", "event")
    grid = quantile_grid(rows)
    grid = grid[grid > 0]
    return grid, model.predict_survival_function(frame(X), times=grid).to_numpy().T


def _boosted_cox(rows: Cohort, X: Any, seed: int) -> Table:
    from sksurv.ensemble import ComponentwiseGradientBoostingSurvivalAnalysis

    model = ComponentwiseGradientBoostingSurvivalAnalysis(random_state=seed).fit(rows.X, rows.structured)
    grid = quantile_grid(rows)
    return grid, model.predict_survival_function(X, return_array=True)[:, np.searchsorted(model.unique_times_, grid)]


def base_curves(name: str, model: str, split: int) -> dict[str, Any]:
    """Curves for every row in use. Models without early stopping train on the validation rows too."""
    cohort, (train, valid, _) = partition(name, split)
    start = process_time()
    if model == "Weibull AFT":
        grid, survival = _weibull(cohort[np.append(train, valid)], cohort.X)
    elif model == "Boosted Cox":
        grid, survival = _boosted_cox(cohort[np.append(train, valid)], cohort.X, split)
    else:
        from simulations.papers.networks import network

        grid, survival = network(model, cohort[train], cohort[valid], cohort.X, split)
    return {"grid": grid, "survival": survival.clip(0, 1).astype(np.float32), "seconds": process_time() - start}
