"""One replicate: a fresh population, fitted models and calibration sets, and each method's exact error on it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter
from numpy.typing import NDArray
from sksurv.ensemble import RandomSurvivalForest
from sksurv.util import Surv

import cpsval
from cpsval import Curves
from simulations.self_consistent.grids import Floats, Grid, Law
from simulations.self_consistent.methods import ABLATIONS, MAIN, STEP_ABLATIONS, Trial

LEVELS = np.arange(1, 20) / 20
POPULATION, TRAINING = 1500, 500
SIZES, USUAL_SIZE = (200, 2000, 20000), 2000
FOREST_LEAVES = {"forest": 15, "overfitted forest": 2}


def observe(truth: Law, censoring: Law, rng: np.random.Generator) -> tuple[Floats, NDArray[np.bool_]]:
    time, end = truth.draw(rng), censoring.draw(rng)
    return np.minimum(time, end), time <= end


def fitted_curves(grid: Grid, censoring: str, population: Floats, rng: np.random.Generator) -> dict[str, Curves]:
    X = grid.covariates(rng, TRAINING)
    time, event = observe(grid.truth(X), grid.censorings[censoring](X), rng)
    table = pd.DataFrame(X).rename(columns=str).assign(time=time, event=event)
    cox = CoxPHFitter().fit(table, "time", "event")
    curves: dict[str, Curves] = {"Cox": cpsval.predict_curves(cox, pd.DataFrame(population).rename(columns=str))}
    for name, leaf in FOREST_LEAVES.items():
        forest = RandomSurvivalForest(20, min_samples_leaf=leaf, random_state=int(rng.integers(2**31)))
        curves[name] = cpsval.predict_curves(forest.fit(X, Surv.from_arrays(event, time)), population)
    return curves


def group_weights(grid: Grid, X: Floats) -> Floats:
    """A row of averaging weights for everyone, and one for each subgroup."""
    axes = [grid.truth(X).location, *X.T[list(grid.subgroup_columns)]]
    terciles = [np.searchsorted(np.quantile(axis, [1 / 3, 2 / 3]), axis) for axis in axes]  # two, for a binary axis
    members = np.array([np.ones(len(X)), *(tercile == own for tercile in terciles for own in np.unique(tercile))])
    return members / members.sum(axis=1, keepdims=True)


def errors(curves: Curves, truth: Law, weights: Floats) -> tuple[float, float]:
    """The largest |P(S̃(T|X) ≤ ρ) − ρ| over the levels: for everyone, and in the worst subgroup.

    A curve that ends before it reaches a level is judged where it ends, against its last value.
    """
    end = curves.follow_up
    promised = np.maximum(LEVELS, curves.survival_at([end])) if np.isfinite(end) else LEVELS
    gaps = np.abs(weights @ (truth.evaluate(np.minimum(curves.quantile(1 - LEVELS), end)) - promised)).max(axis=1)
    return gaps[0], gaps[1:].max()


def replicate(grid: Grid, rng: np.random.Generator, *, fit_models: bool) -> Iterator[dict[str, Any]]:
    X = grid.covariates(rng, POPULATION)
    truth, weights = grid.truth(X), group_weights(grid, X)
    for mechanism, censoring_of in grid.censorings.items():
        censoring = censoring_of(X)
        models: dict[str, Curves] = {name: distort(truth, X) for name, distort in grid.models.items()}
        if fit_models:
            models |= fitted_curves(grid, mechanism, X, rng)
        for model, curves in models.items():
            ablations = ABLATIONS if model in grid.models else STEP_ABLATIONS
            for size in SIZES:
                rows = rng.integers(POPULATION, size=size)
                trial = Trial(X, curves, censoring, rows, *observe(truth.take(rows), censoring.take(rows), rng))
                cell: dict[str, Any] = {"grid": grid.name, "model": model, "censoring": mechanism, "rows": size}
                cell["censored"] = 1 - trial.event.mean()
                for name, method in (MAIN | ablations if size == USUAL_SIZE else MAIN).items():
                    marginal, subgroup = errors(method(trial), truth, weights)
                    yield cell | {"method": name, "marginal": marginal, "subgroup": subgroup}
