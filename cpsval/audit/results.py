"""The stored results of an audit. They hold summaries only: no subject's row and no id."""

from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, PlainSerializer, PlainValidator, TypeAdapter, model_validator

from cpsval.methods.registry import CALIBRATORS
from cpsval.metrics.common.estimate import Interval
from cpsval.study.records import Check, Measured, Record

Finding = Literal["consistent", "slightly_off", "miscalibrated", "too_few_events"]
Kind = Literal["risk", "curves", "score", "cox"]  # what a model came as; "cox" is the audit's default

FINDINGS = {
    "consistent": "No miscalibration was found",
    "slightly_off": "The predictions are slightly off, by too little to matter",
    "miscalibrated": "The predictions are miscalibrated",
    "too_few_events": "No miscalibration was found, but there are too few events or groups to be sure",
}
TESTS = {
    "total": "Events overall",
    "slope": "Low against high risks",
    "event_count": "Events over time",
    "subgroup": "Worst subgroup",
    "covariates": "All covariates together",
    "bracket": "Coverage of the lower bound",
}
CUTOFF_TITLES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "net_benefit": "Net benefit",
}
POOLED_SCALES = {"observed_expected": "log", "slope": "plain", "harrell_c": "logit", "uno_c": "logit", "auc": "logit"}
FORMER_TESTS = {"d_calibration": "D-calibration", "slab": "Worst slab of covariates"}  # that only format 1 ran

AS_GIVEN, REFITTED = "uncalibrated", "baseline_and_slope"
# The plainest come first, and win a tie.
TITLES = {AS_GIVEN: "No recalibration", REFITTED: "New baseline and slope"}
TITLES |= {name: entry.title for name, entry in CALIBRATORS.items()}
TOLERANCE = 0.02  # a gap in probability that is too small to matter, however clearly a large cohort shows it
MOST_DEPENDENCE = 100.0  # up to which a tipping point is sought
FEW_GROUPS = 30
LEVEL = 0.05  # of the calibration tests together, of the test of censoring, and of a shown gain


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
    curves: str | None  # where any curves came from
    columns: list[Column]
    notes: list[str]
    entry: str | None = None
    group: str | None = None
    groups: int | None = None  # how many
    competing: int = 0  # rows that ended in a competing event
    weight: str | None = None


def _read_interval(given: Any) -> Interval:
    parts = _write_interval(given) if isinstance(given, Interval) else given
    return Interval(*map(_PARTS.validate_python(parts).get, _KEYS))


def _write_interval(interval: Interval) -> dict[str, float]:
    return dict(zip(_KEYS, (interval.estimate, interval.low, interval.high), strict=True))


_KEYS = ("value", "low", "high")
_PARTS: Any = TypeAdapter(Annotated[dict[Literal["value", "low", "high"], FiniteFloat], Field(min_length=3)])
# How a 95% interval is stored.
StoredInterval = Annotated[Interval, PlainValidator(_read_interval), PlainSerializer(_write_interval)]


class Counts(Record):
    """Events seen, against those that were predicted for the time that each row was followed."""

    rows: int
    observed: int
    expected: float
    ratio: StoredInterval | None
    p_value: float


class Subgroup(Counts):
    """Its interval and p-value allow for the search that found it."""

    description: str
    gap: float  # about how far its risk is from the predicted one
    elsewhere: float | None = None  # the ratio in all other rows


class OverTime(Record):
    """Observed survival against each level of predicted survival."""

    levels: list[float]
    observed: list[float]
    noise: list[float]  # the standard error of the difference
    times: list[float] = Field(default_factory=list)  # where the mean prediction is at each level; none in format 1

    @property
    def gap(self) -> float:
        return max((abs(seen - level) for seen, level in zip(self.observed, self.levels, strict=True)), default=0.0)


