"""Errors of predicted times. A curve that stops short goes on along the line from (0, 1) through its last point."""

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_times, refuse_rows
from cpsval.core.curves.base import Curves, check_curves, extend_along_tail
from cpsval.core.errors import UndefinedError
from cpsval.core.outcomes import Outcomes, Train
from cpsval.core.product_limit import ProductLimit
from cpsval.kernels.product_limit import pack, survival_steps
from cpsval.kernels.types import Floats


def finite_median(curves: Curves) -> Floats:
    """Each curve's median. One that never falls to ½ is extended along the line from (0, 1) through its last point."""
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
    """The mean absolute error of `predicted` times, or of the `finite_median` of predicted curves.

    A censored row's time is replaced by its jackknife pseudo-time: its effect on the mean of the Kaplan–Meier curve,
    when it is added to `train=(time, event)` or else left out of the scored rows. It weighs 1 − KM(Y) if `weighted`.
    """
    if isinstance(predicted, Curves):
        guesses = finite_median(check_curves(predicted, time))
    else:
        guesses = as_times("predicted", predicted)
        refuse_rows("predicted", guesses, np.isinf(guesses), "Pass the curves, or their finite_median.")
    outcomes = Outcomes.checked(time, event, predicted=predicted)
    times, events = outcomes.time, outcomes.event
    reference = ProductLimit.by_row(outcomes if train is None else Outcomes.checked_train(train), plus_one=False)
    censored = np.flatnonzero(~events)
    targets, weights = times.copy(), np.ones(len(times))
    if len(censored):
        targets[censored], survival = _pseudo_times(reference, times[censored], included=train is None)
        weights[censored] = 1.0 - survival if weighted else 1.0
    if not weights.any():
        raise UndefinedError("MAE-PO is undefined: every row is censored before the first event, and so weighs 0.")
    return float(np.average(np.abs(targets - guesses), weights=weights))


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
