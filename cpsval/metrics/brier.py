"""The Brier score, weighted by the inverse probability of censoring, and its integral."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_times, refuse_rows
from cpsval.core.curves import Curves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.core.grid_curves import SurvivalCurves
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.brier import add_squared_errors
from cpsval.kernels.compile import Bools, Floats
from cpsval.kernels.product_limit import ONE, pack, survival_steps
from cpsval.metrics.inputs import CELLS_PER_CHUNK, Train, check_predictions, check_train


def brier_score(time: ArrayLike, event: ArrayLike, curves: Curves, times: ArrayLike, train: Train = None) -> Floats:
    """The mean squared error of the predicted survival at each of `times`.

    Events weigh 1/G(Y−) and survivors 1/G(t). The censoring curve G comes from `train=(time, event)`, or else from
    the scored rows. There is no score at a time where a weight is needed and G is 0.
    """
    observed, events = check_predictions(time, event, curves)
    horizons, positions = np.unique(as_times("times", times, finite=True), return_inverse=True)
    if not len(horizons):
        raise InputError("times is empty. Give at least one time.")
    censoring = _censoring_curve(*((observed, events) if train is None else check_train(train)))
    at_horizons = censoring.evaluate(horizons[None])[0]
    before_events = censoring.evaluate(np.nextafter(observed[events], -1.0)[None])[0]
    unweighable = observed[events][before_events == 0].min(initial=np.inf) <= horizons
    unweighable |= (at_horizons == 0) & (horizons < observed.max())
    if unweighable.any():
        raise UndefinedError(
            f"The Brier score is undefined at time {horizons[unweighable][0]:g}: the censoring curve of train is 0 "
            f"from time {censoring.follow_up:g}, and some rows were followed for longer. Give earlier times."
        )
    weight = np.zeros(len(observed))
    weight[events] = _reciprocal(before_events)
    outlived = np.searchsorted(horizons, observed)
    alive, dead = np.zeros(len(horizons)), np.zeros(len(horizons))
    for rows, survival in _tabulate(curves, horizons):
        add_squared_errors(survival, outlived[rows], weight[rows], alive, dead)
    return ((alive * _reciprocal(at_horizons) + dead) / len(observed))[positions]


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


def _censoring_curve(time: Floats, event: Bools) -> Curves:
    """Kaplan–Meier with the roles swapped. At a tie the events still leave first."""
    keys, starts = pack(time, event), np.array([0, len(time)])
    keys.sort()
    # With their flags cleared, all the keys at time t count as passed when the curve is read at t.
    survival = survival_steps(keys ^ ONE, starts, 0)
    return ProductLimit(keys & ~ONE, starts, survival).curves(np.zeros(1, np.int64))


def _reciprocal(values: Floats) -> Floats:
    """Zeros stay 0: they weigh no row."""
    return np.divide(1.0, values, out=np.zeros(len(values)), where=values > 0)


def _tabulate(curves: Curves, times: Floats) -> Iterator[tuple[slice, Floats]]:
    """Parts of the rows, each with a matrix whose first columns are its curves at `times`."""
    if type(curves) is SurvivalCurves and np.array_equal(curves.grid[: len(times)], times):
        yield slice(None), curves.survival
        return
    step = max(64, CELLS_PER_CHUNK // len(times))
    for start in range(0, len(curves), step):
        rows = slice(start, start + step)
        yield rows, curves.take(rows).evaluate(times[None])
