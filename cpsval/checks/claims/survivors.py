"""The promises made to subjects who have had no event so far. Only a method that needs "survived" is asked."""

from cpsval.checks.claims.base import RateClaim, shares_by_level
from cpsval.checks.claims.coverage import confidences, miss_rates, practical
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import AtTimes, Bounds, Question
from cpsval.checks.harness.trial import Trial
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats

_AMONG = "Among subjects who have had no event by their age,"


def _coverage(side: str, sign: float, order: str) -> RateClaim:
    def bounds(batch: Batch) -> Question:
        subjects = batch.survivors
        return Bounds(f"{side}_bound", subjects.X, confidences(practical(batch.levels)), survived=subjects.survived)

    return RateClaim(
        name=f"survivor_{side}_bound_coverage",
        title=f"{side.capitalize()} bounds cover, given survival so far",
        statement=f"{_AMONG} it comes {order} the {side} bound at confidence 1 − α with probability at most α.",
        asks=(bounds,),
        rates=lambda trial: miss_rates(trial.batch.survivors, trial[bounds], sign),
        nominal=practical,
        default_assumptions=("independent_censoring",),
        need="survived",
    )


def _p_values(name: str, title: str, statement: str, tail: Tail | None) -> RateClaim:
    def p_values(batch: Batch) -> Question:
        subjects, output = batch.survivors, "p_value" if tail else "smoothed_p_value"
        return AtTimes(output, subjects.X, subjects.true_time, tail, survived=subjects.survived)

    def rates(trial: Trial) -> Floats:
        return shares_by_level(trial[p_values], trial.batch.levels)

    return RateClaim(
        name=f"survivor_{name}",
        title=f"{title}, given survival so far",
        statement=f"{_AMONG} {statement}.",
        asks=(p_values,),
        rates=rates,
        two_sided=tail is None,
        default_assumptions=("independent_censoring",),
        need="survived",
    )


CLAIMS = (
    _coverage("lower", 1.0, "before"),
    _coverage("upper", -1.0, "after"),
    _p_values("lower_validity", "Lower p-values are valid", "the lower p-value has P(p ≤ α) ≤ α", "lower"),
    _p_values("upper_validity", "Upper p-values are valid", "the upper p-value has P(p ≤ α) ≤ α", "upper"),
    _p_values("uniformity", "Smoothed p-values are uniform", "the smoothed p-value has P(p ≤ α) = α", None),
)
