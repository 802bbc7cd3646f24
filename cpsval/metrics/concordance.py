"""Harrell's and Antolini's concordance.

An event pairs with every row that outlives it or is censored at its time. Two tied events are no pair. Tied
predictions count ½.
"""

from math import ceil, isqrt

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError, UndefinedError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels import concordance as kernels
from cpsval.kernels.product_limit import pack
from cpsval.kernels.types import ROUNDING, Floats, Ints
from cpsval.metrics.follow_up import FollowUp
from cpsval.metrics.inputs import check_predictions
from cpsval.metrics.pairs import NO_PAIRS, Pairs
from cpsval.metrics.ranks import rank, sort_keys

MAX_PAIRS = 10**12
_GROUP = 48


def harrell_c(
    time: ArrayLike,
    event: ArrayLike,
    risk: ArrayLike,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
) -> float:
    """The share of comparable pairs in which the earlier event has the higher risk.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        Higher for an earlier event. Only its order matters, and it may be ±∞. Ties count ½.
    entry : array of shape (n,), optional
        When each subject came under observation. An event pairs only with rows that had entered by then.
    competing : array of shape (n,), optional
        True where another event ended the row. Such a row never has the event, so it pairs with later events too.

    Returns
    -------
    float
        ½ is chance and 1 is perfect. `validate_risk` gives it up to a horizon, with an interval.

    Examples
    --------
    >>> harrell_c([1, 2, 3, 4], [1, 1, 0, 1], [0.9, 0.3, 0.5, 0.1])
    0.8
    """
    risks = as_vector("risk", risk)
    outcomes = Outcomes.checked(time, event, entry, competing, risk=risk)
    if outcomes.extras:
        follow_up = FollowUp.of(outcomes, np.inf)
        return Pairs(follow_up, risks).share(np.ones(len(follow_up.ending)))
    keys, order = sort_keys(pack(outcomes.time, outcomes.event))
    ranks, highest = rank(risks[order])
    concordant, tied, pairs = kernels.count_by_rank(keys, ranks, highest.bit_length())
    return _share(2 * concordant + tied, pairs)


def antolini_c(time: ArrayLike, event: ArrayLike, curves: Curves) -> float:
    """The share of comparable pairs in which, at the earlier event's time, its own curve is the lower.

    Time grows with the number of pairs, and memory with the number of rows.
    """
    outcomes = check_predictions(time, event, curves)
    times, events = outcomes.time, outcomes.event
    keys, order = sort_keys(pack(times, events))
    places = np.flatnonzero(events[order])
    first = np.searchsorted(keys, keys[places], side="right")
    pairs = int((len(keys) - first).sum())
    if pairs > MAX_PAIRS:
        raise InputError(
            f"time and event make {pairs:,} pairs, past the limit of {MAX_PAIRS:,}. Score a random sample."
        )
    curves = curves.in_same_order
    event_times, own = times[order[places]], curves.evaluate(times[:, None])[order[places], 0]
    if type(curves) is SurvivalCurves:
        linear = curves.interpolation == "linear"
        return _share(
            kernels.count_on_grid(curves.grid, curves.survival, linear, order, event_times, own, first), pairs
        )
    return _share(_count_in_chunks(curves, order, event_times, own, first), pairs)


def _count_in_chunks(curves: Curves, order: Ints, event_times: Floats, own: Floats, first: Ints) -> int:
    """Twice the concordant pairs plus the tied ones. Each event pairs with the rows `order[first:]`."""
    ordered, halves = curves.take(order), 0
    step = max(_GROUP, 5 * isqrt(len(order)))
    for start in range(0, np.count_nonzero(first < len(order)), step):
        chunk, later = slice(start, start + step), ordered.take(slice(first[start], None))
        halves += _count_chunk(later, event_times[chunk], own[chunk], first[chunk] - first[start])
    return halves


def _count_chunk(curves: Curves, event_times: Floats, own: Floats, first: Ints) -> int:
    """Curves fall, so their values at a chunk's two ends settle most pairs for a group of events of like survival."""
    highest, lowest = np.ascontiguousarray(curves.evaluate(event_times[[0, -1]][None]).T)
    highest[: first[-1]], lowest[: first[-1]] = np.inf, -np.inf  # these rows pair with only some of the events
    halves = 0
    for group in np.array_split(np.argsort(own), ceil(len(own) / _GROUP)):
        values = own[group]
        above = lowest > values[-1] + ROUNDING
        unsettled = np.flatnonzero(~above & (highest >= values[0] - ROUNDING))
        halves += 2 * len(group) * int(np.count_nonzero(above))
        if len(unsettled):
            others = curves.take(unsettled).evaluate(event_times[group][None])
            others = np.where(unsettled[:, None] >= first[group], others, -1.0)
            halves += int(np.count_nonzero(others > values) + np.count_nonzero(others >= values))
    return halves


def _share(halves: int, pairs: int) -> float:
    if not pairs:
        raise UndefinedError(NO_PAIRS)
    return halves / (2 * pairs)
