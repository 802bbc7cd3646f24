"""The report's first picture: each method against the kinds of censoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cpsval.report.study.comparison import falls_short
from cpsval.report.study.index import Index, grouped, is_unexpected, notability
from cpsval.study.numbers import fixed
from cpsval.study.records import BROKEN_COVERAGE, Check, Measured, MethodInfo, ScenarioInfo, Sharpness


class Kind(NamedTuple):
    heading: str
    phrase: str  # starts a sentence


NONE = Kind("No censoring", "Without censoring")
INDEPENDENT = Kind("Independent censoring", "Under independent censoring")
BY_COVARIATES = Kind("Depends on covariates", "Where censoring depends on the covariates")
DEPENDENT = Kind("May depend on the event time", "Where censoring or entry may depend on the event time")
COMPLICATED = Kind("Late entry, competing events", "With late entry or competing events")
KINDS = (NONE, INDEPENDENT, BY_COVARIATES, COMPLICATED, DEPENDENT)


def kind_of(scenario: ScenarioInfo) -> Kind:
    facts = set(scenario.facts)
    ignorable = facts & {"no_censoring", "independent_censoring", "ignorable_censoring"}
    if not ignorable or ("late_entry" in facts and "independent_entry" not in facts):
        return DEPENDENT
    if facts & {"late_entry", "competing_events"}:
        return COMPLICATED
    return NONE if "no_censoring" in facts else INDEPENDENT if "independent_censoring" in facts else BY_COVARIATES


@dataclass(frozen=True)
class Cell:
    """One method's checks and sharpness in the scenarios of one kind."""

    checks: Sequence[Check]
    rows: Sequence[Sharpness]

    @property
    def violated(self) -> list[Check]:
        return [check for check in self.checks if check.verdict == "violated" and not check.failures]

    @property
    def lowest(self) -> Sharpness | None:
        """Where the 90% lower bound covers least."""
        measured = (row for row in self.rows if "coverage" in row.measures)
        return min(measured, key=lambda row: row.measures["coverage"].mean, default=None)

    @property
    def coverage(self) -> Measured | None:
        return self.lowest.measures["coverage"] if self.lowest else None

    @property
    def falls_short(self) -> bool:
        coverage = self.coverage
        return coverage is not None and coverage.mean < BROKEN_COVERAGE and falls_short("coverage", coverage)

    @property
    def state(self) -> tuple[Literal["good", "warn", "bad", "plain"], str]:
        """A tone, and a few words that say the same without colour."""
        if any(check.outcome == "failed" and check.expected != "violated" for check in self.checks):
            return "bad", "✗ Breaks a promise"
        if self.falls_short:
            return "warn", "△ Falls short"
        if any(map(is_unexpected, self.checks)):
            return "plain", "? Undecided"
        if any(check.expected == "holds" for check in self.checks):
            return "good", "✓ Keeps its promises"
        if self.violated:
            return "warn", "△ Fails"
        return "plain", "Promises nothing"

    @property
    def detail(self) -> str:
        unpromised = sum(check.expected != "holds" for check in self.violated)
        parts = [f"covers {fixed(100 * self.coverage.mean, 1)}%"] if self.coverage else []
        return ", ".join([*parts, f"fails {unpromised:,} unpromised"] if unpromised else parts)

    @property
    def gravest(self) -> Check | None:
        return max(self.checks, key=notability, default=None)


class Overview:
    """A claim about every sample does not depend on censoring, so it shows here only where it breaks a promise."""

    def __init__(self, index: Index) -> None:
        kind = {name: kind_of(scenario) for name, scenario in index.scenarios.items()}
        self.cells: dict[str, dict[Kind, Cell]] = {}
        for method in index.candidates:
            shown = (
                check
                for check in index.by_method[method.name]
                if check.outcome == "failed" or (check.kind != "every_sample" and check.verdict != "not_applicable")
            )
            if checks := grouped(shown, lambda check: kind[check.scenario]):
                rows = grouped(index.sharpness_by_method[method.name], lambda row: kind[row.scenario])
                self.cells[method.name] = {
                    own: Cell(checks[own], rows[own]) for own in KINDS if checks[own] or rows[own]
                }
        self.kinds = [own for own in KINDS if any(own in cells for cells in self.cells.values())]
        self.methods: list[MethodInfo] = sorted(map(index.methods.__getitem__, self.cells), key=self._rank)

    def _rank(self, method: MethodInfo) -> tuple[bool, int]:
        """Broken promises first, and then the methods that were tried most widely."""
        cells = self.cells[method.name].values()
        return all(cell.state[0] != "bad" for cell in cells), -sum(bool(cell.checks) for cell in cells)
