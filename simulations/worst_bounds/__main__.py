"""python -m simulations.worst_bounds --out reports/worst_bounds"""

import warnings
from itertools import product
from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy.stats import sem

from cpsval import ConformalSurvival, InputError
from simulations.default_bounds.populations import Floats
from simulations.reporting import out_option, plus_minus, progress, table, write
from simulations.worst_bounds.models import MODELS
from simulations.worst_bounds.populations import Population

_NEW_ROWS = 500
# For each model: how many of the least covered populations go on, and how many more cohorts each then gets.
_ROUNDS = (80, 3), (20, 10)
_CONFIRMED, _CONFIRMING_COHORTS = 4, 60
_SIZES = [0, 300, 1000, 5000]


def measure(population: Population, model: str, cohort: int) -> list[float]:
    """The exact coverage of the lower and the upper bound, and the mean lower bound over the oracle's.

    They are NaN if `fit` refuses the cohort, as it does one with hardly an event.
    """
    rng = np.random.default_rng([population.seed, population.number, cohort, 1])
    rows, new = population.cohort(rng), population.new_subjects(_NEW_ROWS, rng)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The estimator fits all rows")
            curves = ConformalSurvival(MODELS[model]).fit(**rows).predict_curves(new.X, survived=new.entry)
    except InputError as error:
        if "no event" not in str(error):
            raise
        return [np.nan] * 3
    lower, upper = curves.lower_bound(), curves.upper_bound()
    early = population.chance_before(new, lower)
    in_time = np.where(np.isinf(upper), 1.0, population.chance_before(new, upper))
    return [1 - early.mean(), in_time.mean(), lower.mean() / population.quantile(new, 0.1).mean()]


def _cell(values: Floats) -> str:
    return plus_minus(float(np.nanmean(values)), sem(values, nan_policy="omit"), 3)


def _worst(populations: list[Population], model: str, side: int, first: Floats, effort: float) -> list[list[str]]:
    """Successive halving finds the suspects. Only cohorts that played no part in choosing them are reported."""
    seen = {at: [value] for at, value in enumerate(first) if not np.isnan(value)}

    def least(count: int) -> list[int]:
        return sorted(seen, key=lambda at: np.nanmean(seen[at]))[: max(1, round(count * effort))]

    def more(at: int, cohorts: int) -> list[float]:
        return [measure(populations[at], model, len(seen[at]) + extra)[side] for extra in range(cohorts)]

    for kept, cohorts in _ROUNDS:
        seen = {at: seen[at] + more(at, cohorts) for at in least(kept)}
    fresh = {at: np.array(more(at, max(2, round(_CONFIRMING_COHORTS * effort**0.5)))) for at in least(_CONFIRMED)}
    ranked = sorted(fresh, key=lambda at: np.nanmean(fresh[at]))
    return [[model, f"{at}. {populations[at]}", _cell(fresh[at])] for at in ranked]


def _overall(populations: list[Population], first: dict[str, Floats]) -> str:
    kinds = {
        "All": lambda one: True,
        "Under 300 rows": lambda one: one.rows < 300,
        "Over 70% censored": lambda one: one.censored > 0.7,
        "Competing events": lambda one: one.competing,
        "Late entry": lambda one: one.late,
    }
    rows = []
    for (name, kind), model in product(kinds.items(), MODELS):
        if len(own := first[model][[bool(kind(one)) for one in populations]]) > 1:
            rows.append([name, model, len(own), _cell(own[:, 0]), _cell(own[:, 1])])
    return table(["Populations", "Model", "Count", "Lower bound", "Upper bound"], rows)


def _lengths(count: int, seed: int) -> str:
    populations = [Population(number, seed + 1, right=True) for number in range(count)]
    found = pd.DataFrame([measure(one, "Cox", 0) for one in progress(populations, "Right models")])
    sizes = pd.cut([one.rows for one in populations], _SIZES, labels=["100 to 300", "301 to 1,000", "1,001 to 5,000"])
    parts = found.groupby(sizes, observed=True)
    rows = [[size, len(own), _cell(own[0].to_numpy()), _cell(own[2].to_numpy())] for size, own in parts if len(own) > 1]
    return table(["Rows", "Populations", "Coverage", "Mean bound ÷ the oracle's"], rows)


@click.command()
@out_option("worst_bounds")
@click.option("--populations", "count", type=click.IntRange(min=2), default=500, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=2027, show_default=True)
def main(out: Path, count: int, seed: int) -> None:
    """Hunt for the populations in which the wrapper's default 90% bounds cover least."""
    populations = [Population(number, seed) for number in range(count)]
    first = {model: np.array([measure(one, model, 0) for one in progress(populations, model)]) for model in MODELS}
    effort = min(count / 500, 1.0)
    # Upper bounds are far from their limit, so they get less of the search.
    lower, upper = (
        [row for model in MODELS for row in _worst(populations, model, side, first[model][:, side], effort * share)]
        for side, share in enumerate([1.0, 0.3])
    )
    header = ["Model", "Population", "Coverage"]
    refused = sum(np.isnan(own[:, 0]).sum() for own in first.values())
    text = f"""# The worst case of the default 90% bounds

`ConformalSurvival(model)` with no option set, cross-fitting included, in {count} populations drawn at random. Every ±
is a Monte Carlo standard error. Made by `python -m simulations.worst_bounds --populations {count} --seed {seed}`.

A population has 100 to 5,000 rows and 3 to 30 columns, and 10% to 90% of its rows are censored. Linear, stepped, bent,
periodic, interacting and dense effects move the event and censoring. In three quarters, censoring also follows the
event's own risk. A quarter have competing events, and a quarter late entry; both follow the covariates too. With late
entry, bounds are asked for given survival to entry. Given the covariates, all the times are independent.

The models are scikit-learn's `Ridge`, a Cox model with a ridge, and a survival forest of ten trees. Coverage is the
exact chance for {_NEW_ROWS} new subjects, averaged over cohorts. An upper bound of ∞ covers.

## The least covered

Every population gets one cohort, and the least covered get more, in two rounds. The figures below are from fresh
cohorts that played no part in that choice. A search can miss a worse population.

### Lower bounds

{table(header, lower)}

### Upper bounds

{table(header, upper)}

## On average

One cohort of each population. `fit` refused {refused} of the {len(MODELS) * count:,} fits for want of events.

{_overall(populations, first)}

## Length where the model is right

Other populations, in which the Cox model is right. The oracle's bound is the true 10% quantile.

{_lengths(max(2, count // 3), seed)}
"""
    write(out / "worst_bounds.md", text)


if __name__ == "__main__":
    main()
