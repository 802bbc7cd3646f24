"""The stored results of a study: `results.json`. Reports are made from these alone."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

FORMAT = 3  # every addition since format 1 has a default, so all open as they are
BROKEN_COVERAGE = 0.89  # of a 90% bound
_WIDEST_CERTIFICATE = 0.1  # at which a 90% bound may miss twice as often as it says

Verdict = Literal["holds", "violated", "inconclusive", "not_applicable"]
Expectation = Literal["holds", "violated"]
Outcome = Literal["met", "failed", "undecided"]
Stop = Literal["first_violation", "fits", "lost_worker"]
ClaimKind = Literal["finite_sample", "asymptotic", "every_sample"]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Measured(Record):
    """A mean over replicates with its Monte Carlo standard error."""

    mean: float
    error: float


class Band(Record):
    """Observed rate minus nominal level, at each level, with a simultaneous band: an ECDF-difference plot."""

    group: str | None = None  # for a conditional claim, the worst group, which this band shows
    worst: int  # the position of the level with the largest excess
    levels: list[float]
    estimate: list[float]
    low: list[float]
    high: list[float]
    error: list[float] = []  # standard errors of the estimates: approximate, and no part of a verdict


class Incident(Record):
    """The first replicate in which something went wrong. `cpsval replay` reruns it."""

    replicate: int
    message: str
    data: dict[str, list[float | str]] = {}  # a counterexample's numbers; ∞ is stored as "inf"
    fatal: bool = False  # the method ended or hung its process, rather than raising


class Check(Record):
    """One claim of one method in one scenario."""

    method: str
    scenario: str
    claim: str
    expected: Expectation | None
    verdict: Verdict
    # The excess: the largest error over levels and groups. An every-sample claim has the share of replicates with a
    # counterexample here, and no interval.
    estimate: float | None
    interval: tuple[float, float] | None
    replicates: int
    failures: int  # replicates in which the method raised or returned NaN
    kind: ClaimKind  # a method may make asymptotically a claim that others make at every sample size
    tolerance: float | None = None
    why: str = ""  # the reason for the expectation
    note: str = ""  # which output is missing, or how many more replicates would decide
    band: Band | None = None
    example: dict[str, list[float]] = {}  # a few of the first replicate's numbers, for a picture
    counterexample: Incident | None = None
    failure: Incident | None = None
    cause: str = ""  # a likely cause of a violation, where the rates point to one
    excused: bool = False  # the method raised, but only where it promised nothing

    @property
    def outcome(self) -> Outcome | None:
        """How this check bears on the exit status; None if it only describes."""
        if self.failures and not self.excused:
            return "failed"
        if self.expected is None:
            return None
        if self.verdict == "inconclusive":
            return "undecided"
        return "met" if self.verdict == self.expected else "failed"


class Spread(Record):
    """Percentiles of coverage across calibration sets."""

    p05: float
    p50: float
    p95: float
    exact: bool  # from the true law; otherwise from drawn test rows, whose noise widens the spread


class Sharpness(Record):
    """How informative a method is in a scenario. Bounds are at 90%. `MEASURES` describes the keys."""

    method: str
    scenario: str
    replicates: int
    measures: dict[str, Measured]
    versus_baseline: dict[str, Measured] = {}  # paired differences from the study's baseline method
    # Each measure's means over up to 16 runs of consecutive replicates, with which `cpsval compare` pairs two studies.
    batch_means: dict[str, list[float]] = {}
    trained_once: bool = False  # it rests on the scenario's one training sample, so it varies with the seed
    coverage_spread: Spread | None = None
    seconds_per_replicate: float  # to fit and to give the outputs above


MEASURES = {
    "coverage": "Coverage of the 90% lower bound",
    "upper_coverage": "Coverage of the 90% upper bound",
    "mean_bound": "Mean 90% lower bound",
    "bound_ratio": "Mean 90% lower bound, relative to the oracle's (1 is ideal)",
    "trivial_bounds": "Share of lower bounds that are 0",
    "trivial_upper_bounds": "Share of upper bounds that are ∞",
    "pinball_loss": "Pinball loss of the lower bound, a proper score (lower is better)",
    "brier_score": "Brier score of the curves on true times, a proper score (lower is better)",
    "mean_p_value": "Mean p-value of the true time (0.5 is sharp, 1 says nothing)",
    "effective_sample_size": "Effective number of calibration rows under the method's weights",
}


class ClaimInfo(Record):
    name: str
    title: str
    statement: str  # one sentence
    two_sided: bool


class MethodInfo(Record):
    name: str
    title: str = ""  # what a report shows in place of the name
    description: str
    control: bool = False  # a negative control: wrong on purpose
    needs: list[str] = []  # labels such as "needs everyone's censoring time"
    contract: list[str] = []  # breaches of the plug-in contract; a method with any is not simulated
    vacuous: list[str] = []  # sentences on outputs that are valid only because they say nothing; any fails the run
    fits: int | None = None  # replicates that it was fitted on, the search included; format 1 did not count them
    calls: int | None = None  # of its outputs, the search included
    seconds_per_call: float | None = None  # with a fit, as the contract check measured it
    stopped: Stop | None = None  # why some of its checks were left undecided


class ScenarioInfo(Record):
    name: str
    title: str = ""  # scenarios with one are the rows of the report's opening grid
    description: str
    facts: list[str]  # keys of `cpsval.core.assumptions.FACTS`
    declared_facts: list[str] = []  # those of them that a user's own part declares, and that nothing has checked
    censored: Measured  # the share of censored rows
    n_calibration: int
    n_test: int


class BreakingPoint(Record):
    """Where along a sweep over tau a 90% bound's coverage first drops below 89%, by linear interpolation."""

    method: str
    bound: Literal["lower", "upper"]
    value: float | None  # None if it never does
    # The same for coverage two standard errors lower, and higher.
    earliest: float | None
    latest: float | None


