"""`cpsval report`, `compare` and `replay`: the commands that read a stored run."""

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


@click.command()
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--method", required=True, help="The method's name in the report.")
@click.option("--scenario", required=True, help="The scenario's name in the report.")
@click.option("--replicate", type=int, required=True, metavar="N", help="Counted from 0.")
@click.option("--claim", help="Show this claim only.")
@click.option("--save", type=Path, metavar="FILE.npz", help="Write the replicate's rows to this new file.")
@click.option("--debug", is_flag=True, help="Run the method in this process, so that breakpoint() works in it.")
def replay(
    folder: Path, method: str, scenario: str, replicate: int, claim: str | None, save: Path | None, debug: bool
) -> None:
    """Rerun one replicate of a stored study.

    It runs the method's code as it is now, and shows the full traceback if it raises. The exit status is 1 if the
    method fails or gives a counterexample.
    """
    from cpsval.study import load_results
    from cpsval.study.replay import replay as rerun

    save = save and save.absolute()
    outcome = rerun(load_results(folder), method, scenario, replicate, claim, isolate=False if debug else None)
    click.echo("\n".join(outcome.lines))
    if save:
        outcome.save(save)
    raise SystemExit(int(outcome.went_wrong))
