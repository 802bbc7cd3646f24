"""`checks.csv`: one row a check."""

from cpsval.report.formats.tables import csv_table
from cpsval.study.records import Check
from cpsval.study.results import Results

_COLUMNS = (
    *("method", "control", "scenario", "claim", "kind", "expected", "verdict", "outcome"),
    *("estimate", "low", "high", "tolerance", "worst_level", "worst_group", "replicates", "failures"),
    *("why", "note", "incident_replicate", "incident"),
)


def render_csv(results: Results) -> str:
    return checks_csv(results.checks, {method.name for method in results.methods if method.control})


def checks_csv(checks: list[Check], controls: set[str]) -> str:
    rows = (_row(check) | {"control": check.method in controls} for check in checks)
    return csv_table(_COLUMNS, ([row.get(column) for column in _COLUMNS] for row in rows))


def _row(check: Check) -> dict[str, object]:
    row = dict(check) | {"outcome": check.outcome or "described"}
    if check.interval:
        row["low"], row["high"] = check.interval
    if band := check.band:
        row |= {"worst_level": band.levels[band.worst], "worst_group": band.group}
    if incident := check.failure or check.counterexample:
        row |= {"incident_replicate": incident.replicate, "incident": incident.message}
    return row
