"""The tables. A figure is a mean over scenarios, and its error comes from the spread of replicates within each."""

from typing import Any

import numpy as np

from simulations.reporting import plus_minus, table
from simulations.self_consistent.measure import DEFAULT, METHODS, OURS, RIVAL, TEST_ROWS, USUAL_SIZE

ERRORS = ("everyone", "subgroup")
_CELL = ["law", "models", "model", "censoring"]


def _standard_error(values: Any) -> float:
    """Of the mean of a series whose index names each value's scenario."""
    within = values.groupby(level=_CELL).sem()
    return float(np.linalg.norm(within) / len(within))


def _figures(rows: Any, error: str) -> list[str]:
    """Each method's mean error, and KSP's over ours with the delta method's error for paired replicates."""
    wide = rows.pivot_table(error, [*_CELL, "replicate"], "method")
    figures = [plus_minus(wide[name].mean(), _standard_error(wide[name]), 4) for name in METHODS]
    for name in (OURS, DEFAULT):
        gain = wide[RIVAL].mean() / wide[name].mean()
        figures.append(plus_minus(gain, _standard_error(wide[RIVAL] - gain * wide[name]) / wide[name].mean(), 2))
    return figures


def _comparison(rows: Any, keys: list[str]) -> str:
    groups = list(rows.groupby(keys, sort=False))
    body = [[*key, error, *_figures(part, error)] for key, part in groups for error in ERRORS]
    return table([*keys, "error in", *METHODS, f"gain on {RIVAL}", "the wrapper's gain"], body)


def markdown(results: Any, seed: int) -> str:
    usual, replicates = results[results.rows == USUAL_SIZE], results.replicate.nunique()
    fresh, wrong = usual[usual.grid == "fresh"], usual[(usual.grid == "fresh") & (usual.models == "wrong")]
    sized = results[(results.grid == "fresh") & (results.rows != USUAL_SIZE)]
    return f"""# Self-consistent iPOT against KSP and CSD-iPOT

Made by `python -m simulations.self_consistent`, with seed {seed} and {replicates} replicates a scenario.

A method's error is the largest gap between true and predicted survival, averaged over {TEST_ROWS} new subjects, at
their predicted quantiles 0.05 to 0.95. A curve that ends before a quantile is judged where it ends. The error is given
for everyone, and for the worst tercile of the true risk or of one of the first two covariates. The gain is KSP's error
over self-consistent iPOT's. The wrapper's gain is that of the curves of `ConformalSurvival`, which are pulled back
towards the model by one standard error. ± is one Monte Carlo standard error.

The fresh grid was written after the method was fixed; `simulations/self_consistent/laws.py` holds its four laws. Fitted
models learn from 500 other rows, afresh in each replicate. Under heavy ties, times are rounded up to half a median.

## The fresh grid, with {USUAL_SIZE:,} calibration rows

{_comparison(fresh, ["models"])}

## With fewer and more rows

{_comparison(sized, ["models", "rows"])}

## Wrong models, by law

{_comparison(wrong, ["law"])}

## Wrong models, by fault

{_comparison(wrong, ["model"])}

## Wrong models, by censoring

{_comparison(wrong, ["censoring"])}

## The four laws that the method was designed on, with {USUAL_SIZE:,} calibration rows

{_comparison(usual[usual.grid == "design"], ["models"])}
"""
