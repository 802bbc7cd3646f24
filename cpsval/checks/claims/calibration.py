"""Calibration on true event times: S(T | X) is uniform overall, in bins, in named subgroups and on the worst slab."""

import numpy as np

from cpsval.checks.claims.base import RateClaim, shares_by_level
from cpsval.checks.claims.validity import smoothed_p_values
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Groups, Question, SurvivalAtTimes
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import Floats, Ints
from cpsval.methods.mondrian.bins import Bins
from cpsval.metrics.curves.slab import worst_slab
from cpsval.scenarios import Scenario

# Stands in for the infinite time of a cured subject, at which a user's curve need not be defined.
_NEVER = 1e30
MAX_GROUPS = 32
_DEFAULT_BINS = 10
_SLAB_DIRECTIONS = 8
_SLAB_SIDES = ("worst slab with early events", "worst slab with late events")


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


def own_groups(batch: Batch) -> Question:
    return Groups("groups", batch.X)


def _bins(trial: Trial) -> Ints:
    """The method's own groups, neighbours merged if there are too many; or else tenths of the base model's score."""
    batch = trial.batch
    if trial.offers(own_groups):
        labels = trial[own_groups].astype(np.int64)
        return labels // (labels.max(axis=1, keepdims=True) // MAX_GROUPS + 1)
    score = batch.scenario.model.score
    bins = Bins.of(score(batch.calibration.X), _DEFAULT_BINS, "paper")
    return bins.assign(score(batch.X)) % bins.per_set


def _by_bin(trial: Trial, values: Floats) -> Floats:
    return shares_by_level(values, trial.batch.levels, _bins(trial)[None], MAX_GROUPS)


def _bin_names(_: Scenario) -> list[str]:
    return [f"bin {number}" for number in range(MAX_GROUPS)]


def _by_subgroup(trial: Trial) -> Floats:
    batch, scenario = trial.batch, trial.batch.scenario
    groups = scenario.subgroups(batch.X)
    return shares_by_level(transformed_times(trial), batch.levels, groups, len(scenario.subgroup_names))


def _on_worst_slab(trial: Trial) -> Floats:
    """Finds the slab on half of the test rows and judges it on the others.

    Slabs that err in opposite directions would cancel in the mean, so each direction is a group of its own.
    """
    batch, values = trial.batch, transformed_times(trial)
    half = values.shape[1] // 2
    directions = batch.rng("slabs").standard_normal((batch.size, _SLAB_DIRECTIONS, batch.X.shape[-1]))
    groups, observed = np.full((1, *values.shape), -1), np.ones(half, bool)
    for replicate, (X, value) in enumerate(zip(batch.X, values, strict=True)) if half else ():
        inside = worst_slab(X[:half], value[:half], observed, directions[replicate]).contains(X)
        groups[0, replicate, half:][inside[half:]] = value[:half][inside[:half]].mean() < 0.5
    return shares_by_level(values, batch.levels, groups, len(_SLAB_SIDES))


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
    RateClaim(
        name="bin_uniformity",
        title="Smoothed p-values are uniform in each bin",
        statement="Within each Mondrian bin, the smoothed p-value of the true event time has P(p ≤ α) = α.",
        asks=(smoothed_p_values, own_groups),
        rates=lambda trial: _by_bin(trial, trial[smoothed_p_values]),
        two_sided=True,
        group_names=_bin_names,
    ),
    RateClaim(
        name="bin_calibration",
        title="Curves are calibrated in each bin",
        statement="Within each Mondrian bin, P(S(T | X) ≤ ρ) = ρ. Without bins, tenths of the model's score serve.",
        asks=(*CURVES_AT_EVENT, own_groups),
        rates=lambda trial: _by_bin(trial, transformed_times(trial)),
        two_sided=True,
        asymptotic=True,
        group_names=_bin_names,
    ),
    RateClaim(
        name="subgroup_calibration",
        title="Curves are calibrated in each subgroup",
        statement="Within each third of the true risk and of the named covariates, P(S(T | X) ≤ ρ) = ρ.",
        asks=CURVES_AT_EVENT,
        rates=_by_subgroup,
        two_sided=True,
        asymptotic=True,
        group_names=lambda scenario: scenario.subgroup_names,
    ),
    RateClaim(
        name="slab_calibration",
        title="Curves are calibrated on the worst slab",
        statement="On the slab of covariates that looks worst on other rows, P(S(T | X) ≤ ρ) = ρ.",
        asks=CURVES_AT_EVENT,
        rates=_on_worst_slab,
        two_sided=True,
        asymptotic=True,
        group_names=lambda _: _SLAB_SIDES,
    ),
)
