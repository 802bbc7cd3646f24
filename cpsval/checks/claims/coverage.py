"""Bounds and intervals cover as often as their confidence says: on average, or for nearly every calibration set."""

import numpy as np

from cpsval.checks.claims.base import RateClaim
from cpsval.checks.harness.batch import Batch, Subjects
from cpsval.checks.harness.queries import Bounds, Intervals, PacBounds, Question
from cpsval.checks.harness.trial import Trial
from cpsval.core.defaults import CONFIDENCE
from cpsval.kernels.rates import mean_chance_missed, shares_missed
from cpsval.kernels.types import Floats

# A bound computed as q + (t − q) may miss t by rounding, which must not cost it all the events tied at t.
_RELATIVE_SLACK = 1e-9
_DELTAS = np.array([0.05, 0.1, 0.2])
# A bound that covers at exactly its confidence must not fail by rounding.
_PAC_SLACK = 1e-9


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


def intervals(batch: Batch) -> Question:
    return Intervals("interval", batch.X, confidences(practical(batch.levels)))


def _interval_miss_rates(trial: Trial) -> Floats:
    lower, upper = np.moveaxis(trial[intervals], -1, 0)
    # An empty interval misses every time once: all times are after its end, and none before its start.
    empty = lower > upper
    early, late = np.where(empty, -np.inf, lower), np.where(empty, -np.inf, upper)
    return np.minimum(miss_rates(trial.batch, early, 1.0) + miss_rates(trial.batch, late, -1.0), 1.0)


def pac_bounds(batch: Batch) -> Question:
    return PacBounds("pac_lower_bound", batch.crowd.X, _DELTAS, CONFIDENCE)


def _falls_short(trial: Trial) -> Floats:
    return (miss_rates(trial.batch.crowd, trial[pac_bounds], 1.0) > 1.0 - CONFIDENCE + _PAC_SLACK).astype(np.float64)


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
    RateClaim(
        name="interval_coverage",
        title="Intervals cover",
        statement="The event falls outside the interval at confidence 1 − α with probability at most α.",
        asks=(intervals,),
        rates=_interval_miss_rates,
        nominal=practical,
        default_assumptions=("independent_censoring",),
    ),
    RateClaim(
        name="pac_coverage",
        title="Lower bounds cover for nearly every calibration set",
        statement="The share of calibration sets whose 90% lower bound at δ covers less than 90% is at most δ.",
        asks=(pac_bounds,),
        rates=_falls_short,
        nominal=lambda levels: _DELTAS,
        # Each set's coverage is itself measured, on `Batch.crowd`. That can add about 0.01 to the share.
        asymptotic=True,
    ),
)
