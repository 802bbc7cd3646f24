"""The search, turned on every built-in method."""

from pathlib import Path

import click

from cpsval.methods.calibrator_plugin import method_class
from cpsval.methods.registry import method_names
from cpsval.study import Results, load_study, run_study
from cpsval.study.rates import worst_rate
from simulations.reporting import out_option, progress, table, write

HEADER = ["Method", "Claims", "Scenarios", "Fits", "Finding"]
FORESTS = ("random_survival_forest", "quantile_forest")  # they grow a forest for each scenario


def search(method: str, fits: int, seed: int) -> Results:
    fits = max(fits // 10, 30) if method in FORESTS else fits
    return run_study(
        load_study("plugin", methods=[method], baseline=None, search={"fits": fits, "certify": False}, seed=seed)
    )


def row(results: Results) -> list[str]:
    [found] = results.searches
    finding = "Nothing found."
    if found.worst_case:
        [check] = results.checks
        incident = check.failure or check.counterexample
        finding = f"{found.worst_case.sentence} {incident.message if incident else worst_rate(check)}"
    return [f"`{found.method}`", str(len(found.claims)), f"{found.scenarios:,}", f"{found.fits:,}", finding]


def report(rows: list[list[str]], fits: int, seed: int) -> str:
    return f"""# What the search finds in the built-in methods

Made by `python -m simulations.worst_cases`, with seed {seed}. Each method is searched for about {fits:,} fits (the two
forests for fewer), wherever the assumptions of one of its claims hold, at a false-alarm budget of 0.1%. A search ends
at its first finding. Finding nothing is no certificate, and a longer search sees more:
`cpsval search --method NAME --fits 20000`.

{table(HEADER, rows)}
"""


@click.command()
@out_option("worst_cases")
@click.option("--fits", type=click.IntRange(50), default=600, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.argument("methods", nargs=-1)
def main(out: Path, fits: int, seed: int, methods: tuple[str, ...]) -> None:
    """Search METHODS, by default every built-in one that is not a negative control."""
    names = methods or [name for name in method_names() if not hasattr(method_class(name), "breaks")]
    rows = []
    for name in progress(names, "Methods"):
        rows.append(row(search(name, fits, seed)))
        click.echo(f"{name}: {rows[-1][-1]}")
    write(out / "worst-cases.md", report(rows, fits, seed))


if __name__ == "__main__":
    main()
