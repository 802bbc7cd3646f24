"""The options that `validate` and `search` share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from cpsval.cli.progress import progress_display, study_progress

if TYPE_CHECKING:
    from cpsval.study import Results
    from cpsval.study.spec import Study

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


def run_and_report(spec: "Study", source: str, show_outcome: Callable[["Results"], None], **options: Any) -> NoReturn:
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
    show_outcome(written[0])
    raise SystemExit(written[0].exit_status)
