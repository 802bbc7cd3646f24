"""The options that `validate` and `search` share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cpsval.cli.progress import progress_display, study_progress

if TYPE_CHECKING:
    from cpsval.study import Results
    from cpsval.study.spec import Study

_OPTIONS = (
    click.option("--out", type=Path, default="cpsval-report", show_default=True, metavar="DIR", help="Where to write."),
    click.option("--seed", type=int, metavar="N", help="Replace the study's seed."),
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
    """`seed`, and the keywords of `run_and_report`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value is not None}


def run_and_report(spec: "Study", source: str, **options: Any) -> "Results":
    """`source` is where the study came from: an earlier run may have written it into the same folder."""
    from cpsval.report import write_report
    from cpsval.study import run_study

    with progress_display() as show:
        return run_study(
            spec, keep=[Path(source)], on_progress=study_progress(show), on_results=write_report, **options
        )
