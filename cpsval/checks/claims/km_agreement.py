"""A method's curves in each of its groups, and their pointwise intervals, against those of lifelines."""

from contextlib import suppress
from functools import partial

import numpy as np

from cpsval.checks.claims.base import EXAMPLE_POINTS, Counterexample, SampleClaim, first_in_each_replicate
from cpsval.checks.claims.product_bound import calibration_groups
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import AtTimes, MissingOutput, Question, SurvivalAtTimes
from cpsval.checks.harness.trial import Ask, Trial
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Bools, Floats

_SLACK = 1e-12
_LIMIT_SLACK = 1e-9
_NO_CURVE = "Where late entry leaves a group with nobody at risk early on, lifelines has no curve."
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


def _groups(trial: Trial) -> Floats:
    return (
        trial[calibration_groups] if trial.offers(calibration_groups) else np.zeros(trial.batch.calibration.time.shape)
    )


def _disagreements(trial: Trial, plus_one: bool) -> dict[int, Counterexample]:
    from lifelines.exceptions import StatError

    rows, ours = trial.batch.calibration, trial[_at_observed_times]
    theirs = ours.copy()
    for replicate, labels in enumerate(_groups(trial)):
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


def _example(trial: Trial, plus_one: bool) -> dict[str, Floats]:
    """The largest group's curve."""
    from lifelines.exceptions import StatError

    groups = _groups(trial)[0].astype(np.int64)
    members = groups == np.bincount(groups).argmax()
    rows = trial.batch.calibration.outcomes[0][members]
    shown = np.argsort(rows.time)[np.unique(np.linspace(0, len(rows) - 1, EXAMPLE_POINTS).astype(np.int64))]
    try:
        theirs = _lifelines_curve(rows, plus_one)
    except StatError:
        return {}
    return {"time": rows.time[shown], "ours": trial[_at_observed_times][0, members][shown], "lifelines": theirs[shown]}


def _limits(tail: Tail) -> Ask:
    return lambda batch: AtTimes("confidence_limit", batch.calibration.X, batch.calibration.time, tail)


_LIMITS = _limits("lower"), _limits("upper")


def _lifelines_limits(rows: Outcomes) -> Floats:
    """The 95% limits at each row's time, as (rows, 2): for the survival, or with competing events the incidence."""
    from lifelines import AalenJohansenFitter, KaplanMeierFitter

    if rows.competing is None:
        fitted = KaplanMeierFitter().fit(rows.time, rows.event, entry=rows.entry)
    elif len(np.unique(rows.time)) < len(rows):
        raise MissingOutput("untied times, as lifelines' Aalen–Johansen fitter moves tied ones")
    else:
        fitted = AalenJohansenFitter().fit(rows.time, rows.event + 2 * rows.competing, 1, entry=rows.entry)
    return np.sort(fitted.confidence_interval_.loc[rows.time].to_numpy())


def _limit_disagreements(trial: Trial) -> dict[int, Counterexample]:
    from lifelines.exceptions import StatError

    rows, ours = trial.batch.calibration, np.stack([trial[ask] for ask in _LIMITS], axis=-1)
    theirs = ours.copy()
    for replicate in range(trial.batch.size):
        with suppress(StatError):
            theirs[replicate] = _lifelines_limits(rows.outcomes[replicate])
    return {
        replicate: Counterexample(
            f"At time {rows.time[replicate, row]:.6g} the {('lower', 'upper')[end]} limit is "
            f"{ours[replicate, row, end]:.10g}, and lifelines gives {theirs[replicate, row, end]:.10g}.",
            {
                "time": rows.time[replicate, row : row + 1],
                "ours": ours[replicate, row],
                "lifelines": theirs[replicate, row],
            },
        )
        for replicate, row, end in first_in_each_replicate(np.abs(ours - theirs) > _LIMIT_SLACK)
    }


def _curve_claim(name: str, curve: str, plus_one: bool) -> SampleClaim:
    return SampleClaim(
        name=name,
        title=f"{curve} agrees with lifelines",
        statement=f"In each group, the curve is within 1e-12 of the {curve} curve that lifelines computes.",
        asks=(_at_observed_times, calibration_groups),
        counterexamples=partial(_disagreements, plus_one=plus_one),
        replicates=_REPLICATES,
        note="" if plus_one else _NO_CURVE,
        example=partial(_example, plus_one=plus_one),
    )


CLAIMS = (
    _curve_claim("km_agreement", "Kaplan–Meier", plus_one=False),
    _curve_claim("km_plus_one_agreement", "+1 Kaplan–Meier", plus_one=True),
    SampleClaim(
        name="km_interval_agreement",
        title="Pointwise intervals agree with lifelines",
        statement="The 95% limits of the Kaplan–Meier or Aalen–Johansen curve are within 1e-9 of those of lifelines.",
        asks=_LIMITS,
        counterexamples=_limit_disagreements,
        replicates=_REPLICATES,
        note=_NO_CURVE,
    ),
)
