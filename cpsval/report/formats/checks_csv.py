"""`checks.csv`: one row a check."""

import csv
import io

from cpsval.report.formats.escaping import csv_cell
from cpsval.study.results import Check, Results

_COLUMNS = (
    *("method", "control", "scenario", "claim", "kind", "expected", "verdict", "outcome"),
    *("estimate", "low", "high", "tolerance", "worst_level", "worst_group", "replicates", "failures"),
    *("why", "note", "incident_replicate", "incident"),
)


def render_csv(results: Results) -> str:
    controls = {method.name for method in results.methods if method.control}
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for check in results.checks:
        row = _row(check) | {"control": check.method in controls}
        writer.writerow(csv_cell(row.get(column)) for column in _COLUMNS)
    return text.getvalue()


def _row(check: Check) -> dict[str, object]:
    row = dict(check) | {"outcome": check.outcome or "described"}
    if check.interval:
        row["low"], row["high"] = check.interval
    if band := check.band:
        row |= {"worst_level": band.levels[band.worst], "worst_group": band.group}
    if incident := check.failure or check.counterexample:
        row |= {"incident_replicate": incident.replicate, "incident": incident.message}
    return row
