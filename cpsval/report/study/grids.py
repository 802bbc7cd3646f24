"""The claim × scenario grid of each method."""

from dataclasses import dataclass

from cpsval.report.study.index import Index, grouped, notability
from cpsval.study.records import Check, ClaimInfo, MethodInfo, ScenarioInfo, Sweep

_SYMBOLS = {"holds": "✓", "violated": "✗", "inconclusive": "?", "not_applicable": "–"}


def symbol(check: Check) -> str:
    """The verdict in plain characters: bracketed if it only describes, and with "!" if it spoils the exit status."""
    sign = "E" if check.failures else _SYMBOLS[check.verdict]
    return {None: f"({sign})", "met": sign}.get(check.outcome, f"{sign}!")


@dataclass(frozen=True)
class Grid:
    method: MethodInfo
    claims: list[ClaimInfo]
    rows: list[tuple[ScenarioInfo | Sweep, list[Check | None]]]
    lacking: list[Check]  # one for each claim that needs an output which the method never has


def grid_of(method: MethodInfo, index: Index) -> Grid:
    """A sweep over scenarios takes one row, which shows its most notable check of each claim."""

    def place(check: Check) -> ScenarioInfo | Sweep:
        return index.sweep_of.get(("scenario", check.scenario)) or index.scenarios[check.scenario]

    checks = index.by_method[method.name]
    checked = {check.claim for check in checks if check.verdict != "not_applicable" or check.outcome}
    lacking = {check.claim: check for check in checks if check.claim not in checked}
    claims = [claim for name, claim in index.claims.items() if name in checked]
    rows = []
    for members in grouped(checks, lambda check: id(place(check))).values():
        by_claim = grouped(members, lambda check: check.claim)
        rows.append((place(members[0]), [max(by_claim[claim.name], key=notability, default=None) for claim in claims]))
    return Grid(method, claims, rows, list(lacking.values()))
