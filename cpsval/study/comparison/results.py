"""What a comparison of two runs found."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

# "changed" is real but neither better nor worse. "unjudged" is a difference whose error is unknown.
Direction = Literal["worse", "better", "changed", "same", "unjudged"]


@dataclass(frozen=True)
class VerdictChange:
    """A check whose verdict or expectation differs. For a fault of the whole method, `scenario` is empty."""

    method: str
    scenario: str
    claim: str
    old: str
    new: str
    direction: Direction


@dataclass(frozen=True)
class Movement:
    """One measure of coverage or sharpness in both runs. `error` is the Monte Carlo error of new − old."""

    method: str
    scenario: str
    measure: str
    old: float
    new: float
    error: float
    paired: bool
    direction: Direction


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of `compare`.

    Attributes
    ----------
    verdicts : list of VerdictChange
        The checks that changed.
    movements : list of Movement
        Every measure that both runs have, moved or not.
    notes : list of str
        What could not be compared, and why.
    checks : int
        The number of checks that both runs have.
    false_alarm_budget : float
        The chance that noise alone makes any measure count as moved.
    complete : bool
        False if the new run was cut short, or left undecided a check that the old one met, or if a folder's latest
        run ended without results.
    """

    verdicts: list[VerdictChange]
    movements: list[Movement]
    notes: list[str]
    checks: int
    false_alarm_budget: float
    complete: bool

    def count(self, direction: Direction) -> int:
        """The number of verdicts and measures that went this way."""
        return [*(row.direction for row in self.verdicts), *(row.direction for row in self.movements)].count(direction)

    @property
    def exit_status(self) -> int:
        """1 if anything is worse, 3 if nothing is but the comparison is not `complete`, and otherwise 0."""
        return 1 if self.count("worse") else 0 if self.complete else 3

    @property
    def outcome(self) -> str:
        return {0: "Nothing is worse", 1: "Something is worse", 3: "Undecided"}[self.exit_status]

    @property
    def tally(self) -> str:
        measures = len(self.movements) - self.count("unjudged")
        return (
            f"Of {self.checks:,} checks and {measures:,} measures: {self.count('worse'):,} worse, "
            f"{self.count('better'):,} better and {self.count('changed'):,} otherwise changed."
        )

    def summary(self) -> str:
        """The outcome and the counts, in one line."""
        return f"{self.outcome}. {self.tally}"

    def to_frame(self) -> Any:
        """A pandas frame with a row for each of `movements`."""
        import pandas as pd

        return pd.DataFrame(map(asdict, self.movements), columns=[field.name for field in fields(Movement)])

    def __repr__(self) -> str:
        return f"<Comparison: {self.summary()}>"
