"""The method's curves against the Kaplan–Meier estimator of lifelines, in each of the method's groups."""

from contextlib import suppress
from functools import partial

import numpy as np

from cpsval.checks.claims.base import Counterexample, SampleClaim, first_in_each_replicate
from cpsval.checks.claims.product_bound import calibration_groups
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Question, SurvivalAtTimes
from cpsval.checks.harness.trial import Trial
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats

_SLACK = 1e-12
_REPLICATES = 2  # lifelines takes milliseconds a curve


def _at_observed_times(batch: Batch) -> Question:
    """Each calibration row's curve at its own time, which visits every step of every curve."""
    return SurvivalAtTimes("survival", batch.calibration.X, batch.calibration.time)


def _lifelines_curve(rows: Outcomes, plus_one: bool) -> Floats:
    """At each row's time. Its Aalen–Johansen fitter moves tied times, so the incidence comes from two of its curves."""
    from lifelines import KaplanMeierFitter

    times, own = np.unique(rows.time, return_inverse=True)

    def curve(event: Bools) -> Floats:
        time, entry = rows.time, rows.entry
        if plus_one:  # the ordinary curve with one more row, at risk from first to last
            time, event = np.append(time, 2 * time.max() + 1), np.append(event, False)
            entry = None if entry is None else np.append(entry, 0.0)
        return KaplanMeierFitter().fit(time, event, entry=entry).survival_function_.loc[times].to_numpy()[:, 0]

    alone = curve(rows.event)
    if rows.competing is None:
        return alone[own]
    free, before = np.append(1.0, curve(rows.ended)[:-1]), np.append(1.0, alone[:-1])
    hazard = np.divide(before - alone, before, out=np.zeros(len(times)), where=before > 0)
    return 1.0 - np.cumsum(free * hazard)[own]


def _disagreements(trial: Trial, plus_one: bool) -> dict[int, Counterexample]:
    from lifelines.exceptions import StatError

    rows, ours = trial.batch.calibration, trial[_at_observed_times]
    groups = trial[calibration_groups] if trial.offers(calibration_groups) else np.zeros(ours.shape)
    theirs = ours.copy()
    for replicate, labels in enumerate(groups):
        for group in np.unique(labels):
            members = replicate, labels == group
            with suppress(StatError):
                theirs[members] = _lifelines_curve(rows.outcomes[replicate][labels == group], plus_one)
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
        note=""
        if plus_one
        else "Where late entry leaves a group with nobody at risk early on, lifelines has no curve.",
    )
    for name, curve, plus_one in [
        ("km_agreement", "Kaplan–Meier", False),
        ("km_plus_one_agreement", "+1 Kaplan–Meier", True),
    ]
)
