"""Calibration on true event times: S(T | X) is uniform."""

import numpy as np

from cpsval.checks.claims.base import RateClaim, shares_by_level
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Question, SurvivalAtTimes
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import Floats

# Stands in for the infinite time of a cured subject, at which a user's curve need not be defined.
_NEVER = 1e30


def _survival_at_event(batch: Batch) -> Question:
    """The curves at the true times; unless those are continuous, again just before them."""
    time = np.minimum(batch.true_time, _NEVER)
    if "continuous_times" in batch.scenario.facts:
        return SurvivalAtTimes("survival", batch.X, time)
    return SurvivalAtTimes("survival", np.hstack([batch.X, batch.X]), np.hstack([time, np.nextafter(time, 0)]))


CURVES_AT_EVENT = (_survival_at_event,)


def transformed_times(trial: Trial) -> Floats:
    """S(T | X). Where the curve steps at T, a uniform draw from that step, so that the true curve gives U(0, 1)."""
    values, time = trial[_survival_at_event], trial.batch.true_time
    if values.shape == time.shape:
        return values
    after, before = np.hsplit(values, 2)
    after, before = np.where(np.isinf(time), 0.0, after), np.where(time == 0, 1.0, before)
    return after + trial.batch.rng("steps").random(time.shape) * (before - after)


CLAIMS = (
    RateClaim(
        name="calibration",
        title="Curves are calibrated",
        statement="On true event times, P(S(T | X) ≤ ρ) = ρ.",
        asks=CURVES_AT_EVENT,
        rates=lambda trial: shares_by_level(transformed_times(trial), trial.batch.levels),
        two_sided=True,
        asymptotic=True,
        default_assumptions=("independent_censoring", "large_calibration", "full_follow_up"),
    ),
)
