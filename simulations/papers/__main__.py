"""python -m simulations.papers --out reports/papers"""

from importlib.util import find_spec
from pathlib import Path

import click

from simulations.reporting import FOLDER


@click.command()
@click.option("--out", type=FOLDER, help="Where the reports go.  [default: reports/papers, or build/papers-slice]")
@click.option("--cache", type=FOLDER, default="build/papers", show_default=True, help="Finished work, for resuming.")
@click.option("--slice", "small", is_flag=True, help="Run every step on a small part, as a check.")
@click.option("--only", type=click.Choice(["mondrian", "poster"]), help="Reproduce one of the two.")
def main(out: Path | None, cache: Path, small: bool, only: str | None) -> None:
    """Reproduce the Mondrian CPS paper and the CSD-iPOT poster. Exits 1 if any fit failed."""
    needed = ["sksurv", "SurvSet"] if only == "mondrian" else ["sksurv", "SurvSet", "pycox", "torch"]
    if missing := [name for name in needed if not find_spec(name)]:
        raise click.UsageError(
            f'This needs {", ".join(missing)}. In a clone of cpsval, run: pip install ".[papers,networks]"'
        )
    from simulations.papers import comparison, comparison_report, flc, flc_report
    from simulations.papers.cache import run_jobs
    from simulations.papers.settings import SLICE, Settings

    settings = SLICE if small else Settings()
    out = out or Path("build/papers-slice" if small else "reports/papers")
    out.mkdir(parents=True, exist_ok=True)
    runs = []
    if only != "poster":
        runs.append(run_jobs("FLC", flc.jobs(settings), cache))
        flc_report.write_report(runs[0], settings, out)
    if only != "mondrian":
        scores = run_jobs("CSD-iPOT comparison", comparison.jobs(settings), cache)
        costs = run_jobs("Time and memory", comparison.cost_jobs(settings), cache)
        comparison_report.write_report(scores, costs, settings, out)
        runs += [scores, costs]
    if any(run.failures for run in runs):
        raise click.ClickException("Some fits failed. The reports list them.")


if __name__ == "__main__":
    main()