class HeldOut(Record):
    """One method's predictions, each judged on a row that its fit did not see."""

    method: str
    finding: Finding
    p_value: float  # of all the tests together, by Bonferroni
    tests: dict[str, float]  # the p-value of each that is defined, by the keys of `TESTS`
    counts: Counts
    curve: OverTime
    subgroup: Subgroup | None
    concordance: StoredInterval | None
    bracket: tuple[float, float] | None  # on the coverage of the lower bound
    median_bound: float | None
    brier: list[float]  # at each judged time; format 1 has it for each fold
    faults: list[str] = Field(default_factory=list)  # the tests that show an error large enough to matter
    gain: StoredInterval | None = None  # the fall in the Brier score from that of the audited predictions
    added: list[str] = Field(default_factory=list)  # the columns that the method took as predictors


class Curve(Record):
    """A line with a pointwise 95% band."""

    x: list[float]
    y: list[float]
    low: list[float]
    high: list[float]


class Histogram(Record):
    edges: list[float]
    counts: list[int]


class Cutoff(Record):
    """Calling positive those whose risk is above `risk`. A measure that is undefined there is left out."""

    risk: float
    measures: dict[str, StoredInterval]  # by the keys of `CUTOFF_TITLES`
    gain: StoredInterval | None = None  # in net benefit over the first model, paired


class Tipping(Record):
    """Observed/expected, if those who left had up to Γ times more or less hazard than those who stayed."""

    ratios: tuple[float, float]  # at the audit's Γ
    dependence: float | None  # the least Γ that changes whether its interval holds 1; None if none within reach does


class Model(Record):
    """One model at the horizon. Measures go by the keys of `cpsval.metrics.MEASURE_TITLES`."""

    name: str
    kind: Kind
    measures: dict[str, StoredInterval]
    undefined: dict[str, str]  # why a measure is missing
    differences: dict[str, StoredInterval]  # this model minus the first, paired
    expected: float | None  # the mean predicted risk
    calibration: Curve | None  # the observed risk at each predicted risk, or score
    spread: Histogram  # of the predictions
    decision: Curve | None  # net benefit at each threshold
    tested: HeldOut | None  # a score has no calibration to test
    tipping: Tipping | None = None
    # These three come only with cut-offs.
    cutoffs: list[Cutoff] = Field(default_factory=list)
    roc: tuple[list[float], list[float]] | None = None  # false and true positive rates
    gain: Curve | None = None  # in net benefit over the first model, at each threshold


class Sensitivity(Record):
    dependence: float  # Γ
    left: int  # rows censored before the horizon, other than by the end of the study
    observed: tuple[float, float]  # the risk if their hazard was 1/Γ and Γ times that of those who stayed


class Dropped(Record):
    """The rows that were left out for want of a prediction."""

    rows: int
    events: int  # by the horizon
    observed: StoredInterval | None  # their risk by then, if they were followed so long
    difference: StoredInterval | None  # from that of the other rows


class GroupModel(Record):
    expected: float | None
    measures: dict[str, StoredInterval] = Field(default_factory=dict)
    calibration: Curve | None = None


class Group(Record):
    label: str
    rows: int
    events: int  # by the horizon
    observed: StoredInterval | None
    unmeasured: str  # why it has no measures, or else empty
    models: list[GroupModel]


class Pooled(Record):
    """A random-effects summary of one measure."""

    groups: int
    mean: StoredInterval
    spread: float  # τ, on the scale of `POOLED_SCALES`
    new_group: StoredInterval  # the 95% prediction interval


class Breakdown(Record):
    """The measures within each value of one column."""

    column: str
    groups: list[Group]
    pooled: list[dict[str, Pooled]]  # for each model


class Horizon(Record):
    time: float
    chosen: bool  # by the audit, as none was given
    events: int  # by then
    followed: int  # rows seen to pass it
    observed: StoredInterval  # the risk by then
    treat_all: list[float]  # the net benefit of treating everyone, at the thresholds of each `decision`
    start: float = 0.0  # risks are given survival to this time, before which nobody had entered
    unreachable: float = 0.0  # the share of the cohort that had almost no chance of being followed to it
    sensitivity: Sensitivity | None = None
    dropped: Dropped | None = None


