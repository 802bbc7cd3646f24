"""Errors of predicted times. A curve that stops short goes on along the line from (0, 1) through its last point."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_times, refuse_rows
from cpsval.core.curves.base import Curves, check_curves, extend_along_tail
from cpsval.core.errors import UndefinedError
from cpsval.core.outcomes import Outcomes, Train
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.product_limit import pack, survival_steps
from cpsval.kernels.resampled import Counts, pseudo_time_errors
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.ranks import sort_keys


def finite_median(curves: Curves) -> Floats:
    """Each curve's median. One that never falls to ½ is extended along the line from (0, 1) through its last point.

    Parameters
    ----------
    curves : Curves

    Returns
    -------
    array, with a time for each subject

    References
    ----------
    Haider, Hoehn, Davis and Greiner (2020). Journal of Machine Learning Research 21.

    Examples
    --------
    >>> import cpsval
    >>> finite_median(cpsval.SurvivalCurves([4], [[0.0], [0.75]]))
    array([2., 8.])
    """
    medians = check_curves(curves).quantile(0.5)
    if np.isinf(medians).any():
        end = curves.follow_up if np.isfinite(curves.follow_up) else curves.grid[-1]
        extend_along_tail(medians, curves, np.array([0.5]), end)
    if np.isinf(medians).any():
        raise UndefinedError(
            f"Curve {medians.argmax()} stays at 1, so no line through it gives a finite median. "
            "Use curves.restricted_mean(horizon) as the predicted time."
        )
    return medians[:, 0]


def mae_po(
    time: ArrayLike, event: ArrayLike, predicted: ArrayLike | Curves, train: Train = None, weighted: bool = True
) -> float:
    """The mean absolute error of predicted times, with a pseudo-time for each censored row.

    A pseudo-time is the row's effect, by the jackknife, on the mean of the Kaplan–Meier curve. That mean is the step
    area up to the last time, plus the area under the line from (0, 1) through the last point. Under heavy censoring
    this line supplies much of the pseudo-times and the medians, so compare only models on the same rows.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    predicted : array of shape (n,), or Curves
        Finite times, or curves whose `finite_median` is taken.
    train : (time, event), optional
        Other rows for the Kaplan–Meier curve, to which each censored row is added. By default it is left out of the
        scored rows.
    weighted : bool, default True
        Weigh a censored row by 1 − KM(Y), since an early censoring says little.

    Returns
    -------
    float
        In the unit of `time`.

    References
    ----------
    Qi and others (2023). Proceedings of Machine Learning Research 202.

    Examples
    --------
    The row censored at 4 gets the pseudo-time 8.

    >>> round(mae_po([2, 4, 6, 10], [1, 0, 1, 1], [3, 5, 5, 9], weighted=False), 6)
    1.5
    """
    errors, weights = _errors(*_checked(time, event, predicted), train, weighted)
    return float(np.average(errors, weights=weights))


def resampled_mae_po(
    time: ArrayLike, event: ArrayLike, predicted: ArrayLike | Curves, train: Train = None, weighted: bool = True
) -> tuple[Ints, Callable[[Counts], Floats]]:
    outcomes, guesses = _checked(time, event, predicted)
    if train is None:
        order = sort_keys(pack(outcomes.time, outcomes.event))[1]
        return order, partial(
            pseudo_time_errors, outcomes.time[order], outcomes.event[order], guesses[order], bool(weighted)
        )
    errors, weights = _errors(outcomes, guesses, train, weighted)

    @np.errstate(invalid="ignore")
    def in_resamples(counts: Counts) -> Floats:
        return np.einsum("i,ij", errors * weights, counts) / np.einsum("i,ij", weights, counts)

    return np.arange(len(errors)), in_resamples


def _checked(time: ArrayLike, event: ArrayLike, predicted: ArrayLike | Curves) -> tuple[Outcomes, Floats]:
    if isinstance(predicted, Curves):
        guesses = finite_median(check_curves(predicted, time))
    else:
        guesses = as_times("predicted", predicted)
        refuse_rows("predicted", guesses, np.isinf(guesses), "Pass the curves, or their finite_median.")
    return Outcomes.checked(time, event, predicted=predicted), guesses


def _errors(outcomes: Outcomes, guesses: Floats, train: Train, weighted: bool) -> tuple[Floats, Floats]:
    """Each row's absolute error and its weight."""
    times, events = outcomes.time, outcomes.event
    reference = ProductLimit.by_row(outcomes if train is None else Outcomes.checked_train(train), plus_one=False)
    censored = np.flatnonzero(~events)
    targets, weights = times.copy(), np.ones(len(times))
    if len(censored):
        targets[censored], survival = _pseudo_times(reference, times[censored], included=train is None)
        weights[censored] = 1.0 - survival if weighted else 1.0
    if not weights.any():
        raise UndefinedError("MAE-PO is undefined: every row is censored before the first event, and so weighs 0.")
    return np.abs(targets - guesses), weights


def _pseudo_times(reference: ProductLimit, time: Floats, *, included: bool) -> tuple[Floats, Floats]:
    """The pseudo-time of a row censored at each `time`, and the reference curve there.

    Adding or removing that row changes the number at risk until it leaves, and merely rescales the curve afterwards.
    So running sums give every row's area at once. Entry j of a curve is its level once j rows have passed.
    """
    keys, curve, rows = reference.keys, reference.survival, len(reference.keys)
    if curve[-1] == 1.0:
        raise UndefinedError("MAE-PO is undefined: the Kaplan–Meier curve has no event, and so no finite mean.")
    kept = rows - included
    changed = survival_steps(keys[:kept], np.array([0, kept]), int(not included))
    last = reference.times[-1]
    widths = np.diff(reference.times, prepend=0.0, append=last)
    areas = widths * curve
    later = np.append(np.cumsum(areas[:0:-1])[::-1], 0.0)

    passed = np.searchsorted(keys, pack(time, np.zeros(len(time), np.bool_)))
    level, changed_level = curve[passed], changed[passed]
    rescale = np.divide(changed_level, level, out=np.zeros(len(time)), where=level > 0)
    overhang = np.maximum(time - last, 0.0)  # both curves are held flat up to a row that outlasts the reference
    mean = areas.sum() + overhang * level + _tail_area(last + overhang, curve[-1:])
    changed_mean = (
        np.cumsum(widths[: kept + 1] * changed)[passed]
        + rescale * later[passed]
        + overhang * changed_level
        + _tail_area(last + overhang, np.where(passed == rows, changed_level, rescale * curve[-1]))
    )
    with_row, without_row = (mean, changed_mean) if included else (changed_mean, mean)
    return with_row + kept * (with_row - without_row), level


def _tail_area(end: Floats, level: Floats) -> Floats:
    """The area past `end` under the line from (0, 1) through (end, level)."""
    return end * level**2 / (2.0 * (1.0 - level))
