"""P-values of the true event time: valid in each tail, and exactly uniform when smoothed."""

from cpsval.checks.claims.base import RateClaim, shares_by_level
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import AtTimes, Question
from cpsval.checks.harness.trial import Ask


def upper_p_values(batch: Batch) -> Question:
    return AtTimes("p_value", batch.X, batch.true_time, "upper")


def lower_p_values(batch: Batch) -> Question:
    return AtTimes("p_value", batch.X, batch.true_time, "lower")


def smoothed_p_values(batch: Batch) -> Question:
    return AtTimes("smoothed_p_value", batch.X, batch.true_time)


def _claim(name: str, title: str, statement: str, ask: Ask, two_sided: bool = False) -> RateClaim:
    return RateClaim(
        name=name,
        title=title,
        statement=statement,
        asks=(ask,),
        rates=lambda trial: shares_by_level(trial[ask], trial.batch.levels),
        two_sided=two_sided,
        default_assumptions=("independent_censoring",),
    )


CLAIMS = (
    _claim(
        "upper_validity",
        "Upper p-values are valid",
        "The upper p-value of the true event time has P(p ≤ α) ≤ α (statement 4 of the uniform-product bound).",
        upper_p_values,
    ),
    _claim(
        "lower_validity",
        "Lower p-values are valid",
        "The lower p-value of the true event time has P(p ≤ α) ≤ α.",
        lower_p_values,
    ),
    _claim(
        "uniformity",
        "Smoothed p-values are uniform",
        "The smoothed p-value of the true event time has P(p ≤ α) = α.",
        smoothed_p_values,
        two_sided=True,
    ),
)
