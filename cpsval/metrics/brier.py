"""The Brier score, weighted by the inverse probability of censoring, and its integral."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_times, refuse_rows
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.core.kaplan_meier import censoring_curve
from cpsval.core.outcomes import Outcomes, Train
from cpsval.kernels.brier import add_squared_errors, event_weights
from cpsval.kernels.types import Floats
from cpsval.metrics.inputs import CELLS_PER_CHUNK, check_predictions


def brier_score(time: ArrayLike, event: ArrayLike, curves: Curves, times: ArrayLike, train: Train = None) -> Floats:
    """The mean squared error of the predicted survival at each of `times`.

    Events weigh 1/G(Y−) and survivors 1/G(t). The censoring curve G comes from `train=(time, event)`, or else from
    the scored rows. There is no score at a time where a weight is needed and G is 0.
    """
    outcomes = check_predictions(time, event, curves)
    observed, events = outcomes.time, outcomes.event
    horizons, positions = np.unique(as_times("times", times, finite=True), return_inverse=True)
    if not len(horizons):
        raise InputError("times is empty. Give at least one time.")
    censoring = censoring_curve(outcomes if train is None else Outcomes.checked_train(train))
    steps, followed = censoring.times, np.append(1.0, censoring.survival)
    weight, sums = event_weights(observed, events, steps, followed), np.zeros((2, len(horizons)))
    for rows, survival in _tabulate(curves, horizons):
        add_squared_errors(observed[rows], weight[rows], survival, horizons, sums)
    # A horizon that nobody survives needs no weight.
    at_horizons = np.where(horizons < observed.max(), followed[np.searchsorted(steps, horizons, side="right")], 1.0)
    unweighable = (at_horizons == 0) | ~np.isfinite(sums[1])
    if unweighable.any():
        raise UndefinedError(
            f"The Brier score is undefined at time {horizons[unweighable][0]:g}: the censoring curve of train is 0 "
            f"from time {steps[-1]:g}, and some rows were followed for longer. Give earlier times."
        )
    return ((sums[0] / at_horizons + sums[1]) / len(observed))[positions]


def integrated_brier_score(
    time: ArrayLike, event: ArrayLike, curves: Curves, times: ArrayLike, train: Train = None
) -> float:
    """The trapezoid integral of `brier_score` over the rising `times`, divided by their span."""
    horizons = as_times("times", times, finite=True)
    if len(horizons) < 2:
        raise InputError(f"times has {len(horizons)} entries. Give at least two to integrate over.")
    refuse_rows("times", horizons, np.diff(horizons, prepend=-1.0) <= 0, "They must rise strictly: use np.unique.")
    scores = brier_score(time, event, curves, horizons, train)
    return float(np.trapezoid(scores, horizons) / (horizons[-1] - horizons[0]))


def _tabulate(curves: Curves, times: Floats) -> Iterator[tuple[slice, Floats]]:
    """Parts of the rows, each with a matrix whose first columns are its curves at `times`."""
    if type(curves) is SurvivalCurves and np.array_equal(curves.grid[: len(times)], times):
        yield slice(None), curves.survival
        return
    step = max(64, CELLS_PER_CHUNK // len(times))
    for start in range(0, len(curves), step):
        rows = slice(start, start + step)
        yield rows, curves.take(rows).evaluate(times[None])
