"""The method's curves against the Kaplan–Meier estimator of lifelines, in each of the method's groups."""

from functools import partial

import numpy as np

from cpsval.checks.claims.base import Counterexample, SampleClaim, first_in_each_replicate
from cpsval.checks.claims.product_bound import calibration_groups
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Question, SurvivalAtTimes
from cpsval.checks.harness.trial import Trial
from cpsval.kernels.types import Bools, Floats

_SLACK = 1e-12
_REPLICATES = 2  # lifelines takes milliseconds a curve


def _at_observed_times(batch: Batch) -> Question:
    """Each calibration row's curve at its own time, which visits every step of every curve."""
    return SurvivalAtTimes("survival", batch.calibration.X, batch.calibration.time)


def _lifelines_curve(time: Floats, event: Bools, plus_one: bool) -> Floats:
    from lifelines import KaplanMeierFitter

    # The +1 curve is the ordinary one with one more row, censored after all others.
    rows = (np.append(time, 2 * time.max() + 1), np.append(event, False)) if plus_one else (time, event)
    return KaplanMeierFitter().fit(*rows).survival_function_.loc[time].to_numpy()[:, 0]


def _disagreements(trial: Trial, plus_one: bool) -> dict[int, Counterexample]:
    rows, ours = trial.batch.calibration, trial[_at_observed_times]
    groups = trial[calibration_groups] if trial.offers(calibration_groups) else np.zeros(ours.shape)
    theirs = np.empty(ours.shape)
    for replicate, labels in enumerate(groups):
        for group in np.unique(labels):
            members = replicate, labels == group
            theirs[members] = _lifelines_curve(rows.time[members], rows.event[members], plus_one)
    return {
        replicate: Counterexample(
            f"At time {rows.time[replicate, row]:.6g} the curve of calibration row {row} is "
            f"{ours[replicate, row]:.12g}, and lifelines gives {theirs[replicate, row]:.12g}.",
            {
                "time": rows.time[replicate, row : row + 1],
                "values": np.array([ours[replicate, row], theirs[replicate, row]]),
            },
        )
        for replicate, row in first_in_each_replicate(np.abs(ours - theirs) > _SLACK)
    }


CLAIMS = tuple(
    SampleClaim(
        name=name,
        title=f"{curve} agrees with lifelines",
        statement=f"In each group, the curve is within 1e-12 of the {curve} curve that lifelines computes.",
        asks=(_at_observed_times, calibration_groups),
        counterexamples=partial(_disagreements, plus_one=plus_one),
        replicates=_REPLICATES,
    )
    for name, curve, plus_one in [
        ("km_agreement", "Kaplan–Meier", False),
        ("km_plus_one_agreement", "+1 Kaplan–Meier", True),
    ]
)
