"""Bounds cover the true event time as often as their confidence says."""

import numpy as np

from cpsval.checks.claims.base import RateClaim
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Bounds, Question
from cpsval.kernels.rates import shares_missed
from cpsval.kernels.types import Floats


def confidences(levels: Floats) -> Floats:
    """1 − level, as a user would type it."""
    return np.round(1.0 - levels, 12)


def _practical(levels: Floats) -> Floats:
    """Nobody acts on a bound with less than 50% confidence, and each level costs a call."""
    return levels[levels <= max(0.5, levels[0])]


def lower_bounds(batch: Batch) -> Question:
    return Bounds("lower_bound", batch.X, confidences(_practical(batch.levels)))


def upper_bounds(batch: Batch) -> Question:
    return Bounds("upper_bound", batch.X, confidences(_practical(batch.levels)))


CLAIMS = (
    RateClaim(
        name="lower_bound_coverage",
        title="Lower bounds cover",
        statement="The event comes before the lower bound at confidence 1 − α with probability at most α.",
        asks=(lower_bounds,),
        rates=lambda trial: shares_missed(trial[lower_bounds], trial.batch.true_time, 1.0),
        nominal=_practical,
        default_assumptions=("independent_censoring",),
    ),
    RateClaim(
        name="upper_bound_coverage",
        title="Upper bounds cover",
        statement="The event comes after the upper bound at confidence 1 − α with probability at most α.",
        asks=(upper_bounds,),
        rates=lambda trial: shares_missed(trial[upper_bounds], trial.batch.true_time, -1.0),
        nominal=_practical,
        default_assumptions=("independent_censoring",),
    ),
)
