"""The stored results of an audit. They hold summaries only: no subject's row and no id."""

from typing import Literal

from cpsval.methods.registry import CALIBRATORS
from cpsval.study.results import Measured, Record, Results

Finding = Literal["consistent", "slightly_off", "miscalibrated", "too_few_events"]

FINDINGS = {
    "consistent": "No miscalibration was found",
    "slightly_off": "The predictions are slightly off, by too little to matter",
    "miscalibrated": "The predictions are miscalibrated",
    "too_few_events": "No miscalibration was found, but there are too few events to be sure",
}

AS_GIVEN = "uncalibrated"
TITLES = {AS_GIVEN: "No recalibration"} | {name: entry.title for name, entry in CALIBRATORS.items()}
LEVEL = 0.05  # of the calibration tests together, and of the test of censoring


class Column(Record):
    name: str
    used: bool
    treatment: str  # how it is used, or why it is not
    missing: int = 0


class Data(Record):
    rows: int
    events: int
    source: str
    time: str
    event: str
    curves: str | None  # where the audited predictions came from; None for the default model
    columns: list[Column]
    notes: list[str]


class Estimate(Record):
    """With a 95% interval."""

    value: float
    low: float
    high: float


class Counts(Record):
    """Events seen, against those that the curves predict for the time that each row was followed."""

    rows: int
    observed: int
    expected: float
    ratio: Estimate | None
    p_value: float


class Subgroup(Counts):
    """Chosen on half of the rows. The figures come from the other half."""

    description: str
    gap: float


class CalibrationCurve(Record):
    """The Kaplan–Meier share of subjects who outlive each level of their own curve."""

    levels: list[float]
    observed: list[float]
    noise: list[float]  # its standard error if the curves are right

    @property
    def gap(self) -> float:
        return max((abs(seen - level) for seen, level in zip(self.observed, self.levels, strict=True)), default=0.0)


class HeldOut(Record):
    """One method's predictions, each judged on a row that neither the model nor the calibration saw."""

    method: str
    finding: Finding
    p_value: float  # of all the tests together, by Bonferroni
    tests: dict[str, float]  # the p-value of each that is defined, by the keys of `TESTS`
    counts: Counts
    curve: CalibrationCurve
    subgroup: Subgroup | None
    concordance: Estimate | None
    bracket: tuple[float, float]  # on the coverage of the lower bound
    median_bound: float
    brier: list[float]  # in each fold


TESTS = {
    "total": "Observed against expected events",
    "event_count": "Event counts along the curves",
    "d_calibration": "D-calibration",
    "subgroup": "Worst subgroup",
    "slab": "Worst slab of covariates",
    "bracket": "Coverage of the lower bound",
}


class CensoringTest(Record):
    p_value: float | None  # None without covariates, or with too few rows censored before the end
    columns: list[str]  # those that predict censoring on their own, the clearest first

    @property
    def depends(self) -> bool:
        return self.p_value is not None and self.p_value < LEVEL


class TwinScore(Record):
    method: str
    errors: dict[str, Measured]  # by scenario: the root mean square distance of the curves from the truth
    coverage: dict[str, Measured]
    mean_error: Measured


def percent(value: Measured) -> str:
    return f"{100 * value.mean:.1f} ± {max(100 * value.error, 0.1):.1f}"


class Recommendation(Record):
    method: str
    reasons: list[str]
    limits: list[str]


class AuditResults(Results):
    """The first check is the audited predictions' calibration. The others, and the study, are the twin's."""

    data: Data
    held_out: list[HeldOut]  # the audited predictions come first
    censoring: CensoringTest
    twin: list[TwinScore]
    recommendation: Recommendation
    written: str  # the method behind the per-subject files

    @property
    def audited(self) -> HeldOut:
        return self.held_out[0]

    @property
    def exit_status(self) -> int:
        """0, unless the audit is a gate: then 1 for miscalibrated predictions, and 3 for too few events to tell."""
        return {"failed": 1, "undecided": 3}.get(self.checks[0].outcome or "", 0)
