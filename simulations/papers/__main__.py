"""python -m simulations.papers --out reports/papers"""

from importlib.util import find_spec
from pathlib import Path

import click

from simulations.reporting import FOLDER


@click.command()
@click.option("--out", type=FOLDER, help="Where the reports go.  [default: reports/papers, or build/papers-slice]")
@click.option("--cache", type=FOLDER, default="build/papers", show_default=True, help="Finished work, for resuming.")
@click.option("--slice", "small", is_flag=True, help="Run every step on a small part, as a check.")
def main(out: Path | None, cache: Path, small: bool) -> None:
    """Reproduce the Mondrian CPS paper and the CSD-iPOT comparison. Exits 1 if any fit failed."""
    if not (find_spec("sksurv") and find_spec("SurvSet")):
        raise click.UsageError(
            'This needs scikit-survival and SurvSet. In a clone of cpsval, run: pip install ".[papers]"'
        )
    from simulations.papers import comparison, comparison_report, flc, flc_report
    from simulations.papers.cache import run_jobs
    from simulations.papers.settings import SLICE, Settings

    settings = SLICE if small else Settings()
    out = out or Path("build/papers-slice" if small else "reports/papers")
    out.mkdir(parents=True, exist_ok=True)
    mondrian = run_jobs("FLC", flc.jobs(settings), cache)
    flc_report.write_report(mondrian, settings, out)
    scores = run_jobs("CSD-iPOT comparison", comparison.jobs(settings), cache)
    costs = run_jobs("Time and memory", comparison.cost_jobs(settings), cache)
    comparison_report.write_report(scores, costs, settings, out)
    if mondrian.failures or scores.failures or costs.failures:
        raise click.ClickException("Some fits failed. The reports list them.")


if __name__ == "__main__":
    main()
