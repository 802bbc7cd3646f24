"""python -m simulations.default_calibration --out reports/default_calibration

Whether the wrapper's default calibration harms a model's curves on real cohorts.
"""

from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy.stats import sem
from sksurv.ensemble import ComponentwiseGradientBoostingSurvivalAnalysis
from sksurv.linear_model import CoxnetSurvivalAnalysis

from cpsval import ConformalSurvival, QuantileForest, metrics, predict_curves
from simulations.default_bounds import models
from simulations.papers.datasets import LEAKS, load, split_rows
from simulations.reporting import out_option, plus_minus, progress, table, write

MOST_TRAINING_ROWS, MOST_TEST_ROWS = 600, 2000
# With how many splits each can afford.
MODELS: dict[str, tuple[Any, int]] = {
    "Cox": (CoxnetSurvivalAnalysis(l1_ratio=0.01, alphas=[0.01], fit_baseline_model=True), 16),
    "Weibull AFT": (models.WeibullRegression(ridge=0.01), 16),
    "Boosted Cox": (ComponentwiseGradientBoostingSurvivalAnalysis(n_estimators=25, learning_rate=0.4), 6),
    "Survival forest": (models.MODELS["Forest"], 6),
    "Quantile forest": (QuantileForest(10), 12),
}


def change(dataset: str, model: str, split: int) -> float:
    """The default's IBS against that of the raw model fitted on all training rows, in percent."""
    cohort = load(dataset)
    train, test = split_rows(len(cohort), split, min(0.6, MOST_TRAINING_ROWS / len(cohort)))
    cohort = cohort.standardised(train)
    cohort = replace(cohort, X=cohort.X.clip(-5, 5))  # a very rare category makes Coxnet diverge
    seen, new = cohort[train], cohort[test[:MOST_TEST_ROWS]]
    wrapped = ConformalSurvival(MODELS[model][0], random_state=split).fit(seen.X, seen.time, seen.event)
    times = np.linspace(0, np.quantile(new.time, 0.9), 50)[1:]
    calibrated, raw = (
        metrics.integrated_brier_score(new.time, new.event, curves, times)
        for curves in (wrapped.predict_curves(new.X), predict_curves(wrapped.estimator_, new.X))
    )
    return 100 * (calibrated / raw - 1)


@click.command()
@out_option("default_calibration")
@click.option("--dataset", "names", type=click.Choice(list(LEAKS)), multiple=True, help="[default: all]")
def main(out: Path, names: tuple[str, ...]) -> None:
    """Compare the default's integrated Brier score with the raw model's."""
    datasets, means, errors = list(names or LEAKS), {}, {}
    for dataset, model in progress(list(product(datasets, MODELS)), "Cohorts and models"):
        changes = [change(dataset, model, split) for split in range(MODELS[model][1])]
        means[dataset, model], errors[dataset, model] = float(np.mean(changes)), float(sem(changes))
    cells = {case: plus_minus(means[case], errors[case], 2, "+") for case in means}
    worst, overall = max(means, key=means.__getitem__), float(np.mean([*means.values()]))
    error = float(np.linalg.norm([*errors.values()])) / len(errors)
    splits = ", ".join(f"{model} {count}" for model, (_, count) in MODELS.items())
    write(
        out / "default_calibration.md",
        "# The default calibration on real cohorts\n\nThe change in the integrated Brier score, in percent, from the "
        "raw model fitted on all training rows to `ConformalSurvival(model)`. Lower is better. Each split trains on "
        f"60% of a cohort, and on at most {MOST_TRAINING_ROWS} rows, since calibration does most harm on few. Each ± "
        f"is a standard error over splits of the one cohort ({splits}). Made by "
        "`python -m simulations.default_calibration`. These cohorts are not held out: the wrapper's rule of one "
        "standard error and the penalty on the background hazard were chosen on other splits of them.\n\n"
        f"The mean change is {plus_minus(overall, error, 2, '+')}. The worst is {cells[worst]} ({', '.join(worst)})."
        f"\n\n{table(['Cohort', *MODELS], ([name, *(cells[name, model] for model in MODELS)] for name in datasets))}\n",
    )


if __name__ == "__main__":
    main()
