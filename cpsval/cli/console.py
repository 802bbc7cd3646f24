"""The terminal: progress on stderr, and output that survives any console."""

import codecs
import io
import sys
import time
import unicodedata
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
    """A bar on a terminal, and a plain line now and then when piped."""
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


_SPELT = {"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "−": "-", "–": "-", "±": "+/-", "×": "x", "∞": "inf", "→": "->"}


def spell_out_what_the_console_lacks() -> None:
    """Windows' cp1252, for one, has no α and no ≤."""
    codecs.register_error("cpsval", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cpsval")


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(character: str) -> str:
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and " LETTER " in name:
        return name.partition(" LETTER ")[2].split()[0].lower()
    plain = "".join(_SPELT.get(part, part) for part in unicodedata.normalize("NFKD", character))
    return plain.encode("ascii", "ignore").decode() or character.encode("ascii", "backslashreplace").decode()
