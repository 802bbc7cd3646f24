"""What the commands here share: their `--out` option, progress, and the pieces of a Markdown report."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console
from rich.progress import track
from scipy.stats import binomtest

Item = TypeVar("Item")
FOLDER = click.Path(file_okay=False, path_type=Path)


def out_option(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option("--out", type=FOLDER, default=f"reports/{name}", show_default=True, help="The report's folder.")


def progress(items: Iterable[Item], title: str, total: int | None = None) -> Iterable[Item]:
    """A bar on stderr. It is redrawn between items, so that no thread disturbs a timing."""
    return track(items, title, total, auto_refresh=False, console=Console(stderr=True))


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def plus_minus(mean: float, error: float, decimals: int, sign: str = "") -> str:
    return f"{mean:{sign}.{decimals}f} ± {error:.{decimals}f}"


def share(outcomes: list[bool]) -> str:
    """With an exact 95% binomial interval."""
    interval = binomtest(sum(outcomes), len(outcomes)).proportion_ci()
    return f"{sum(outcomes)} of {len(outcomes)} ({interval.low:.1%} to {interval.high:.1%})"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
    click.echo(f"Wrote {path}")
