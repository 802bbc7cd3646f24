"""python -m simulations.audit_rates --out reports/audit_rates"""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from cpsval import audit_cohort
from cpsval.audit.results import AS_GIVEN, LEVEL, TESTS, HeldOut
from simulations.audit_rates.cohorts import examined, judged, predictions, simulate
from simulations.audit_rates.designs import MOST_ROWS, design_rows, percent, pooling_rows
from simulations.reporting import out_option, progress, table, write

ROWS = 500


def true(risk: Any, frame: Any) -> Any:
    return risk


def too_high(factor: float) -> Callable[[Any, Any], Any]:
    return lambda risk, frame: risk + np.log(factor)


def blind(risk: Any, frame: Any) -> Any:
    return risk - 0.5 * (frame["site"] == "south").to_numpy() + 0.2


class Case(NamedTuple):
    name: str
    options: dict[str, Any]  # of the cohort
    change: Callable[[Any, Any], Any] | None = true  # from the true log risk to the audited; None for the default model
    grid: Sequence[float] | None = None

    def draw(self, replicate: int) -> tuple[Any, Any]:
        """A cohort and its predictions. Cases with the same options share their cohorts."""
        frame, risk = simulate(**{"rows": ROWS, **self.options}, seed=[*repr(self.options).encode(), replicate])
        return frame, self.change and predictions(self.change(risk, frame), self.options, self.grid)

    def judge(self, replicates: int) -> list[HeldOut]:
        return [judged(*self.draw(replicate)) for replicate in progress(range(replicates), self.name)]


WHOLE_CURVES = [
    Case("True curves, 60 rows", {"rows": 60}),
    Case("True curves", {}),
    Case("True curves, no censoring", {"follow_up": np.inf}),
    Case("True curves, 77% censored, by age", {"follow_up": 11, "by_age": 0.5}),
    Case("True curves, about 9 distinct times", {"step": 12}),
    Case("True curves, late entry", {"entry": 20}),
    Case("True curves, competing events", {"competing": True}),
    Case("True curves, 5 rows for each of 100 subjects", {"rows": 100, "copies": 5}),
    Case("The default model", {}, None),
    Case("Hazard 25% too high", {}, too_high(1.25)),
    Case("Hazard 40% too high, late entry", {"entry": 20}, too_high(1.4)),
    Case("Hazard 40% too high, competing events", {"competing": True}, too_high(1.4)),
    Case("Log risk 1.4 times too large", {}, lambda risk, frame: 1.4 * risk),
    Case("Blind to one site", {}, blind),
    Case("Blind to one site, 2,000 rows", {"rows": 2000}, blind),
]
LARGE = {"rows": 2000}
FEW_TIMES = [
    Case("1 time", LARGE, grid=[25]),
    Case("2 times", LARGE, grid=[10, 25]),
    Case("3 times, falling hazard", LARGE | {"shape": 0.7}, grid=[5, 15, 25]),
    Case("4 times, censored by age", LARGE | {"by_age": 0.7}, grid=[10, 20, 30, 40]),
    Case("5 times", LARGE, grid=[5, 10, 15, 20, 25]),
    Case(
        "1 time, falling hazard, censored at both ends of age", LARGE | {"shape": 0.7, "at_both_ends": 0.4}, grid=[25]
    ),
    Case("1 time, late entry", LARGE | {"entry": 10}, grid=[25]),
    Case("1 time, competing events, censored by age", LARGE | {"competing": True, "by_age": 0.5}, grid=[25]),
]
CENSORING = [
    Case("Independent, 60 rows", {"rows": 60}),
    Case("Independent", {}),
    Case("Independent, about 9 distinct times", {"step": 12}),
    Case("Hazard ratio 1.35 per SD of age", {"by_age": 0.3}),
]
ADVICE = [Case("True risks", {}, grid=[25]), Case("Hazard 40% too high", {}, too_high(1.4), grid=[25])]


def called_miscalibrated(found: list[HeldOut]) -> str:
    return percent([own.finding == "miscalibrated" for own in found])


def whole_curve_rows(replicates: int) -> Iterator[list[str]]:
    for case in WHOLE_CURVES:
        found = case.judge(replicates)
        cells = [percent([own.tests.get(test, 1.0) < LEVEL for own in found]) for test in TESTS]
        yield [case.name, *cells, called_miscalibrated(found)]


def few_time_rows(replicates: int) -> Iterator[list[str]]:
    for case in FEW_TIMES:
        wrong = case._replace(change=too_high(1.4)).judge(-(-replicates // 4))
        yield [case.name, called_miscalibrated(case.judge(replicates)), called_miscalibrated(wrong)]


def censoring_rows(replicates: int) -> Iterator[list[str]]:
    for case in CENSORING:
        yield [
            case.name,
            percent([examined(*case.draw(number)).censoring_test.depends for number in range(replicates)]),
        ]


def advice_rows(replicates: int) -> Iterator[list[str]]:
    for case in ADVICE:
        cohorts = map(case.draw, progress(range(replicates), case.name))
        frames = (frame.assign(risk=1 - curves.survival[:, 0]) for frame, curves in cohorts)
        audits = (audit_cohort(frame, risk="risk", horizon=25) for frame in frames)
        yield [case.name, percent([audit.results.recommendation.method != AS_GIVEN for audit in audits])]


@click.command()
@out_option("audit_rates")
@click.option("--replicates", type=click.IntRange(1), default=150, show_default=True)
def main(out: Path, replicates: int) -> None:
    """Measure how often the audit's tests reject, and how often it advises a change."""
    audits = -(-replicates // 5)
    parts = [
        "# False alarms and power of the audit",
        f"Made by `python -m simulations.audit_rates --out reports/audit_rates`. Each figure is a share of "
        f"{replicates:,} simulated cohorts, in percent, ± its Monte Carlo error. Unless it says otherwise, a cohort "
        f"has {ROWS} rows, of which about half are censored. Late entry hides those who have the event before it.",
        "## Whole curves",
        f"How often each test rejects at {LEVEL:.0%}. One that is undefined on a cohort does not.",
        table(["Predictions", *TESTS.values(), "Called miscalibrated"], whole_curve_rows(replicates)),
        "## Predictions at a few times",
        "How often they are called miscalibrated, at 2,000 rows. The last column has a quarter as many cohorts.",
        table(["Predicted at", "True predictions", "Hazard 40% too high"], few_time_rows(replicates)),
        "## The test of censoring",
        table(["Censoring", "Rejects"], censoring_rows(replicates)),
        "## Advice",
        f"For a risk at one time, in {audits} cohorts.",
        table(["Predictions", "A change is recommended"], advice_rows(audits)),
        "## Random designs",
        f"One cohort of each of {2 * replicates:,} designs from `simulations.cohort_designs`, with 100 to "
        f"{MOST_ROWS:,} rows and a risk at one time. A design counts in the row of each feature that it has.",
        table(
            [
                "Designs",
                "Audited",
                "Refused",
                "True risks called miscalibrated",
                "True risks recalibrated",
                "Hazard 40% too high caught",
            ],
            design_rows(2 * replicates),
        ),
        "## Pooling ten sites",
        "The sites have 100 to 1,000 rows, and their log observed/expected has the standard deviation τ.",
        table(
            ["Spread", "The prediction interval holds a new site", "The interval holds the mean"],
            pooling_rows(replicates),
        ),
    ]
    write(out / "summary.md", "\n\n".join(parts) + "\n")


if __name__ == "__main__":
    main()
