"""Two-sided intervals cover the true event time as often as their confidence says."""

import numpy as np

from cpsval.checks.claims.base import RateClaim
from cpsval.checks.claims.coverage import confidences, miss_rates, practical
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Intervals, Question
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import Floats


def intervals(batch: Batch) -> Question:
    return Intervals("interval", batch.X, confidences(practical(batch.levels)))


def _miss_rates(trial: Trial) -> Floats:
    lower, upper = np.moveaxis(trial[intervals], -1, 0)
    # An empty interval misses every time once: all times are after its end, and none before its start.
    empty = lower > upper
    early, late = np.where(empty, -np.inf, lower), np.where(empty, -np.inf, upper)
    return np.minimum(miss_rates(trial.batch, early, 1.0) + miss_rates(trial.batch, late, -1.0), 1.0)


CLAIMS = (
    RateClaim(
        name="interval_coverage",
        title="Intervals cover",
        statement="The event falls outside the interval at confidence 1 − α with probability at most α.",
        asks=(intervals,),
        rates=_miss_rates,
        nominal=practical,
        default_assumptions=("independent_censoring",),
    ),
)
