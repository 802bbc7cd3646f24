"""`cpsval report`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
def report(folder: Path) -> None:
    """Write the report again from DIR/results.json."""
    from cpsval.report import rewrite_report

    rewrite_report(folder)
    click.echo(f"Report: {folder / 'report.html'}")
