"""The report's opening grid: the coverage of each method's 90% lower bound under each kind of censoring."""

from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from cpsval.report.study.comparison import falls_short
from cpsval.report.study.index import Index
from cpsval.study.records import Check, Measured, MethodInfo, ScenarioInfo

_MOST_ROWS = 20


class State(NamedTuple):
    tone: str
    sign: str  # says the same without colour
    meaning: str


PROMISED = State("good promised", "✓", "promised, and shown to hold")
COVERS = State("good", "", "covers here, with no promise")
ELSEWHERE = State("warn", "△", "falls short at another level than 90%")
SHORT = State("bad", "✗", "falls short")
UNDECIDED = State("plain", "?", "not decided")
MEASURED = State("plain", "", "measured, not judged")
STATES = (PROMISED, COVERS, ELSEWHERE, SHORT, UNDECIDED, MEASURED)


@dataclass(frozen=True)
class Cell:
    coverage: Measured
    check: Check | None  # of the same bound, at every level

    @property
    def state(self) -> State:
        if falls_short("coverage", self.coverage):
            return SHORT
        if self.check is None:
            return MEASURED
        if self.check.verdict == "holds":
            return PROMISED if self.check.expected == "holds" else COVERS
        return ELSEWHERE if self.check.verdict == "violated" else UNDECIDED


class Overview:
    """Its rows are the scenarios that have a title or, if none has, all. Its columns were run in most of them."""

    def __init__(self, index: Index) -> None:
        checks = {(c.method, c.scenario): c for c in index.results.checks if c.claim == "lower_bound_coverage"}
        self._rows = {(row.method, row.scenario): row.measures for row in index.results.sharpness}
        self._cells = {
            place: Cell(measures["coverage"], checks.get(place))
            for place, measures in self._rows.items()
            if "coverage" in measures and not index.methods[place[0]].control
        }
        measured = {scenario for _, scenario in self._cells}
        scenarios = [scenario for scenario in index.results.scenarios if scenario.name in measured]
        chosen = [scenario for scenario in scenarios if scenario.title]
        scenarios = chosen or scenarios
        # Where a study has chosen its grid, a method that is there for another check stays out.
        run = (chosen and checks.keys() & self._cells.keys()) or self._cells.keys()
        self.methods = [
            method
            for method in index.candidates
            if 2 * sum((method.name, scenario.name) in run for scenario in scenarios) > len(scenarios)
        ]
        lowest = {own.name for own in sorted(scenarios, key=self._lowest)[:_MOST_ROWS]}
        self.scenarios = [scenario for scenario in scenarios if scenario.name in lowest]
        self.left_out = len(scenarios) - len(self.scenarios)
        cells = [cell for method in self.methods for cell in self.column(method)]
        self.states = [state for state in STATES if any(cell.state == state for cell in cells)]
        self.largest_error = max((cell.coverage.error for cell in cells), default=0.0)

    def cell(self, method: MethodInfo, scenario: ScenarioInfo) -> Cell | None:
        return self._cells.get((method.name, scenario.name))

    def column(self, method: MethodInfo) -> list[Cell]:
        return [cell for scenario in self.scenarios if (cell := self.cell(method, scenario))]

    def length(self, method: MethodInfo) -> float | None:
        """Of its bound against the oracle's, in its median row. Coverage alone would flatter a bound of 0."""
        rows = (self._rows.get((method.name, scenario.name), {}) for scenario in self.scenarios)
        ratios = [row["bound_ratio"].mean for row in rows if "bound_ratio" in row]
        return median(ratios) if ratios else None

    def _lowest(self, scenario: ScenarioInfo) -> float:
        return min((cell.coverage.mean for own in self.methods if (cell := self.cell(own, scenario))), default=1.0)
