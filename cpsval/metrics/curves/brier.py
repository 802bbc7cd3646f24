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
from cpsval.kernels.brier import add_squared_errors, add_weighted_errors, event_weights
from cpsval.kernels.types import Floats
from cpsval.metrics.common.follow_up import FollowUp
from cpsval.metrics.common.inputs import CELLS_PER_CHUNK, censoring_weights, check_censoring, check_predictions


def brier_score(
    time: ArrayLike,
    event: ArrayLike,
    curves: Curves,
    times: ArrayLike,
    train: Train = None,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    censoring: Curves | None = None,
) -> Floats:
    """The mean squared error of the predicted survival at each of `times`.

    Events weigh 1/G(Y−) and survivors 1/G(t), where G is the chance of not yet being censored. There is no score at a
    time where a weight is needed and G is 0.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    curves : Curves
        One predicted survival curve a subject.
    times : array
        When to score them.
    train : (time, event), optional
        Other rows to take the Kaplan–Meier curve G from. By default it comes from the scored rows.
    entry : array of shape (n,), optional
        When each subject came under observation. The weights then undo late entry as well.
    competing : array of shape (n,), optional
        True where another event ended the row. `curves` are then one minus the cumulative incidence.
    censoring : Curves, optional
        G for each subject, P(C > t | x), from a model of censoring. Give it where censoring depends on covariates:
        one G for all can then prefer a wrong model to the true one. These are plain inverse weights, so everyone must
        have a chance of being followed. `validate_risk` does not need that.

    Returns
    -------
    array, with a score for each time
        0 is perfect. Predicting ½ for everyone scores ¼.

    References
    ----------
    Graf, Schmoor, Sauerbrei and Schumacher (1999). Assessment and comparison of prognostic classification schemes for
    survival data. Statistics in Medicine 18, 2529–2545.

    Examples
    --------
    >>> curves = SurvivalCurves([5], [[0.1], [0.4], [0.6], [0.9]])
    >>> brier_score([1, 2, 6, 7], [1, 1, 0, 0], curves, [5])
    array([0.085])
    """
    outcomes = check_predictions(time, event, curves, entry=entry, competing=competing)
    check_censoring(censoring, time, entry)
    observed, events = outcomes.time, outcomes.event
    horizons, positions = np.unique(as_times("times", times, finite=True), return_inverse=True)
    if not len(horizons):
        raise InputError("times is empty. Give at least one time.")
    if outcomes.extras or censoring is not None:
        if train is not None:
            raise InputError("train= cannot go with entry=, competing= or censoring=, which set the weights. Drop it.")
        return _reweighted(outcomes, curves, horizons, censoring)[positions]
    shared = censoring_curve(outcomes if train is None else Outcomes.checked_train(train))
    steps, followed = shared.times, np.append(1.0, shared.survival)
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
    time: ArrayLike,
    event: ArrayLike,
    curves: Curves,
    times: ArrayLike,
    train: Train = None,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    censoring: Curves | None = None,
) -> float:
    """The Brier score averaged over time: its trapezoid integral over `times`, divided by their span.

    Parameters
    ----------
    time, event, curves, train, entry, competing, censoring
        As in `brier_score`.
    times : array
        At least two, rising.

    Returns
    -------
    float

    References
    ----------
    Graf, Schmoor, Sauerbrei and Schumacher (1999). Assessment and comparison of prognostic classification schemes for
    survival data. Statistics in Medicine 18, 2529–2545.

    Examples
    --------
    >>> curves = SurvivalCurves([3, 5], [[0.5, 0.1], [0.5, 0.4], [0.7, 0.6], [0.9, 0.9]])
    >>> round(integrated_brier_score([1, 2, 6, 7], [1, 1, 0, 0], curves, [3, 5]), 4)
    0.1175
    """
    horizons = as_times("times", times, finite=True)
    if len(horizons) < 2:
        raise InputError(f"times has {len(horizons)} entries. Give at least two to integrate over.")
    refuse_rows("times", horizons, np.diff(horizons, prepend=-1.0) <= 0, "They must rise strictly: use np.unique.")
    scores = brier_score(time, event, curves, horizons, train, entry=entry, competing=competing, censoring=censoring)
    return float(np.trapezoid(scores, horizons) / (horizons[-1] - horizons[0]))


def _reweighted(outcomes: Outcomes, curves: Curves, horizons: Floats, censoring: Curves | None) -> Floats:
    """The scores with late entry, competing events or a censoring curve for each row."""
    time, sums = outcomes.time, np.zeros(len(horizons))
    entry = np.zeros(len(time)) if outcomes.entry is None else outcomes.entry
    follow_up = FollowUp.of(outcomes, horizons[-1])
    if censoring is None:
        weight = len(time) * follow_up.mass * follow_up.ended
        left = np.searchsorted(time[follow_up.order], horizons, side="right")
        staying = np.searchsorted(np.sort(entry), horizons, side="right") - left
        survivors = len(time) - np.append(0.0, weight[follow_up.order].cumsum())[left]
        followed = (staying / survivors)[None]
        # Before the first entry there is nobody to score.
        sums[staying == 0] = np.inf
    else:
        weight = censoring_weights(censoring, time, follow_up.ended)
    for rows, survival in _tabulate(curves, horizons, in_parts=censoring is not None):
        if censoring is not None:
            followed = censoring.take(rows).evaluate(horizons[None])
        add_weighted_errors(
            time[rows], outcomes.event[rows], entry[rows], weight[rows], survival, followed, horizons, sums
        )
    unweighable = ~np.isfinite(sums) | (horizons >= time.max())
    if unweighable.any():
        raise UndefinedError(
            f"The Brier score is undefined at time {horizons[unweighable][0]:g}: nobody is at risk after it, or "
            "censoring gives someone who is no chance of that. Give times within follow-up."
        )
    return sums / len(time)


def _tabulate(curves: Curves, times: Floats, *, in_parts: bool = False) -> Iterator[tuple[slice, Floats]]:
    """Parts of the rows, each with a matrix whose first columns are its curves at `times`."""
    if not in_parts and type(curves) is SurvivalCurves and np.array_equal(curves.grid[: len(times)], times):
        yield slice(None), curves.survival
        return
    step = max(64, CELLS_PER_CHUNK // len(times))
    for start in range(0, len(curves), step):
        rows = slice(start, start + step)
        yield rows, curves.take(rows).evaluate(times[None])
