"""python -m simulations.known_times --out reports/known_times"""

from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from simulations.known_times.trials import CENSORINGS, COHORTS, MOST_ROWS, OURS, known_outcomes, trial
from simulations.reporting import out_option, plus_minus, progress, table, write

_CELL = ["cohort", "censoring"]


def _mean(values: Any) -> tuple[float, float]:
    """With its error over the splits. The models of one split share its rows, so they are averaged first."""
    splits = values.groupby(level=[*_CELL, "split"]).mean()
    within = splits.groupby(level=_CELL).sem()
    return splits.mean(), float(np.linalg.norm(within) / len(within))


def _root(values: Any) -> str:
    mean, error = _mean(values)
    root = np.sqrt(max(mean, error))
    return plus_minus(np.sqrt(max(mean, 0.0)), error / (2 * root), 4)


def _comparison(rows: Any) -> str:
    wide = rows.pivot(index=[*_CELL, "split", "model"], columns="method")
    ours, body = wide["IBS"][OURS].astype(float), []
    for method in rows.method.unique():
        own = wide.xs(method, axis=1, level="method").astype(float)
        curves = ["", "", ""]
        if own["IBS"].notna().all():
            excess = 100 * (own["IBS"] - ours) / ours.groupby(level="cohort").transform("mean")
            curves = [_root(own["everyone"]), _root(own["by risk"]), plus_minus(*_mean(excess), 2, "+")]
        body.append([method, *curves, *(plus_minus(*_mean(own[key]), 3) for key in ("coverage", "bound"))])
    header = ["calibration error", "in terciles of risk", "IBS, % above ours", "90% bound covers", "bound ÷ horizon"]
    return table(["method", *header], body)


@click.command()
@out_option("known_times")
@click.option("--splits", type=click.IntRange(2), default=4, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, splits: int, seed: int) -> None:
    """Compare the calibrators on real outcomes. It needs the `papers` extra."""
    cohorts = {name: known_outcomes(name) for name in COHORTS}
    results = pd.DataFrame(
        {"cohort": name, "censoring": censoring, "split": split, **row}
        for place, (split, name, censoring) in enumerate(
            progress(list(product(range(splits), COHORTS, CENSORINGS)), "Splits")
        )
        for row in trial(cohorts[name], censoring, np.random.default_rng([seed, place]))
    )
    sizes = [[name, len(own.time), np.isfinite(own.time).sum(), f"{own.horizon:g}"] for name, own in cohorts.items()]
    by_model = "\n\n".join(f"## {name} models\n\n{_comparison(rows)}" for name, rows in results.groupby("model"))
    text = f"""# Calibrators on real cohorts with known times

Made by `python -m simulations.known_times`, with seed {seed} and {splits} splits of each cohort under each censoring.

Each cohort, from SurvSet, is cut at the time by which 1% of its rows are lost, and those rows are left out. Every other
outcome up to that horizon is known. Exponential censoring is added to the rows that train and calibrate: once
independent, and once tied to the covariate that says most about the outcome. A third of at most {MOST_ROWS:,} rows
each trains, calibrates and judges.

The calibration error is the root mean square gap between predicted and observed survival at the nine deciles of the
event times, with the judging rows' own noise taken out. IBS is the Brier score's mean at those times. Neither fills
in a censored row. ± is one standard error over the splits, so it takes these cohorts as given.

## All models

{_comparison(results)}

{by_model}

## The cohorts

{table(["cohort", "rows", "events", "horizon"], sizes)}
"""
    write(out / "summary.md", text)


if __name__ == "__main__":
    main()
