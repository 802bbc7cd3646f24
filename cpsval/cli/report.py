"""`cpsval report`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--export", is_flag=True, help="Also write tables and figures for a paper, to DIR/exports.")
def report(folder: Path, export: bool) -> None:
    """Write the report again from DIR/results.json."""
    from cpsval.report import rewrite_report

    rewrite_report(folder, export=export)
    click.echo(f"Report: {folder / 'report.html'}")
    if export:
        click.echo(f"Tables and figures: {folder / 'exports'}")
