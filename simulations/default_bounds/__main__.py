"""python -m simulations.default_bounds --out reports/default_bounds"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy.stats import sem

from simulations.default_bounds import beyond, measure
from simulations.default_bounds.composed import COMPOSED
from simulations.default_bounds.models import MODELS
from simulations.default_bounds.populations import WRITTEN, Floats
from simulations.reporting import out_option, plus_minus, progress, table, write

_FOREST_SHARE = 4  # the forest is slow, so it gets this many times fewer replicates


def _cell(values: Floats, decimals: int = 3) -> str:
    return plus_minus(values.mean(), sem(values), decimals)


def _populations(title: str, names: list[str], replicates: int) -> str:
    counts = {model: max(2, replicates // _FOREST_SHARE) if model == "Forest" else replicates for model in MODELS}
    cases = progress(list(product(names, MODELS)), "Populations")
    found = {case: np.array([measure.coverage(*case, at) for at in range(counts[case[1]])]).T for case in cases}
    lowest = [min(found, key=lambda case: found[case][column].mean()) for column in range(4)]
    low, high, plain_low, plain_high = (
        f"{_cell(found[case][column])} ({', '.join(case)})" for column, case in enumerate(lowest)
    )
    header = ["Population", "Model", "Lower bound", "Upper bound", "10% quantile", "90% quantile", "Finite upper"]
    return (
        f"## {len(names)} {title}\n\nEach replicate fits {measure.ROWS:,} rows, and tests "
        f"{measure.NEW_ROWS:,} true times. Replicates: {', '.join(f'{name} {n}' for name, n in counts.items())}. "
        "The quantiles are those of the same calibrated curves, used as bounds without the guard.\n\n"
        f"The lowest coverage is {low} for the lower bound, and {high} for the upper. Unguarded, it is {plain_low} "
        f"and {plain_high}.\n\n{table(header, ([*case, *map(_cell, rows)] for case, rows in found.items()))}\n"
    )


def _lengths(replicates: int) -> str:
    rows = []
    for model, follow_up in product(["Cox", "Weibull"], [2.0, 0.8, 0.4, 0.2]):
        censored, covered, bound, plain = np.array([measure.length(model, follow_up, at) for at in range(replicates)]).T
        rows.append([model, f"{censored.mean():.0%}", _cell(covered), _cell(bound / plain)])
    return (
        f"## Length where the model is right\n\nWeibull times, independent exponential censoring, {2 * measure.ROWS:,} "
        f"rows and {replicates} replicates. The mean lower bound is divided by that of a 70/30 split without the "
        f"guard.\n\n{table(['Model', 'Censored', 'Coverage', 'Length kept'], rows)}\n"
    )


def _cohorts(replicates: int) -> str:
    rows = []
    for name, cohort, cut in [("hdfail, ST3000DM001", measure.drives(), 365), ("SUPPORT", measure.patients(), 30)]:
        found = np.array([measure.cut_cohort(cohort, cut, at) for at in range(replicates)]).T
        rows.append([name, cut, *(f"{_cell(least)} to {_cell(most)}" for least, most in found.reshape(4, 2, -1))])
    header = ["Cohort", "Cut, in days", "Lower bound", "Upper bound", "10% quantile", "90% quantile"]
    return (
        "## Real cohorts, cut short\n\nHalf the rows, with their follow-up cut, fit a Weibull model. The others keep "
        "all of theirs. Censoring still hides some, so each cell gives the least and the most that the coverage can "
        f"be, over {replicates} splits of the one cohort.\n\n{table(header, rows)}\n"
    )


def _beyond(replicates: int) -> str:
    def rows(trial: Callable[..., list[float]], *choices: Iterable[Any]) -> Iterator[list[Any]]:
        for case in product(*choices):
            yield [*case, *map(_cell, np.array([trial(*case, at) for at in range(replicates)]).T)]

    methods = ["auto", "mondrian_cps"]
    riskiest = ["Times", "Rows", "Riskiest tenth", "Everyone", "Riskiest tenth, Mondrian", "Everyone, Mondrian"]
    dependent = ["Method", "Factor", "At dependence 1", "At the factor", "That bound ÷ the oracle's", "At ∞"]
    inspected = ["Method", "Schedule", "Gap", "Lower bound", "Upper bound", "Lower bound without `last_ok`"]
    return (
        f"## A regressor's riskiest tenth\n\nThe lower bound's coverage with `Ridge`, over {replicates} replicates.\n\n"
        f"{table(riskiest, rows(beyond.riskiest_tenth, beyond.NOISES, [100, 300]))}\n\n"
        "## Dependent censoring\n\nLeaving multiplies a subject's hazard by a factor, and about 70% are censored. The "
        f"lower bound's coverage with a Weibull model, {beyond.ROWS:,} rows and {replicates} replicates.\n\n"
        f"{table(dependent, rows(beyond.dependent, methods, [2.0, 5.0]))}\n\n"
        "## Inspections\n\nThe gap between visits is in median lives. Coverage with a Weibull model, "
        f"{beyond.ROWS:,} rows and {replicates} replicates.\n\n"
        f"{table(inspected, rows(beyond.inspected, methods, ['fixed', 'random'], [0.1, 0.5]))}\n"
    )


@click.command()
@out_option("default_bounds")
@click.option("--replicates", type=click.IntRange(min=2), default=3, show_default=True)
@click.option("--first", type=click.IntRange(min=1), help="Run only so many populations of each set.")
def main(out: Path, replicates: int, first: int | None) -> None:
    """Measure the coverage and length of the wrapper's default bounds."""
    opening = (
        "# The default 90% bounds\n\n`ConformalSurvival(model)` with no option set. Every ± is a Monte Carlo standard "
        "error. Made by `python -m simulations.default_bounds`.\n"
    )
    parts = [
        _populations("held-out populations, composed at random", list(COMPOSED)[:first], replicates),
        _populations("hard populations, one of which changed the guard", list(WRITTEN)[:first], replicates),
        _lengths(replicates),
        _beyond(replicates * (replicates - 1)),
        _cohorts(max(2, replicates // 2)),
    ]
    write(out / "default_bounds.md", "\n".join([opening, *parts]))


if __name__ == "__main__":
    main()
