"""Progress on stderr: a bar on a terminal, and a plain line now and then when piped."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from cpsval.study.run.rounds import Progress

_SECONDS_BETWEEN_LINES = 5.0

Show = Callable[[str, float], None]  # a message, and the share of the work that is done


@contextmanager
def progress_display() -> Iterator[Show]:
    if not sys.stderr.isatty():
        yield _plain_lines()
        return
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.BarColumn(20),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("Starting", total=1.0)
        yield lambda message, share: bar.update(task, description=message, completed=share)


def study_progress(show: Show) -> Callable[["Progress"], None]:
    started = time.monotonic()

    def report(progress: "Progress") -> None:
        spent, left = time.monotonic() - started, progress.seconds_left
        message = f"{progress.settled:,} of {progress.checks:,} checks settled, {progress.replicates:,} replicates"
        if progress.searching:
            show(f"Searching for the worst case of {progress.searching}, {progress.replicates:,} fits", 0.0)
        elif progress.estimate:
            show(progress.estimate, 0.0)
        elif progress.settled == progress.checks and not left:
            show(message, 1.0)
        elif not left:
            show(message, 0.0)
        else:
            show(f"{message}, about {timedelta(seconds=round(left) + 1)} left", spent / (spent + left + 1))

    return report


def _plain_lines() -> Show:
    due = time.monotonic() + 1.0

    def show(message: str, share: float) -> None:
        nonlocal due
        if share >= 1 or time.monotonic() >= due:
            due = time.monotonic() + _SECONDS_BETWEEN_LINES
            click.echo(message, err=True)

    return show
