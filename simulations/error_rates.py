"""The suite's own error rates: whole studies, repeated over seeds, on methods whose excess is known exactly."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import click
import numpy as np
from joblib import Parallel, delayed

from cpsval.methods.mondrian_plugin import MondrianMethod
from cpsval.study import load_study, run_study
from cpsval.study.records import Check
from simulations.reporting import out_option, progress, share, table, write

LOOSE_BUDGET, DEFAULT_BUDGET = 0.05, 0.001
TOLERANCE = 0.005
EXCESSES = (0.002, 0.005, 0.01, 0.02, 0.05)
PLANTED_AT = 0.5  # where rates vary most, so that an excess is hardest to see
SCENARIO = {"name": "independent-50", "censoring": "exponential", "rate": 0.5, "n_train": 1, "n_calibration": 300}


class _PlantedPredictor:
    def __init__(self, exact: Any, excess: float) -> None:
        self.smoothed_p_value, self.excess = exact.smoothed_p_value, excess

    def p_value(self, X: Any, time: Any, tail: Any) -> Any:
        upper = self.smoothed_p_value(X, time)
        uniform = upper if tail == "upper" else 1 - upper
        return np.where((uniform > PLANTED_AT) & (uniform <= PLANTED_AT + self.excess), PLANTED_AT, uniform)


class Planted(MondrianMethod):
    """Exactly uniform p-values, but for a known excess at a single level."""

    def __init__(self, excess: float = 0.0) -> None:
        super().__init__(n_bins=3)
        self.excess = excess

    def fit(self, train: Any, calibration: Any, *, rng: np.random.Generator) -> Any:
        return _PlantedPredictor(super().fit(train, calibration, rng=rng), self.excess)


def _study(seed: int, name: str, excesses: tuple[float, ...], claims: list[str], budget: float) -> list[Check]:
    methods = {str(excess): Planted(excess) for excess in excesses}
    keys = {"methods": list(methods), "scenarios": [SCENARIO | {"name": name}], "claims": claims}
    study = load_study(keys, seed=seed, false_alarm_budget=budget, tolerance=TOLERANCE)
    return run_study(study, objects=methods).checks


def one_seed(seed: int) -> dict[str, list[Check]]:
    return {
        "valid": _study(seed, "valid", (0.0,), ["upper_validity", "lower_validity", "uniformity"], LOOSE_BUDGET),
        "borderline": _study(seed, "borderline", (TOLERANCE,), ["upper_validity"], LOOSE_BUDGET),
        "planted": _study(seed, "planted", EXCESSES, ["upper_validity"], DEFAULT_BUDGET),
    }


def report(runs: list[dict[str, list[Check]]]) -> str:
    def any_is(kind: str, verdict: str) -> str:
        return share([any(check.verdict == verdict for check in run[kind]) for run in runs])

    planted = defaultdict(list)
    for check in (check for run in runs for check in run["planted"]):
        planted[check.method].append(check)
    errors = [
        ["False alarm: any of three checks of an exactly valid method is `violated`", any_is("valid", "violated")],
        [f"False `holds`: a method whose excess is the tolerance, {TOLERANCE}, `holds`", any_is("borderline", "holds")],
    ]
    power = [
        [
            excess,
            *(share([check.verdict == verdict for check in checks]) for verdict in ("violated", "holds")),
            f"{np.median([check.replicates for check in checks]):,.0f}",
        ]
        for excess, checks in planted.items()
    ]
    return f"""# The suite's own error rates

Made by `python -m simulations.error_rates`. Each row repeats a whole study through the real runner, sequential
stopping included, on the seeds 0 to {len(runs) - 1}. The method is Mondrian CPS with smoothed, and so exactly uniform,
p-values, in 3 bins, on 300 calibration and 200 test rows with 50% censoring. An excess is planted at the level
{PLANTED_AT} alone. Brackets hold exact 95% binomial intervals.

## Wrong verdicts, at a budget of {LOOSE_BUDGET:.0%}

{table(["Error", "Studies"], errors)}

## Power, at the default budget of {DEFAULT_BUDGET:.1%}, shared by these {len(EXCESSES)} checks

An excess below the tolerance of {TOLERANCE} may rightly get either verdict.

{table(["Planted excess", "`violated`", "`holds`", "Median replicates"], power)}

[Corner faults](corner-faults.md) measures the search.
"""


@click.command()
@out_option("error_rates")
@click.option("--seeds", type=click.IntRange(1), default=200, show_default=True)
@click.option("--jobs", default=-1, help="Worker processes.  [default: all cores]")
def main(out: Path, seeds: int, jobs: int) -> None:
    """Measure false alarms, false `holds` and power."""
    runs = Parallel(jobs, return_as="generator")(delayed(one_seed)(seed) for seed in range(seeds))
    write(out / "error-rates.md", report(list(progress(runs, "Studies", seeds))))


if __name__ == "__main__":
    main()
