"""The tables. A figure is a mean over cells; its error comes from the spread of that mean over replicates."""

from typing import Any

import numpy as np

from simulations.reporting import plus_minus, table
from simulations.self_consistent.grids import GRIDS
from simulations.self_consistent.measure import POPULATION, TRAINING, USUAL_SIZE
from simulations.self_consistent.methods import OURS, RIVAL

ERRORS = ["marginal", "subgroup"]
_WRONG = {model for grid in GRIDS for model in grid.models} - {"true"}


def _by_replicate(rows: Any, method: str) -> Any:
    return rows[rows.method == method].groupby("replicate")[ERRORS].mean()


def _error_cells(rows: Any, method: str) -> list[str]:
    means = _by_replicate(rows, method)
    return [plus_minus(means[name].mean(), means[name].sem(), 4) for name in ERRORS]


def _gain_cells(rows: Any) -> list[str]:
    """CSD-iPOT's mean error over the default's, with the delta method's error for paired replicates."""
    rival, ours = _by_replicate(rows, RIVAL), _by_replicate(rows, OURS)
    gain = rival.mean() / ours.mean()
    error = (rival - gain * ours).sem() / ours.mean()
    return [plus_minus(gain[name], error[name], 2) for name in ERRORS]


def _comparison(rows: Any, keys: list[str]) -> str:
    header = [*keys, "censored", *(f"{method}, {name}" for method in (RIVAL, OURS, "gain") for name in ERRORS)]
    body = [
        [*key, f"{part.censored.mean():.0%}", *_error_cells(part, RIVAL), *_error_cells(part, OURS), *_gain_cells(part)]
        for key, part in rows.groupby(keys, sort=False)
    ]
    return table(header, body)


def _ablations(rows: Any) -> str:
    body = [
        [*key, *_error_cells(part, key[-1])] for key, part in rows.groupby(["grid", "models", "method"], sort=False)
    ]
    return table(["grid", "models", "method", *ERRORS], body)


def cells(results: Any) -> Any:
    """The main methods' mean errors in each cell."""
    main = results[results.method.isin([RIVAL, OURS])]
    keys = ["grid", "model", "censoring", "rows", "method"]
    summary = main.groupby([*keys, "replicate"])[ERRORS].mean().groupby(keys).agg(["mean", "sem"])
    return summary.set_axis(["_".join(pair) for pair in summary.columns], axis=1).round(4)


def markdown(results: Any, seed: int) -> str:
    rows = results.assign(models=np.where(results.model.isin(_WRONG), "wrong", results.model))
    rows = rows.sort_values(["grid", "models"], ascending=[True, False], kind="stable")
    usual = rows[rows.rows == USUAL_SIZE]
    wrong, fitted = usual[usual.models == "wrong"], ~usual.models.isin(["wrong", "true"])
    return f"""# Self-consistent iPOT against CSD-iPOT

Made by `python -m simulations.self_consistent --out reports/self_consistent`, with seed {seed}.

The error is the largest |P(S̃(T|X) ≤ ρ) − ρ| over ρ = 0.05, ..., 0.95, computed exactly from the true law of T, for
everyone (marginal) and in the worst subgroup. A curve that ends before it reaches a level is judged where it ends.
Gain is CSD-iPOT's error divided by self-consistent iPOT's. ± is one Monte Carlo standard error.

Each replicate draws a population of {POPULATION:,} subjects and, from it, one calibration set per cell. There are
{rows.replicate.nunique()} replicates, and {usual[fitted].replicate.nunique()} with Cox models and forests, which are \
refitted each time on {TRAINING} rows.
`simulations/self_consistent/grids.py` defines the grids. The method was designed on the first and fixed before the
second was written. `cells.csv` has every cell.

## By calibration rows

{_comparison(rows, ["grid", "models", "rows"])}

## By wrong model, with {USUAL_SIZE:,} rows

{_comparison(wrong, ["grid", "model"])}

## By censoring, with wrong models and {USUAL_SIZE:,} rows

{_comparison(wrong, ["grid", "censoring"])}

## Other designs, with {USUAL_SIZE:,} rows

`simulations/self_consistent/methods.py` defines each. Strata number eight.

{_ablations(usual[~fitted])}

## Ways to read step curves, with {USUAL_SIZE:,} rows

{_ablations(usual[fitted])}
"""
