"""`cpsval audit`."""

from pathlib import Path
from typing import Any

import click

from cpsval.cli.progress import progress_display


@click.command()
@click.argument("data", type=Path)
@click.option("--time", metavar="COL", help="The column of follow-up times.  [default: time]")
@click.option("--event", metavar="COL", help="The column that says whether the event was seen.  [default: event]")
@click.option("--event-value", multiple=True, metavar="V", help="What marks an event, if not 1 or true. Repeatable.")
@click.option("--curves", type=Path, metavar="FILE", help="Your predictions: a row per subject, a column per time.")
@click.option("--id", metavar="COL", help="The column that names each subject, in both files.  [default: id]")
@click.option("--exclude", multiple=True, metavar="COL", help="Leave this column out of the covariates. Repeatable.")
@click.option("--keep", multiple=True, metavar="COL", help="Use this column though it looks like a leak or an id.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where a file leaves it open.")
@click.option("--method", metavar="NAME", help="Write this method's curves and bounds.  [default: the recommended]")
@click.option("--gate", is_flag=True, help="Exit 1 if the predictions are miscalibrated, 3 if events are too few.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, metavar="N", help="For the splits.")
@click.option("--out", type=Path, default="cpsval-audit", show_default=True, metavar="DIR", help="Where to write.")
def audit(data: Path, curves: Path | None, out: Path, **options: Any) -> None:
    """Judge predictions on a cohort, and recommend a method.

    DATA is a CSV or TSV file with a row per subject. Without --curves, a Cox model of its other columns is audited.
    DIR gets the report, and each subject's calibrated curve and bounds.
    """
    from cpsval.audit import audit_cohort
    from cpsval.report.audit.page import terminal_lines
    from cpsval.report.audit_files import claim_audit_folder, write_audit

    with claim_audit_folder(out, inputs=[data, curves] if curves else [data]), progress_display() as show:
        done = audit_cohort(data, curves=curves, on_progress=show, **options)
        show("Writing the report and each subject's curve", 0.95)
        write_audit(done, out)
    click.echo("\n".join([*terminal_lines(done.results), f"Report: {out / 'report.html'}"]))
    raise SystemExit(done.results.exit_status)
