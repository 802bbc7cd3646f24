"""`cpsval replay`."""

from pathlib import Path

import click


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
