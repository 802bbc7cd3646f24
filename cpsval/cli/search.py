"""`cpsval search`."""

from typing import Any

import click

from cpsval.cli.options import run_and_report, run_options, study_to_run

_CONCLUSIONS = {
    0: "Finding nothing is no certificate: cpsval validate gives one.",
    1: "A failure is confirmed.",
    3: "The search is incomplete.",
}


@click.command()
@click.argument("study", default="plugin")
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="file.py:Name",
    help="The method to search, named as for validate. Repeatable.",
)
@click.option("--fits", type=int, metavar="N", help="Fit each method at most N times.  [default: about 2,500]")
@run_options
def search(study: str, methods: tuple[str, ...], fits: int | None, **options: Any) -> None:
    """Hunt for the scenario in which a method breaks its promises.

    A confirmed failure is reduced to the plainest scenario that shows it, and written as DIR/worst-case.toml. A STUDY
    file can give the methods, with their options, and limits on what is searched.
    """
    from cpsval.cli.outcome import print_problems
    from cpsval.study import Results
    from cpsval.study.plan import search_alone

    def print_outcome(results: Results) -> None:
        print_problems(results, options["out"])
        click.echo(f"{_CONCLUSIONS[results.exit_status]}\nReport: {options['out'] / 'report.html'}")

    spec = search_alone(study_to_run(study, methods, options, fits=fits))
    run_and_report(spec, study, print_outcome, **options)
