"""python -m simulations.rivals --out reports/rivals"""

from math import hypot
from pathlib import Path

import click

from simulations.reporting import out_option, plus_minus, table, write
from simulations.rivals.measure import RATES, SETS_PER_FIT, SHIFTS, Coverages, fitted_models, shifted_model

References = dict[str, tuple[tuple[float, float], ...]]  # coverage and its Monte Carlo error, at each shift or rate

# The prototype states only that its errors are at most 0.003.
PROTOTYPE: References = {
    method: tuple((coverage, 0.003) for coverage in coverages)
    for method, coverages in {
        "uncalibrated": (0.900, 0.611),
        "naive_cqr": (1.000, 1.000),
        "candes": (0.935, 0.901),
        "gui": (0.900, 0.904),
        "sesia_svetnik": (0.907, 0.905),
        "ipcw": (0.904, 0.901),
        "aipcw": (0.904, 0.903),
        "csd_ipot": (0.903, 0.823),
    }.items()
}
PUBLISHED: References = {
    "ipcw": ((0.9055, 0.0019), (0.9057, 0.0032), (0.9011, 0.0075)),
    "aipcw": ((0.9014, 0.0044), (0.8996, 0.0039), (0.8871, 0.0067)),
}
# Among 22 comparisons, chance alone passes this about once in 20 runs.
LARGEST_GAP = 3.0


def compare(ours: Coverages, theirs: References, parameter: str, values: tuple[float, ...]) -> tuple[str, list[float]]:
    """The table, and each difference in combined standard errors."""
    rows, gaps = [], []
    for method, references in theirs.items():
        for value, (coverage, error) in zip(values, references, strict=True):
            own = ours[method, value]
            gaps.append((own.mean - coverage) / hypot(own.error, error))
            shown = plus_minus(own.mean, own.error, 4), plus_minus(coverage, error, 4), f"{gaps[-1]:+.1f}"
            rows.append([method, value, *shown])
    return table(["Method", parameter, "Coverage here", "Reference", "Difference in standard errors"], rows), gaps


def report(replicates: int, fits: int) -> tuple[str, bool]:
    shifted, fitted = shifted_model(replicates), fitted_models(fits)
    first, first_gaps = compare(shifted, PROTOTYPE, "Shift", SHIFTS)
    second, second_gaps = compare(fitted, PUBLISHED, "Censored", RATES)
    gaps = [abs(gap) for gap in first_gaps + second_gaps]
    searched = [
        [
            method,
            *(plus_minus(one.mean, one.error, 4) for one in (fitted[f"{method}, default search", r] for r in RATES)),
        ]
        for method in PUBLISHED
    ]
    text = f"""# The rivals against two reference tables

Coverage of the 90% lower bound, from the true law, ± its Monte Carlo standard error. Of {len(gaps)} figures,
{sum(gap <= 2 for gap in gaps)} are within two combined standard errors of the reference and
{sum(gap <= LARGEST_GAP for gap in gaps)} within three. The largest difference is {max(gaps):.1f}.
Made by `python -m simulations.rivals --out reports/rivals`.

## A shifted model in Gui's setting 3

The true censoring law, the true event model with log time shifted, a cutoff of 3 for Candès, and {replicates:,}
calibration sets of 1,000 rows. The reference is an independent prototype, whose errors are at most 0.003.

{first}

## Nyangweso and Wang's table

The reference is from their repository `conformal-survival-stabilization`. A Weibull AFT model for T and a Cox model
for C are fitted {fits:,} times on 720 rows, and each fit is calibrated on {SETS_PER_FIT} sets of 480 rows. \
As there, the
search is over the levels 0.01 to 0.49.

{second}

## What a grid of levels adds

A search on a grid stops up to one step early, which adds coverage: about half a step when the model is right, and more
when it is optimistic. By default cpsval refines the last step. On the same draws as the table above:

{table(["Default search", *(f"{rate:.0%} censored" for rate in RATES)], searched)}

So a reference that lies a few thousandths above cpsval's default search is what a grid would give. In the first table,
`sesia_svetnik` differs from `gui` in that way: it searches [its authors' grid](authors-code.md). No grid can explain
the difference for CSD-iPOT.
"""
    return text, max(gaps) <= LARGEST_GAP


@click.command()
@out_option("rivals")
@click.option("--replicates", type=click.IntRange(2, 1024), default=1024, show_default=True, help="Table 1.")
@click.option("--fits", type=click.IntRange(2, 100_000), default=100, show_default=True, help="Table 2.")
def main(out: Path, replicates: int, fits: int) -> None:
    """Reproduce both tables. Exits 1 if a figure is more than three standard errors from its reference."""
    text, agrees = report(replicates, fits)
    write(out / "rivals.md", text)
    if not agrees:
        raise click.ClickException("A figure differs from its reference. The report shows which.")


if __name__ == "__main__":
    main()
