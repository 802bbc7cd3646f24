"""python -m simulations.audit_rates --out reports/audit_rates"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np

from cpsval.audit.diagnostics.censoring import censoring_test
from cpsval.audit.results import LEVEL, TESTS
from simulations.audit_rates.cohorts import as_cohort, judged, simulate, true_curves
from simulations.reporting import out_option, plus_minus, progress, table, write

ROWS = 500


def blind(risk: Any, frame: Any) -> Any:
    return risk - 0.5 * (frame["site"] == "south") + 0.2


# A name, the options of the cohort, and how the audited log risk differs from the true one.
PREDICTIONS: list[tuple[str, dict[str, Any], Callable[[Any, Any], Any] | None]] = [
    ("True curves, 60 rows", {"rows": 60}, lambda risk, frame: risk),
    ("True curves", {}, lambda risk, frame: risk),
    ("True curves, no censoring", {"follow_up": np.inf}, lambda risk, frame: risk),
    ("True curves, 77% censored, by age", {"follow_up": 11, "by_age": 0.5}, lambda risk, frame: risk),
    ("True curves, about 9 distinct times", {"step": 12}, lambda risk, frame: risk),
    ("The default model", {}, None),
    ("Hazard 25% too high", {}, lambda risk, frame: risk + np.log(1.25)),
    ("Log risk 1.4 times too large", {}, lambda risk, frame: 1.4 * risk),
    ("Blind to one site", {}, blind),
    ("Blind to one site, 2,000 rows", {"rows": 2000}, blind),
]
CENSORING: list[tuple[str, dict[str, Any]]] = [
    ("Independent, 60 rows", {"rows": 60}),
    ("Independent", {}),
    ("Independent, about 9 distinct times", {"step": 12}),
    ("Hazard ratio 1.35 per SD of age", {"by_age": 0.3}),
]


def share(p_values: list[float]) -> str:
    rate = np.mean(np.array(p_values) < LEVEL)
    return plus_minus(100 * rate, 100 * np.sqrt(rate * (1 - rate) / len(p_values)), 1)


def prediction_rows(replicates: int) -> Iterator[list[str]]:
    for number, (name, options, change) in enumerate(PREDICTIONS):
        found = []
        for seed in progress(range(replicates), name):
            frame, risk = simulate(**{"rows": ROWS, **options}, seed=[number, seed])
            found.append(judged(frame, true_curves(change(risk, frame), options.get("step")) if change else None, seed))
        cells = [share([own.tests.get(test, 1.0) for own in found]) for test in TESTS]
        yield [name, *cells, share([own.p_value for own in found])]


def censoring_rows(replicates: int) -> Iterator[list[str]]:
    for number, (name, options) in enumerate(CENSORING):
        frames = (simulate(**{"rows": ROWS, **options}, seed=[number, seed, 1])[0] for seed in range(replicates))
        tests = [censoring_test(as_cohort(frame), np.arange(len(frame))) for frame in frames]
        yield [name, share([1.0 if test.p_value is None else test.p_value for test in tests])]


@click.command()
@out_option("audit_rates")
@click.option("--replicates", type=click.IntRange(1), default=400, show_default=True)
def main(out: Path, replicates: int) -> None:
    """Measure how often each of the audit's tests rejects."""
    parts = [
        "# False alarms and power of the audit",
        f"Made by `python -m simulations.audit_rates --out reports/audit_rates`. The share of {replicates:,} simulated "
        f"cohorts in which a test rejects at {LEVEL:.0%}, in percent, ± its Monte Carlo error. Unless the row says "
        f"otherwise, a cohort has {ROWS} rows. A test that is undefined on a cohort does not reject.",
        table(["Predictions", *TESTS.values(), "Together"], prediction_rows(replicates)),
        table(["Censoring", "Test of censoring"], censoring_rows(replicates)),
    ]
    write(out / "summary.md", "\n\n".join(parts) + "\n")


if __name__ == "__main__":
    main()
