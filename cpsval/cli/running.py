"""`cpsval validate` and `search`: the commands that run a study."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from cpsval.cli.console import progress_display, study_progress

if TYPE_CHECKING:
    from cpsval.study import Results
    from cpsval.study.spec import Study

_PROBLEMS_SHOWN = 8
_SEARCH_CONCLUSIONS = {
    0: "Finding nothing is no certificate: cpsval validate gives one.",
    1: "A failure is confirmed.",
    3: "The search is incomplete.",
}
_OPTIONS = (
    click.option("--out", type=Path, default="cpsval-report", show_default=True, metavar="DIR", help="Where to write."),
    click.option("--seed", type=int, metavar="N", help="Replace the study's seed."),
    click.option(
        "--confidence",
        "confidences",
        type=click.FloatRange(0.5, 1, max_open=True),
        multiple=True,
        metavar="C",
        help="Judge only this level, such as 0.9. Repeatable.  [default: the study's levels]",
    ),
    click.option("--jobs", type=click.IntRange(1), metavar="N", help="Worker processes.  [default: all cores]"),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler instead."),
    click.option(
        "--time-budget",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help="Stop then, and report what is known.",
    ),
    click.option("--restart", is_flag=True, help="Discard an unfinished run in DIR instead of going on with it."),
)


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """`seed` and `confidences`, and the keywords of `run_and_report`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def study_to_run(source: str, methods: tuple[str, ...], options: dict[str, Any], **keys: Any) -> "Study":
    """With those `keys` that were given, and with the seed and the confidences, which it takes out of `options`."""
    from cpsval.study import load_study
    from cpsval.study.plan import with_methods
    from cpsval.study.store.folder import mark_unfinished

    mark_unfinished(options["out"])
    keys["seed"] = options.pop("seed")
    keys["levels"] = [round(1 - confidence, 12) for confidence in options.pop("confidences")] or None
    spec = load_study(source, **{key: value for key, value in keys.items() if value is not None})
    return with_methods(spec, methods) if methods else spec


def run_and_report(spec: "Study", source: str, own_methods: bool, **options: Any) -> NoReturn:
    """`source` is where the study came from: an earlier run may have written it into the same folder."""
    from cpsval.report import write_report
    from cpsval.study import run_study

    written = []

    def write(results: "Results", folder: Path) -> None:
        write_report(results, folder)
        written.append(results)

    try:
        with progress_display() as show:
            run_study(spec, keep=[Path(source)], on_progress=study_progress(show), on_results=write, **options)
    except KeyboardInterrupt:
        if not written:
            raise
        click.echo("Interrupted. Run the same command to go on.", err=True)
    for line in _outcome(written[0], options["out"], own_methods):
        click.echo(line)
    click.echo(f"Report: {options['out'] / 'report.html'}")
    raise SystemExit(written[0].exit_status)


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
    source = study or ("plugin" if methods else "standard")
    spec = study_to_run(source, methods, options, fits=fits, tolerance=tolerance, keep_going=keep_going or None)
    if tolerance is not None and tolerance > spec.asymptotic_tolerance:
        spec = spec.model_copy(update={"asymptotic_tolerance": tolerance})
    run_and_report(spec, source, bool(methods), **options)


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
    from cpsval.study.plan import search_alone

    run_and_report(search_alone(study_to_run(study, methods, options, fits=fits)), study, bool(methods), **options)


def _outcome(results: "Results", out: Path, own_methods: bool) -> Iterator[str]:
    from cpsval.study import explain
    from cpsval.study.rates import coverage_lines

    found = explain.problems(results, str(out))
    yield from (f"- {line}" for line in found[:_PROBLEMS_SHOWN])
    if len(found) > _PROBLEMS_SHOWN:
        yield f"- and {len(found) - _PROBLEMS_SHOWN} more in the report."
    yield from explain.search_lines(results)
    if (search := results.study["search"]) and not search["certify"]:
        yield _SEARCH_CONCLUSIONS[results.exit_status]
        return
    if own_methods := own_methods or bool(results.study["slow"]):
        yield from [*explain.unpromised_lines(results), *coverage_lines(results), *explain.sharpness_lines(results)]
    if own_methods or results.study["fits"]:
        yield from explain.certificate_lines(results)
    yield from [*explain.pace_lines(results), explain.conclusion(results)]
