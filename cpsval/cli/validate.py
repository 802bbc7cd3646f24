"""`cpsval validate`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cpsval.cli.progress import progress_display, study_progress

if TYPE_CHECKING:
    from cpsval.study import Results

_PROBLEMS_SHOWN = 8
_CONCLUSIONS = {0: "All as expected.", 1: "An expectation failed.", 3: "Inconclusive or incomplete."}


@click.command()
@click.argument("study", required=False)
@click.option("--out", type=Path, default="cpsval-report", show_default=True, metavar="DIR", help="Where to write.")
@click.option("--seed", type=int, metavar="N", help="Replace the study's seed.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Worker processes.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler instead.")
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="file.py:Name",
    help="Check this method instead of the study's. Also module:Name, an entry point or a built-in. Repeatable.",
)
@click.option(
    "--time-budget",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop then, and report what is known.",
)
@click.option("--restart", is_flag=True, help="Discard an unfinished run in DIR instead of going on with it.")
def validate(
    study: str | None,
    out: Path,
    seed: int | None,
    jobs: int | None,
    scheduler: str | None,
    methods: tuple[str, ...],
    time_budget: float | None,
    restart: bool,
) -> None:
    """Run a study and write its validity report.

    STUDY is a TOML file, or quick, standard, full or plugin. The default is standard, or plugin with --method.
    After an interruption, the same command goes on from where it stopped.
    """
    from cpsval.report import write_report
    from cpsval.study import load_study, run_study
    from cpsval.study.plan import with_methods

    spec = load_study(study or ("plugin" if methods else "standard"), **({} if seed is None else {"seed": seed}))
    with progress_display() as show:
        results = run_study(
            with_methods(spec, methods) if methods else spec,
            out=out,
            jobs=jobs,
            scheduler=scheduler,
            time_budget=time_budget,
            restart=restart,
            on_progress=study_progress(show),
            on_results=write_report,
        )
    _print_outcome(results, out, own_methods=bool(methods))
    raise SystemExit(results.exit_status)


def _print_outcome(results: "Results", out: Path, own_methods: bool) -> None:
    from cpsval.study.explain import problems, sharpness_lines, unpromised_lines

    found = problems(results, str(out))
    for line in found[:_PROBLEMS_SHOWN]:
        click.echo(f"- {line}")
    if len(found) > _PROBLEMS_SHOWN:
        click.echo(f"- and {len(found) - _PROBLEMS_SHOWN} more in the report.")
    for line in [*unpromised_lines(results), *sharpness_lines(results)] if own_methods else ():
        click.echo(line)
    outcomes = Counter(check.outcome for check in results.checks)
    click.echo(
        f"{_CONCLUSIONS[results.exit_status]} Expectations: {outcomes['met']} met, {outcomes['failed']} failed, "
        f"{outcomes['undecided']} undecided. {outcomes[None]} more checks only describe.\nReport: {out / 'report.html'}"
    )