class CensoringTest(Record):
    p_value: float | None  # None without covariates, or with too few rows censored before the end
    columns: list[str]  # those that predict censoring on their own, the clearest first
    weighted: bool = False  # in format 2: whether a model of censoring weighed the measures
    entry_depends: bool = False  # whether the time of entry follows the covariates
    adjusted: bool = False  # whether the measures rest on doubly robust outcomes

    @property
    def depends(self) -> bool:
        return self.p_value is not None and self.p_value < LEVEL


class TwinScore(Record):
    method: str
    errors: dict[str, Measured]  # by scenario: the root mean square distance of the curves from the truth
    coverage: dict[str, Measured]
    mean_error: Measured


class TwinDesign(Record):
    replicates: int
    calibration_rows: int
    censored: float  # the share of rows


class Recommendation(Record):
    method: str
    reasons: list[str]
    limits: list[str]
    equation: str | None = None  # of the risk by the horizon, if the method has one


class AuditResults(Record):
    """All that an audit's report shows. Results stored in format 1 are migrated as they are read."""

    format: Literal[2, 3] = 3
    seed: int
    provenance: dict[str, Any]
    data: Data
    horizon: Horizon | None  # format 1 had none
    models: list[Model]  # the first is the audited one
    held_out: list[HeldOut]  # the audited predictions, and then each recalibration of them
    by: list[Breakdown] = Field(default_factory=list)
    compared_rows: int | None = None  # if the recalibrations were compared on a sample
    censoring: CensoringTest
    twin: list[TwinScore]
    twin_design: TwinDesign | None
    recommendation: Recommendation
    written: str  # the method behind the per-subject files
    capped: int = 0  # subjects whose lower bound stops where their follow-up does
    checks: list[Check]  # each model's finding, for `checks.csv` and `junit.xml`
    format_1_twin: dict[str, Any] | None = None  # the twin's whole study, which only format 1 stored

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, stored: Any) -> Any:
        return _from_format_1(stored) if isinstance(stored, dict) and stored.get("format") == 1 else stored

    @property
    def audited(self) -> HeldOut:
        return self.held_out[0]

    @property
    def is_of_score(self) -> bool:
        """Whether only scores were given. The audited predictions are then a Cox model's, on the first of them."""
        return bool(self.models) and self.models[0].kind == "score"

    @property
    def exit_status(self) -> int:
        """0, unless the audit is a gate: then 1 for a miscalibrated model, and 3 for too few events to tell."""
        outcomes = {check.outcome for check in self.checks if check.expected}
        return 1 if "failed" in outcomes else 3 if "undecided" in outcomes else 0

    def __repr__(self) -> str:
        return f"<AuditResults of {self.data.rows:,} rows. {FINDINGS[self.audited.finding]}>"

    __str__ = __repr__


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 stored an audit as the results of its twin's study, with the audit's own fields added."""
    kept = ("seed", "provenance", "data", "held_out", "censoring", "twin", "recommendation", "written", "checks")
    twin = {key: value for key, value in stored.items() if key not in (*kept, "format")}
    try:
        scenario = twin["scenarios"][0]
        design = {
            "replicates": twin["sharpness"][0]["replicates"],
            "calibration_rows": scenario["n_calibration"],
            "censored": scenario["censored"]["mean"],
        }
    except (LookupError, TypeError):
        raise ValueError("its twin is incomplete") from None
    moved: dict[str, Any] = {"horizon": None, "models": [], "twin_design": design, "format_1_twin": twin}
    return {key: stored[key] for key in kept if key in stored} | moved


def percent(value: Measured) -> str:
    return f"{100 * value.mean:.1f} ± {max(100 * value.error, 0.1):.1f}"
