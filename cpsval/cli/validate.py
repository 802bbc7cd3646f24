"""`cpsval validate`."""

from typing import Any

import click

from cpsval.cli.options import run_and_report, run_options, study_to_run


@click.command()
@click.argument("study", required=False)
@click.option(
    "--method",
    "methods",
    multiple=True,
    metavar="file.py:Name",
    help="Check this in place of the study's. Also module:Name, file.R, an entry point or a built-in. Repeatable.",
)
@click.option("--fits", type=int, metavar="N", help="Fit each method at most N times, and say what that certifies.")
@click.option("--tolerance", type=float, metavar="T", help="The excess to rule out for a pass.  [default: the study's]")
@click.option("--keep-going", is_flag=True, default=None, help="Run all of a method's checks after its first failure.")
@run_options
def validate(
    study: str | None,
    methods: tuple[str, ...],
    fits: int | None,
    tolerance: float | None,
    keep_going: bool | None,
    **options: Any,
) -> None:
    """Run a study and write its validity report.

    STUDY is a TOML file, or quick, standard, full or plugin. The default is standard. With --method it is plugin,
    which searches for the method's worst case and then certifies it. After an interruption, the same command goes on
    from where it stopped.
    """
    from cpsval.cli.outcome import print_outcome

    source = study or ("plugin" if methods else "standard")
    spec = study_to_run(source, methods, options, fits=fits, tolerance=tolerance, keep_going=keep_going or None)
    if tolerance is not None and tolerance > spec.asymptotic_tolerance:
        spec = spec.model_copy(update={"asymptotic_tolerance": tolerance})
    run_and_report(spec, source, lambda results: print_outcome(results, options["out"], bool(methods)), **options)
