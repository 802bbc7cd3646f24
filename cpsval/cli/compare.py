"""`cpsval compare`."""

from pathlib import Path

import click


@click.command()
@click.argument("old", type=Path)
@click.argument("new", type=Path)
@click.option("--margin", type=float, metavar="SHARE", help="Ignore changes below this share.  [default: 0.001]")
def compare(old: Path, new: Path, margin: float | None) -> None:
    """Say whether the run in NEW is worse than that in OLD.

    It prints, as Markdown for a pull request, which verdicts changed and how coverage and sharpness moved. The exit
    status is 1 if anything is worse beyond its Monte Carlo error. Give both runs one seed, so that they share draws.
    """
    from cpsval import study
    from cpsval.report.compare import comparison_markdown

    comparison = study.compare(old, new, **({} if margin is None else {"margin": margin}))
    click.echo(comparison_markdown(comparison), nl=False)
    raise SystemExit(comparison.exit_status)
