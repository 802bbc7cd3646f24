"""Net benefit, and the decision curve."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector, refuse_rows
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.kernels import horizon as kernels
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.estimate import Estimate, normal_interval
from cpsval.metrics.common.follow_up import FollowUp, checked_follow_up
from cpsval.metrics.common.inputs import as_risks

MAX_THRESHOLDS = 10_000
THRESHOLDS = np.arange(1, 100) / 100


@dataclass(frozen=True, eq=False, repr=False)
class DecisionCurve:
    """The net benefit of treating those whose risk is above each threshold.

    Attributes
    ----------
    thresholds, net_benefit, low, high : array
        The curve, with a pointwise confidence band.
    treat_all : array
        The net benefit of treating everyone. That of treating nobody is 0.

    Examples
    --------
    See `validate_risk`, which returns one as `decision`.
    """

    thresholds: Floats
    net_benefit: Floats
    low: Floats
    high: Floats
    treat_all: Floats

    def to_frame(self) -> Any:
        """A pandas frame with a row per threshold."""
        import pandas as pd

        return pd.DataFrame(vars(self))

    def summary(self) -> str:
        """At how many thresholds the predictions beat both treating everyone and treating nobody."""
        better = int((self.net_benefit > np.maximum(self.treat_all, 0.0) + 1e-12).sum())
        return f"<DecisionCurve: above treating all and treating none at {better} of {len(self.thresholds)} thresholds>"

    __repr__ = summary


def net_benefit(
    time: ArrayLike,
    event: ArrayLike,
    risk: ArrayLike,
    horizon: float,
    thresholds: ArrayLike,
    *,
    entry: ArrayLike | None = None,
    competing: ArrayLike | None = None,
    censoring: Curves | None = None,
) -> Floats:
    """The benefit of treating those whose risk is above each threshold, in true positives per subject.

    A threshold p says that missing one event is as bad as treating (1 − p)/p subjects in vain. The net benefit is
    P(risk > p) · [F − (1 − F)·p/(1 − p)], where F is the Kaplan–Meier risk among those treated.

    Parameters
    ----------
    time, event : array of shape (n,)
        Each subject's follow-up, and whether it ended in the event.
    risk : array of shape (n,)
        The predicted probability of the event by `horizon`.
    horizon : float
        In the unit of `time`.
    thresholds : array
        Each at least 0 and below 1.
    entry, competing, censoring : optional
        As in `validate_risk`, which also gives a confidence band.

    Returns
    -------
    array, with a value for each threshold

    Examples
    --------
    >>> net_benefit([1, 2, 6, 7], [1, 1, 0, 0], [0.9, 0.6, 0.4, 0.1], 5, [0.2, 0.5])
    array([0.4375, 0.5   ])
    """
    risks, levels = as_risks(risk), as_thresholds(thresholds)
    follow_up = checked_follow_up(time, event, horizon, entry, competing, censoring, risk=risk)
    values = np.empty(len(levels))
    for place, benefit, _ in _benefits(follow_up, risks, levels, None, errors=False):
        values[place] = benefit
    return values


def decision_curve(
    follow_up: FollowUp, risk: Floats, thresholds: Floats, groups: Ints | None, confidence: float
) -> DecisionCurve:
    values, errors = np.empty((2, len(thresholds)))
    for place, benefit, error in _benefits(follow_up, risk, thresholds, groups, errors=True):
        values[place], errors[place] = benefit, error
    band, observed = normal_interval(values, errors, confidence), float(follow_up.mass @ follow_up.case)
    return DecisionCurve(thresholds, values, band.low, band.high, (observed - thresholds) / (1 - thresholds))


def as_thresholds(thresholds: ArrayLike) -> Floats:
    levels = as_vector("thresholds", thresholds)
    refuse_rows("thresholds", levels, (levels < 0) | (levels >= 1), "Give risks of at least 0 and below 1.")
    if len(levels) > MAX_THRESHOLDS:
        raise InputError(f"There are {len(levels):,} thresholds, past the limit of {MAX_THRESHOLDS:,}. Give fewer.")
    return levels


def _benefits(
    follow_up: FollowUp, risk: Floats, thresholds: Floats, groups: Ints | None, *, errors: bool
) -> Iterator[tuple[int, float, float]]:
    """Each threshold's position, net benefit and, if asked for, standard error."""
    if follow_up.first is not None or follow_up.censoring is not None:
        # Neither the share treated nor their Kaplan–Meier curve can be trusted here, so every row is weighted.
        for place, threshold in enumerate(thresholds):
            gains = (risk > threshold) * (follow_up.case - threshold) / (1 - threshold)
            yield place, follow_up.mass @ gains, follow_up.mean(gains).standard_error(groups) if errors else 0.0
        return
    n, rows = len(risk), follow_up.order.copy()
    status = (kernels.OTHER * (follow_up.ended | follow_up.passed) - follow_up.case).astype(np.int8)[rows]
    risk = risk[rows]
    for place in np.argsort(thresholds).tolist():
        threshold, error = thresholds[place], 0.0
        treated = kernels.keep_above(threshold, risk, status, rows)
        risk, status, rows = risk[:treated], status[:treated], rows[:treated]
        observed = kernels.incidence(status)
        gain = (observed - threshold) / (1 - threshold)
        benefit = gain * treated / n + 0.0
        if errors:
            own = (kernels.incidence_influence(status, observed) * (treated / (1 - threshold)) + gain) / n
            if groups is None:
                error = np.sqrt(max(own @ own - benefit**2 / n, 0.0))
            else:
                influence = np.full(n, -benefit / n)
                influence[rows] += own
                error = Estimate(benefit, influence).standard_error(groups)
        yield place, benefit, error