class Sweep(Record):
    """Scenarios or methods that differ in one parameter. `members[i]` has `values[i]`."""

    name: str
    over: Literal["scenario", "method"]
    parameter: str
    values: list[float | str]
    members: list[str]
    breaking_points: list[BreakingPoint] = []


class WorstCase(Record):
    """The plainest scenario in which the search confirmed a failure. It is also among `scenarios` and `checks`."""

    scenario: str
    claim: str
    sentence: str  # such as "Mine fails ...: it does not cover. The simplest failing case found has 90% censoring."
    matters: list[str]  # the conditions in that sentence; none if the plainest scenario fails
    kind: Literal["rate", "error", "counterexample"] | None = None  # "error" if it raised, crashed or gave NaN
    triggers: list[str] = []  # those of "batch", "earlier_call", ... that a check on the same rows bore out
    file: str  # the name under which `study` is written beside the report
    study: dict[str, Any]  # reruns this one check, and replays its replicates


class Refusal(Record):
    """A form of data that a method would not take. That does not fail it."""

    form: str  # such as "missing values in 20% of rows"
    how: str  # its error, or that it gave NaN


class Search(Record):
    """The hunt for one method's worst case. Finding nothing is not `holds`."""

    method: str
    claims: list[str]  # those that it looked at
    fits: int
    scenarios: int  # that met a claim's assumptions and were tried
    confirmations: int  # suspects that were put to fresh draws
    set_aside: int = 0  # scenarios in which NaN came from a base model with infinite quantiles
    worst_case: WorstCase | None = None
    stopped: bool = False  # the run ended before the search did
    refusals: list[Refusal] = []
    never_tried: list[str] = []  # phrases such as "late entry"
    lines_never_run: dict[str, str] = {}  # by the name of a plug-in's file, such as "12, 30-33"


class StudyRecord(Record):
    """All that a run stores, and what follows from it without words."""

    format: Literal[1, 2, 3] = 3
    seed: int
    provenance: dict[str, Any]  # versions, platform, workers and seconds
    name: str
    description: str
    complete: bool  # False if a time budget stopped the run
    halted: str = ""  # why the run is incomplete, and where it stood
    false_alarm_budget: float
    baseline: str | None = None
    study: dict[str, Any]  # the study as it was run, from which `cpsval replay` rebuilds it
    claims: list[ClaimInfo]
    methods: list[MethodInfo]
    scenarios: list[ScenarioInfo]
    checks: list[Check]
    sharpness: list[Sharpness] = []
    sweeps: list[Sweep] = []
    searches: list[Search] = []

    def certified_tolerance(self, method: str, kind: ClaimKind = "finite_sample") -> float | None:
        """The smallest tolerance at which all that `method` promises of this kind would be `holds`.

        None if it promises no such rate, if one of its checks failed or has no interval, or if the tolerance is too
        wide to mean anything: above 0.1, and above the study's own.
        """
        own = [check for check in self.checks if check.method == method]
        intervals = [check.interval for check in own if check.expected == "holds" and check.kind == kind]
        if not intervals or None in intervals or self.has_failed(method):
            return None
        tolerance = max(0.0, *(interval[1] for interval in intervals if interval))
        asked = self.study.get("asymptotic_tolerance" if kind == "asymptotic" else "tolerance", 0.0)
        return tolerance if tolerance <= max(_WIDEST_CERTIFICATE, asked) else None

    def has_failed(self, method: str) -> bool:
        """Whether `method` broke an expectation or the contract, or is vacuous."""
        return any(info.contract or info.vacuous for info in self.methods if info.name == method) or any(
            check.outcome == "failed" for check in self.checks if check.method == method
        )

    def study_of(self, scenario: str) -> dict[str, Any]:
        """The study that holds `scenario`: a worst case has one of its own."""
        found = (search.worst_case for search in self.searches)
        return next((worst.study for worst in found if worst and worst.scenario == scenario), self.study)

    @property
    def exit_status(self) -> int:
        """0 if all is as expected, 1 if an expectation failed, 3 if one is undecided or the run is incomplete."""
        outcomes = {check.outcome for check in self.checks}
        if "failed" in outcomes or any(method.contract or method.vacuous for method in self.methods):
            return 1
        return 3 if "undecided" in outcomes or not self.complete else 0
