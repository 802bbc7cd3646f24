"""Statements 1 to 3 of the uniform-product bound. Statement 4 is `upper_validity`.

Equation 6 is the ordinary conformal p-value (r(t) + 1) / (n + 1), equation 8 the method's upper p-value, and equation 7
the same product with every row counted as an event.

References
----------
Boström, Linusson and Vesterberg (2023). Mondrian predictive systems for censored data. COPA 2023.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from cpsval.checks.claims.base import (
    EXAMPLE_POINTS,
    Counterexample,
    RateClaim,
    SampleClaim,
    first_in_each_replicate,
    shares_by_level,
)
from cpsval.checks.claims.calibration import own_groups
from cpsval.checks.claims.validity import upper_p_values
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import AtTimes, Groups, Question
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import Bools, Floats

_SLACK = 1e-12


def calibration_groups(batch: Batch) -> Question:
    return Groups("groups", batch.calibration.X)


def _equation_6(trial: Trial) -> Floats:
    trial[own_groups], trial[calibration_groups]  # reading them counts their failures against this check
    return _counted(trial)


@lru_cache(maxsize=1)
def _counted(trial: Trial) -> Floats:
    """By plain counting, so that it shares nothing with the kernels under test."""
    batch, test_groups, groups = trial.batch, trial[own_groups], trial[calibration_groups]
    out = np.empty(batch.true_time.shape)
    for replicate, observed in enumerate(batch.calibration.time):
        for group in np.unique(test_groups[replicate]):
            peers, asked = np.sort(observed[groups[replicate] == group]), test_groups[replicate] == group
            out[replicate, asked] = 1 - np.searchsorted(peers, batch.true_time[replicate, asked]) / (len(peers) + 1)
    return out


def _report(trial: Trial, faults: Bools, equation: int, values: Floats, ordinary: Floats) -> dict[int, Counterexample]:
    return {
        replicate: Counterexample(
            f"For test row {row}, at time {trial.batch.true_time[replicate, row]:.6g}, equation {equation} gives "
            f"{values[replicate, row]:.6g} and equation 6 gives {ordinary[replicate, row]:.6g}.",
            {
                "X": trial.batch.X[replicate, row],
                "time": trial.batch.true_time[replicate, row : row + 1],
                "p_values": np.array([values[replicate, row], ordinary[replicate, row]]),
            },
        )
        for replicate, row in first_in_each_replicate(faults)
    }


def _identity(trial: Trial) -> dict[int, Counterexample]:
    rows, ordinary = trial.batch.calibration, _equation_6(trial)
    [product] = trial.refit(replace(rows, event=np.ones_like(rows.event)), upper_p_values(trial.batch))
    return _report(trial, np.abs(product - ordinary) > _SLACK, 7, product, ordinary)


def _dominance(trial: Trial) -> dict[int, Counterexample]:
    censored, ordinary = trial[upper_p_values], _equation_6(trial)
    nothing_censored = trial.batch.calibration.event.all(axis=1, keepdims=True)
    faults = (censored < ordinary - _SLACK) | (nothing_censored & (censored > ordinary + _SLACK))
    return _report(trial, faults, 8, censored, ordinary)


def _uniformity(trial: Trial) -> Floats:
    rows = trial.batch.calibration
    # A cured subject's time is infinite. The largest float keeps the order, and methods need finite times.
    latest = np.finfo(np.float64).max
    question = AtTimes("smoothed_p_value", trial.batch.X, np.minimum(trial.batch.true_time, latest))
    uncensored = replace(rows, time=np.minimum(rows.true_time, latest), event=np.ones_like(rows.event))
    return shares_by_level(trial.refit(uncensored, question)[0], trial.batch.levels)


CLAIMS = (
    SampleClaim(
        name="product_identity",
        title="Equation 7 equals equation 6",
        statement="With every row counted as an event, the product is the ordinary conformal p-value (statement 1).",
        asks=(own_groups, calibration_groups),
        counterexamples=_identity,
    ),
    SampleClaim(
        name="product_dominance",
        title="Equation 8 is at least equation 7",
        statement="Censoring only raises the upper p-value, and leaves it unchanged when absent (statement 2).",
        asks=(upper_p_values, own_groups, calibration_groups),
        counterexamples=_dominance,
        example=lambda trial: {
            "ordinary": _equation_6(trial)[0, :EXAMPLE_POINTS],
            "censored": trial[upper_p_values][0, :EXAMPLE_POINTS],
        },
    ),
    RateClaim(
        name="product_uniformity",
        title="Smoothed equation 7 is uniform",
        statement="Calibrated on uncensored times, the smoothed p-value has P(p ≤ α) = α (statement 3).",
        rates=_uniformity,
        two_sided=True,
    ),
)
