"""The claim × scenario grid of each method."""

from dataclasses import dataclass

from cpsval.report.index import Index
from cpsval.study.results import Check, ClaimInfo, MethodInfo, ScenarioInfo, Sweep

_SYMBOLS = {"holds": "✓", "violated": "✗", "inconclusive": "?", "not_applicable": "–"}


def symbol(check: Check) -> str:
    """The verdict in plain characters: bracketed if it only describes, and with "!" if it spoils the exit status."""
    sign = "E" if check.failures else _SYMBOLS[check.verdict]
    return {None: f"({sign})", "met": sign}.get(check.outcome, f"{sign}!")


@dataclass(frozen=True)
class Grid:
    method: MethodInfo
    claims: list[ClaimInfo]
    rows: list[tuple[ScenarioInfo, list[Check | None]]]
    sweeps: list[Sweep]  # where the method's other checks are shown


def grid_of(method: MethodInfo, index: Index) -> Grid:
    cells, sweeps = {}, {}
    for check in index.by_method[method.name]:
        if sweep := index.sweep_of.get(("method", check.method)) or index.sweep_of.get(("scenario", check.scenario)):
            sweeps[id(sweep)] = sweep
        else:
            cells[check.scenario, check.claim] = check
    checked = {claim for _, claim in cells}
    claims = [claim for name, claim in index.claims.items() if name in checked]
    rows = [
        (index.scenarios[scenario], [cells.get((scenario, claim.name)) for claim in claims])
        for scenario in dict.fromkeys(scenario for scenario, _ in cells)
    ]
    return Grid(method, claims, rows, list(sweeps.values()))
