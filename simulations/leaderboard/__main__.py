"""python -m simulations.leaderboard --out reports/leaderboard"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from cpsval.report import write_exports
from cpsval.study import Results, load_study, run_study
from cpsval.study.spec import Study
from simulations.leaderboard import tables
from simulations.leaderboard.standings import Standings
from simulations.leaderboard.timing import ROWS, milliseconds
from simulations.reporting import FOLDER, out_option, write

STUDY = Path(__file__).parents[1] / "leaderboard.toml"


def write_report(study: Study, results: Results, out: Path) -> None:
    standings = Standings(results)
    costs = {method.name: [milliseconds(method, rows) for rows in ROWS] for method in study.methods}
    summary = [
        tables.validity(standings),
        tables.sharpness(standings, "pinball_loss", "Sharpness: pinball loss of the bound", "Lower"),
        tables.sharpness(standings, "mean_bound", "Sharpness: mean bound", "Higher"),
        tables.sharpness(standings, "brier_score", "Sharpness: Brier score of the curves", "Lower"),
        tables.time(standings, costs),
        tables.losses(standings),
    ]
    verdicts = [check.verdict for check in results.checks if check.expected == "holds"]
    failed = "".join(
        f"\n- {check.method} in {check.scenario}: {check.verdict}, expected {check.expected}. {check.why}"
        for check in results.checks
        if check.expected and (check.expected, check.verdict) != ("holds", "holds")
    )
    opening = (
        f"# Leaderboard\n\n{len(results.methods)} methods in {len(results.scenarios)} scenarios, on identical draws "
        f"and models, with {results.sharpness[0].replicates:,} calibration sets each. Every ± is a Monte Carlo "
        "standard error, given the models that were fitted once for the scenario. Methods are ordered by validity, "
        "then by pinball loss. Made by `python -m simulations.leaderboard --out reports/leaderboard`.\n\n"
        f"Of the coverage claims whose assumptions a scenario meets, {verdicts.count('holds')} hold within "
        f"{study.tolerance}, {verdicts.count('inconclusive')} are undecided and {verdicts.count('violated')} fail.\n"
        f"{failed}\n\nEvery method's figures in every scenario are in [CSV](comparison.csv) and "
        "[LaTeX](comparison.tex). The figure, which includes dependent censoring, is also a [PDF](comparison.pdf).\n\n"
        "![Coverage and sharpness of each method in each scenario](comparison.svg)\n"
    )
    write(out / "leaderboard.md", "\n".join([opening, *summary]))
    with TemporaryDirectory() as folder:
        # Its sweeps only shorten the study file, and need no plots.
        write_exports(results.model_copy(update={"sweeps": []}), folder)
        shutil.copytree(Path(folder) / "exports", out, dirs_exist_ok=True)


@click.command()
@out_option("leaderboard")
@click.option("--cache", type=FOLDER, default="build/leaderboard", show_default=True, help="Where results.json goes.")
@click.option("--study", "source", type=click.Path(exists=True, dir_okay=False), default=STUDY, help="Another study.")
@click.option("--jobs", type=click.IntRange(min=1), help="Worker processes.  [default: all cores]")
def main(out: Path, cache: Path, source: str, jobs: int | None) -> None:
    """Rank every method. Exits 1 if a method raises, or fails a claim whose assumptions are met."""
    study = load_study(source)
    if study.baseline is None:
        raise click.UsageError("The study needs a `baseline` to pair the other methods with.")
    results = run_study(study, out=cache, jobs=jobs)
    if raised := next((check for check in results.checks if check.failure), None):
        raise click.ClickException(f"{raised.method} raised in {raised.scenario}. See: cpsval report {cache}")
    write_report(study, results, out)
    if results.exit_status == 1:
        raise click.ClickException("A claim failed. The report names it.")


if __name__ == "__main__":
    main()
