"""Bounds cover the true event time as often as their confidence says."""

import numpy as np

from cpsval.checks.claims.base import RateClaim
from cpsval.checks.harness.batch import Batch, Subjects
from cpsval.checks.harness.queries import Bounds, Question
from cpsval.kernels.rates import mean_chance_missed, shares_missed
from cpsval.kernels.types import Floats

# A bound computed as q + (t − q) may miss t by rounding, which must not cost it all the events tied at t.
_RELATIVE_SLACK = 1e-9


def confidences(levels: Floats) -> Floats:
    """1 − level, as a user would type it."""
    return np.round(1.0 - levels, 12)


def practical(levels: Floats) -> Floats:
    """Nobody acts on a bound with less than 50% confidence, and each level costs a call."""
    return levels[levels <= max(0.5, levels[0])]


def lower_bounds(batch: Batch) -> Question:
    return Bounds("lower_bound", batch.X, confidences(practical(batch.levels)))


def upper_bounds(batch: Batch) -> Question:
    return Bounds("upper_bound", batch.X, confidences(practical(batch.levels)))


def miss_rates(subjects: Batch | Subjects, bounds: Floats, side: float) -> Floats:
    """How often T is before a lower bound (`side` 1) or after an upper one (−1): (replicates, 1, levels).

    Where the true law is known it gives each subject's chance exactly, which drawing T would only blur.
    """
    with np.errstate(over="ignore"):
        bounds = bounds * (1 - side * _RELATIVE_SLACK)
    truth = subjects.truth
    if truth is None:
        return shares_missed(bounds, subjects.true_time, side)
    after = truth.evaluate(bounds.reshape(len(truth), -1)).reshape(bounds.shape)
    return mean_chance_missed(bounds, after, side)


CLAIMS = (
    RateClaim(
        name="lower_bound_coverage",
        title="Lower bounds cover",
        statement="The event comes before the lower bound at confidence 1 − α with probability at most α.",
        asks=(lower_bounds,),
        rates=lambda trial: miss_rates(trial.batch, trial[lower_bounds], 1.0),
        nominal=practical,
        default_assumptions=("independent_censoring",),
    ),
    RateClaim(
        name="upper_bound_coverage",
        title="Upper bounds cover",
        statement="The event comes after the upper bound at confidence 1 − α with probability at most α.",
        asks=(upper_bounds,),
        rates=lambda trial: miss_rates(trial.batch, trial[upper_bounds], -1.0),
        nominal=practical,
        default_assumptions=("independent_censoring",),
    ),
)
