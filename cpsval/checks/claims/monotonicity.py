"""Curves, p-values and bounds move one way only. Outputs are checked exactly as the method gave them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cpsval.checks.claims.base import Counterexample, SampleClaim, first_in_each_replicate
from cpsval.checks.claims.coverage import confidences, practical
from cpsval.checks.harness.batch import Batch
from cpsval.checks.harness.queries import AtTimes, Bounds, MissingOutput, OnGrid, Question
from cpsval.checks.harness.trial import Ask, Trial
from cpsval.core.protocols import Tail
from cpsval.kernels.types import Floats

_SUBJECTS, _TIMES = 16, 32
_RELATIVE_SLACK = 1e-9


def _times(batch: Batch) -> Floats:
    return batch.probe_times(_TIMES)


def _confidences(batch: Batch) -> Floats:
    levels = batch.levels if batch.chosen_levels else np.union1d(batch.levels[:1], np.arange(1, 26) / 50)
    return confidences(practical(levels))[::-1].copy()


def _p_values(tail: Tail) -> Ask:
    """Each subject comes twice, which shows whether the p-values are randomised."""

    def ask(batch: Batch) -> Question:
        X, times = np.tile(batch.first_subjects(_SUBJECTS), (1, 2, 1)), _times(batch)
        return AtTimes("p_value", np.repeat(X, len(times), axis=1), np.tile(times, X.shape[:2]), tail)

    return ask


def _curves(batch: Batch) -> Question:
    return OnGrid("survival", batch.first_subjects(_SUBJECTS), _times(batch))


def _example_curves(trial: Trial) -> dict[str, Floats]:
    """Without the last time, which lies far beyond the data."""
    curves = {f"subject {row + 1}": curve[:-1] for row, curve in enumerate(trial[_curves][0, :3])}
    return {"time": _times(trial.batch)[:-1], **curves}


def _bounds(output: str) -> Ask:
    return lambda batch: Bounds(output, batch.first_subjects(_SUBJECTS), _confidences(batch))


@dataclass(frozen=True)
class _Series:
    """An output along an axis, for each of the first few subjects."""

    name: str
    ask: Ask
    falls: bool
    axis_name: str = "time"
    axis: Callable[[Batch], Floats] = _times
    asked_twice: bool = False

    def counterexamples(self, trial: Trial) -> dict[int, Counterexample]:
        axis = self.axis(trial.batch)
        values = trial[self.ask].reshape(trial.batch.size, -1, len(axis))
        if self.asked_twice:
            values, again = np.hsplit(values, 2)
            if not np.allclose(values, again, rtol=_RELATIVE_SLACK, atol=0):
                raise MissingOutput("p-values that are not randomised")
        earlier, later = values[..., :-1], values[..., 1:]
        faults = later > earlier if self.falls else later < earlier
        faults[faults] = ~np.isclose(later[faults], earlier[faults], rtol=_RELATIVE_SLACK, atol=1e-15)
        return {
            replicate: Counterexample(
                f"For test row {row}, the {self.name} {'rises' if self.falls else 'falls'} from "
                f"{earlier[replicate, row, at]:.6g} at {self.axis_name} {axis[at]:.6g} to "
                f"{later[replicate, row, at]:.6g} at {axis[at + 1]:.6g}.",
                {
                    "X": trial.batch.X[replicate, row],
                    self.axis_name: axis[at : at + 2],
                    "values": values[replicate, row, at : at + 2],
                },
            )
            for replicate, row, at in first_in_each_replicate(faults)
        }


def _claim(name: str, title: str, statement: str, *series: _Series, **options: Any) -> SampleClaim:
    def counterexamples(trial: Trial) -> dict[int, Counterexample]:
        # With nothing on offer, reading the first series reports what is missing.
        offered = [one for one in series if trial.offers(one.ask)] or series[:1]
        return {replicate: found for one in offered for replicate, found in one.counterexamples(trial).items()}

    return SampleClaim(
        name=name,
        title=title,
        statement=statement,
        asks=tuple(one.ask for one in series),
        counterexamples=counterexamples,
        default_assumptions=("independent_censoring",),
        **options,
    )


CLAIMS = (
    _claim(
        "monotone_curves",
        "Curves never rise",
        "Each subject's survival curve never rises with time.",
        _Series("curve", _curves, True),
        example=_example_curves,
    ),
    _claim(
        "monotone_p_values",
        "P-values are monotone",
        "The upper p-value never rises with time, and the lower one never falls.",
        _Series("upper p-value", _p_values("upper"), True, asked_twice=True),
        _Series("lower p-value", _p_values("lower"), False, asked_twice=True),
    ),
    _claim(
        "monotone_bounds",
        "Bounds never cross",
        "From 50% up, more confidence never gives a later lower bound or an earlier upper bound.",
        _Series("lower bound", _bounds("lower_bound"), True, "confidence", _confidences),
        _Series("upper bound", _bounds("upper_bound"), False, "confidence", _confidences),
        implied=False,  # each confidence is calibrated by itself in CQR, for one
    ),
)
