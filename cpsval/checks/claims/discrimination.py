"""Calibration keeps the base model's order of subjects, and with it a concordance index on any test set."""

import numpy as np

from cpsval.checks.claims.base import Counterexample, SampleClaim, first_in_each_replicate
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import Bounds, OnGrid, Question
from cpsval.checks.harness.trial import Trial
from cpsval.core.curves.base import Curves
from cpsval.kernels.types import Floats

_SUBJECTS, _TIMES = 64, 12
_MEDIAN = np.array([0.5])


def _medians(batch: Batch) -> Question:
    return Bounds("lower_bound", batch.first_subjects(_SUBJECTS), _MEDIAN)


def _curves(batch: Batch) -> Question:
    return OnGrid("survival", batch.first_subjects(_SUBJECTS), batch.probe_times(_TIMES))


def _base_curves(batch: Batch) -> Curves:
    return batch.scenario.model.curves(batch.first_subjects(_SUBJECTS))


def _reversals(trial: Trial, before: Floats, after: Floats, columns: list[str]) -> dict[int, Counterexample]:
    """Pairs of subjects that a column orders one way before calibration, and strictly the other way after."""
    before = before.reshape(after.shape)
    order = np.lexsort((after, before), axis=1)
    ranked = np.take_along_axis(after, order, axis=1)
    faults = (ranked[:, 1:] < ranked[:, :-1]) & ~np.isclose(ranked[:, 1:], ranked[:, :-1], rtol=1e-9, atol=1e-15)
    found = {}
    for replicate, rank, column in first_in_each_replicate(faults):
        pair = order[replicate, rank : rank + 2, column]
        old, new = before[replicate, pair, column], after[replicate, pair, column]
        found[replicate] = Counterexample(
            f"Test rows {pair[0]} and {pair[1]} swap places: their {columns[column]} go from {old[0]:.6g} and "
            f"{old[1]:.6g} under the base model to {new[0]:.6g} and {new[1]:.6g}.",
            {"X": trial.batch.X[replicate, pair].reshape(-1), "before": old, "after": new},
        )
    return found


def _median_order(trial: Trial) -> dict[int, Counterexample]:
    return _reversals(trial, _base_curves(trial.batch).invert(_MEDIAN[None]), trial[_medians], ["medians"])


def _curve_order(trial: Trial) -> dict[int, Counterexample]:
    times = trial.batch.probe_times(_TIMES)
    columns = [f"curves at time {time:.6g}" for time in times]
    return _reversals(trial, _base_curves(trial.batch).evaluate(times[None]), trial[_curves], columns)


CLAIMS = (
    SampleClaim(
        name="keeps_harrell_c",
        title="Harrell's C is kept",
        statement="No two subjects' median times swap order, so Harrell's C changes only through new ties.",
        asks=(_medians,),
        counterexamples=_median_order,
    ),
    SampleClaim(
        name="keeps_antolini_c",
        title="Antolini's C is kept",
        statement="At no time do two subjects' curves swap order, so Antolini's C changes only through new ties.",
        asks=(_curves,),
        counterexamples=_curve_order,
    ),
)
