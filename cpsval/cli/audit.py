"""`cpsval audit`."""

from pathlib import Path
from typing import Any

import click

from cpsval.cli.console import progress_display
from cpsval.core.errors import InputError


@click.command()
@click.argument("data", type=Path)
@click.option("--time", metavar="COL", help="The column of follow-up times.  [default: time]")
@click.option("--event", metavar="COL", help="The column that says whether the event was seen.  [default: event]")
@click.option("--event-value", multiple=True, metavar="V", help="What marks an event, if not 1 or true. Repeatable.")
@click.option("--competing-value", multiple=True, metavar="V", help="What marks a competing event. Repeatable.")
@click.option("--censored-value", multiple=True, metavar="V", help="What marks censoring, if asked. Repeatable.")
@click.option("--entry", metavar="COL", help="The column of the times at which subjects came under observation.")
@click.option("--group", metavar="COL", help="The column that says which rows belong to one subject or cluster.")
@click.option("--weight", metavar="COL", help="The column of sampling weights, as in a case-cohort study.")
@click.option("--risk", multiple=True, metavar="COL", help="Predicted risks by the horizon. Repeat to compare models.")
@click.option("--horizon", type=float, metavar="T", help="The time at which to validate.  [needed with --risk]")
@click.option("--score", multiple=True, metavar="COL", help="A score that is higher for an earlier event. Repeatable.")
@click.option("--curves", type=Path, metavar="FILE", help="Your predictions: a row per subject, a column per time.")
@click.option("--by", multiple=True, metavar="COL", help="Also measure each site or subgroup, and pool. Repeatable.")
@click.option("--cutoff", multiple=True, type=float, metavar="P", help="Give sensitivity and more above this risk.")
@click.option("--dependence", default=2.0, show_default=True, metavar="G", help="Leavers' hazard may be G times off.")
@click.option("--drop-missing", is_flag=True, help="Leave out rows without a prediction, and compare their outcomes.")
@click.option("--apply", type=Path, metavar="FILE", help="New subjects, whose risks are written to applied.csv.")
@click.option("--apply-curves", type=Path, metavar="FILE", help="Their predictions, if the audit is of --curves.")
@click.option("--id", metavar="COL", help="The column that names each subject, in both files.  [default: id]")
@click.option("--exclude", multiple=True, metavar="COL", help="Leave this column out of the covariates. Repeatable.")
@click.option("--keep", multiple=True, metavar="COL", help="Use this column though it looks like a leak or an id.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where a file leaves it open.")
@click.option("--sheet", metavar="NAME", help="The sheet of an Excel file.")
@click.option("--method", metavar="NAME", help="Write this method's curves and bounds.  [default: the recommended]")
@click.option("--gate", is_flag=True, help="Exit 1 if the predictions are miscalibrated, 3 if events are too few.")
@click.option("--twin", is_flag=True, help="Simulate data like these, and write twin.toml, which holds covariates.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, metavar="N", help="For the twin.")
@click.option("--out", type=Path, default="cpsval-audit", show_default=True, metavar="DIR", help="Where to write.")
def audit(
    data: Path, curves: Path | None, apply: Path | None, apply_curves: Path | None, out: Path, **options: Any
) -> None:
    """Validate predictions on a cohort, and say whether to recalibrate them.

    DATA has a row per subject: CSV, Excel, Stata, SAS or Parquet. Without --risk, --score or --curves, a Cox model of
    its other columns is audited. DIR gets the report, tables and figures for a paper, and each subject's predictions.
    """
    from cpsval.audit import audit_cohort
    from cpsval.report.audit_files import claim_audit_folder, save_audit
    from cpsval.report.formats.escaping import printable

    if bool(apply_curves) != bool(apply and curves):
        raise InputError("--apply-curves gives the new subjects' curves. It goes with both --curves and --apply.")
    inputs = [path for path in (data, curves, apply, apply_curves) if path]
    with claim_audit_folder(out, inputs, twin=options["twin"], applied=bool(apply)), progress_display() as show:
        done = audit_cohort(data, curves=curves, on_progress=show, **options)
        show("Writing the report and each subject's predictions", 0.95)
        save_audit(done, out, applied=done.apply(apply, curves=apply_curves) if apply else None)
    click.echo(printable(f"{done.summary()}\nReport: {out / 'report.html'}"))
    raise SystemExit(done.results.exit_status)
