"""Screen many designs on a few cohorts each, look again at the suspects, and confirm the worst on fresh cohorts."""

from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from cpsval.metrics import MEASURE_TITLES
from simulations.cohort_designs.designs import CohortDesign
from simulations.cohort_designs.hunt import MEASURES, TOLERANCE, Trial
from simulations.reporting import out_option, plus_minus, progress, table, write

PROTOCOL = """Each design is drawn at random, with 100 to {most_rows:,} rows and at least 25 events due before censoring
and sampling. It may have dropout and late entry that follow age, recruitment over years, unequal sites that close early
or differ in risk, competing events, whole periods, rounded risks, and sampling. Its cohorts carry their true risks.
They go through the audit's own reading, test of censoring and measures.

All {designs} designs are screened on a few cohorts. The most suspect eighth get more, and the worst {worst} of those
are measured on fresh cohorts, so that their figures are free of that selection. Every ± is a Monte Carlo error."""
FEATURES = {
    "Dropout follows age": "dropout_by_age",
    "Recruitment over years": "recruiting_years",
    "Sites close early": "closes_early",
    "Sites as groups": "site_variance",
    "Late entry": "latest_entry",
    "Entry follows age": "entry_by_age",
    "Competing events": "competing",
    "Whole periods": "periods",
    "Rounded risks": "decimals",
    "Sampling weights": "sampled",
}
_ROWS_OF_OVERHEAD = 2500  # an audit costs as much as this many more rows would


def run(designs: list[CohortDesign], cohorts: int, seed: tuple[int, int], title: str) -> list[Trial]:
    """The most suspect first. A small design gets about `cohorts`, and a large one down to a fifth as many."""
    trials = []
    for number, design in enumerate(progress(designs, title)):
        share = max(0.2, _ROWS_OF_OVERHEAD / (_ROWS_OF_OVERHEAD + design.rows))
        trials.append(Trial.run(design, max(2, round(share * cohorts)), (*seed, number)))
    return sorted(trials, key=lambda trial: -trial.suspicion)


def row(name: str, trials: list[Trial]) -> list[Any]:
    held = pd.concat([trial.held for trial in trials])
    ratios = pd.concat([trial.ratios for trial in trials])
    shares = [plus_minus(held[measure].mean(), held[measure].sem(), 3) for measure in MEASURES]
    return [
        name,
        len(held),
        held.isna().any(axis=1).sum(),
        plus_minus(ratios.mean() - 1, ratios.sem(), 3, "+"),
        *shares,
    ]


def having(feature: str, trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if getattr(trial.design, feature) != getattr(CohortDesign, feature)]


@click.command()
@out_option("cohort_designs")
@click.option("--designs", type=click.IntRange(1), default=200, show_default=True)
@click.option("--cohorts", type=click.IntRange(2), default=20, show_default=True, help="To screen a small design.")
@click.option("--worst", type=click.IntRange(1), default=8, show_default=True)
@click.option("--most-rows", type=click.IntRange(100), default=50_000, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def main(out: Path, designs: int, cohorts: int, worst: int, most_rows: int, seed: int) -> None:
    """Hunt for the cohort designs on which an audit of true risks goes most wrong."""
    drawn = [CohortDesign.draw(np.random.default_rng([seed, number]), most_rows) for number in range(designs)]
    screened = run(drawn, cohorts, (seed, 1), "Screening")
    suspects = run([one.design for one in screened[: max(worst, designs // 8)]], 4 * cohorts, (seed, 2), "Suspects")
    confirmed = run([one.design for one in suspects[:worst]], 20 * cohorts, (seed, 3), "Confirming")
    latest = {trial.design: trial for trial in (*screened, *suspects, *confirmed)}
    biased = [design for design, trial in latest.items() if abs(trial.bias[0]) - 2 * trial.bias[1] > TOLERANCE]
    header = ["Cohorts", "Refused or undefined", "Bias of O/E", *(MEASURE_TITLES[name] for name in MEASURES)]
    pooled = [row(name, own) for name, feature in FEATURES.items() if (own := having(feature, screened))]
    parts = [
        "# Audits of true risks in random cohort designs",
        PROTOCOL.format(most_rows=most_rows, designs=designs, worst=worst),
        "## The worst designs, on fresh cohorts",
        "The last four columns are the share of 95% intervals that hold the true value.",
        table(["Design", *header], [row(f"`{trial.design}`", [trial]) for trial in confirmed]),
        f"In its latest run, the bias of O/E is more than two errors beyond {TOLERANCE:.0%} in {len(biased)} of "
        f"{designs} designs.",
        *([table(["Design", *header], [row(f"`{one}`", [latest[one]]) for one in biased])] if biased else []),
        "## The screening, by feature",
        table(["Designs with", *header], [row("Anything", screened), *pooled]),
    ]
    write(out / "summary.md", "\n\n".join(parts) + "\n")


if __name__ == "__main__":
    main()
