"""Acting on a risk above a threshold: net benefit, sensitivity, specificity and the predictive values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.arrays import as_vector, refuse_rows
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.kernels import horizon as kernels
from cpsval.kernels.types import Floats, Ints
from cpsval.metrics.common.adjusted import AdjustedFollowUp, checked_follow_up
from cpsval.metrics.common.estimate import Design, Estimate, Interval, stacked
from cpsval.metrics.common.follow_up import FollowUp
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
    sensitivity, specificity : Interval of arrays
        The share treated of those with the event by the horizon, and the share not treated of the others.
    ppv, npv : Interval of arrays
        The share with the event of those treated, and the share without it of the others. NaN if there are none.

    Examples
    --------
    See `validate_risk`, which returns one as `decision`.
    """

    thresholds: Floats
    net_benefit: Floats
    low: Floats
    high: Floats
    treat_all: Floats
    _follow_up: FollowUp
    _risk: Floats
    _design: Design

    @property
    def sensitivity(self) -> Interval:
        return self._accuracies["sensitivity"]

    @property
    def specificity(self) -> Interval:
        return self._accuracies["specificity"]

    @property
    def ppv(self) -> Interval:
        return self._accuracies["ppv"]

    @property
    def npv(self) -> Interval:
        return self._accuracies["npv"]

    def to_frame(self) -> Any:
        """A pandas frame with a row per threshold. `low` and `high` are those of the net benefit."""
        import pandas as pd

        columns = {name: values for name, values in vars(self).items() if name[0] != "_"}
        for name, found in self._accuracies.items():
            columns |= {name: found.estimate, f"{name}_low": found.low, f"{name}_high": found.high}
        return pd.DataFrame(columns)

    @cached_property
    def _accuracies(self) -> dict[str, Interval]:
        follow_up = self._follow_up
        cases = follow_up.observed
        controls = Estimate(1 - cases.value, -cases.influence)
        found: dict[str, list[Interval]] = {name: [] for name in ("sensitivity", "specificity", "ppv", "npv")}
        for threshold in self.thresholds:
            treated = self._risk > threshold
            caught = follow_up.mean(treated, 0.0)
            alarmed = follow_up.mean(0.0, treated)
            spared = controls - alarmed
            shares = (
                (caught, cases, follow_up.outcome),
                (spared, controls, 1 - follow_up.outcome),
                (caught, caught + alarmed, treated),
                (spared, spared + cases - caught, ~treated),
            )
            for intervals, (part, whole, inside) in zip(found.values(), shares, strict=True):
                members = follow_up.mass * inside
                if members.any() and whole.value > 0:
                    intervals.append(self._design.proportion(part.over(whole), whole.value**2 / (members @ members)))
                else:
                    intervals.append(Interval(np.nan, np.nan, np.nan, np.nan))
        return {name: stacked(intervals) for name, intervals in found.items()}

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
    weights: ArrayLike | None = None,
    covariates: ArrayLike | None = None,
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
    entry, competing, weights, covariates, censoring : optional
        As in `validate_risk`, which also gives a confidence band.

    Returns
    -------
    array, with a value for each threshold

    References
    ----------
    McLernon and others (2023). Annals of Internal Medicine.

    Examples
    --------
    >>> net_benefit([1, 2, 6, 7], [1, 1, 0, 0], [0.9, 0.6, 0.4, 0.1], 5, [0.2, 0.5])
    array([0.4375, 0.5   ])
    """
    risks, levels = as_risks(risk), as_thresholds(thresholds)
    follow_up = checked_follow_up(
        time, event, horizon, risks, entry, competing, weights, covariates, censoring, risk=risk
    )
    values = np.empty(len(levels))
    for place, benefit, _, _ in _benefits(follow_up, risks, levels, errors=False):
        values[place] = benefit
    return values


def decision_curve(follow_up: FollowUp, risk: Floats, thresholds: Floats, design: Design) -> DecisionCurve:
    values, errors = np.empty((2, len(thresholds)))
    for place, benefit, rows, own in _benefits(follow_up, risk, thresholds):
        values[place] = benefit
        # Equal, independent rows need no visit to the untreated.
        if design.groups is None and follow_up.outcomes.weights is None and rows is not None:
            errors[place] = max(float(own @ own) - benefit**2 / len(risk), 0.0) ** 0.5
        else:
            errors[place] = np.linalg.norm(design.sums(_estimate(follow_up, benefit, rows, own).influence))
    band = design.around(values, errors, design.freedom)
    treat_all = (follow_up.observed.value - thresholds) / (1 - thresholds)
    return DecisionCurve(thresholds, values, band.low, band.high, treat_all, follow_up, risk, design)


def benefit_estimates(follow_up: FollowUp, risk: Floats, thresholds: Floats) -> Iterator[tuple[int, Estimate]]:
    """Each threshold's position and net benefit, from the lowest threshold up."""
    for place, benefit, rows, own in _benefits(follow_up, risk, thresholds):
        yield place, _estimate(follow_up, benefit, rows, own)


def as_thresholds(thresholds: ArrayLike) -> Floats:
    levels = as_vector("thresholds", thresholds)
    refuse_rows("thresholds", levels, (levels < 0) | (levels >= 1), "Give risks of at least 0 and below 1.")
    if len(levels) > MAX_THRESHOLDS:
        raise InputError(f"There are {len(levels):,} thresholds, past the limit of {MAX_THRESHOLDS:,}. Give fewer.")
    return levels


def _estimate(follow_up: FollowUp, benefit: float, rows: Ints | None, own: Floats) -> Estimate:
    if rows is None:
        return Estimate(benefit, own)
    influence = -benefit * follow_up.shares
    influence[rows] += own
    return Estimate(benefit, influence)


def _benefits(
    follow_up: FollowUp, risk: Floats, thresholds: Floats, *, errors: bool = True
) -> Iterator[tuple[int, float, Ints | None, Floats]]:
    """Each threshold's position and net benefit. Then each row's influence, or the treated rows and their own part."""
    rising = np.argsort(thresholds).tolist()
    if follow_up.first is not None or isinstance(follow_up, AdjustedFollowUp):
        # Neither the share treated nor their Kaplan–Meier curve can be trusted here.
        for place in rising:
            treated = (risk > thresholds[place]).astype(float)
            found = follow_up.mean(treated, treated * (thresholds[place] / (thresholds[place] - 1)))
            yield place, found.value, None, found.influence
        return
    rows = follow_up.order.copy()
    status = (kernels.OTHER * (follow_up.ended | follow_up.passed) - follow_up.case).astype(np.int8)[rows]
    risk = risk[rows]
    for place in rising:
        threshold = thresholds[place]
        count = kernels.keep_above(threshold, risk, status, rows)
        risk, status, rows = risk[:count], status[:count], rows[:count]
        equal = follow_up.outcomes.weights is None
        shares = follow_up.shares[:count] if equal else follow_up.shares[rows]
        share = count / len(follow_up) if equal else float(shares.sum())
        observed = kernels.incidence(status, shares, share)
        gain = (observed - threshold) / (1 - threshold)
        own = np.empty(0)
        if errors:
            own = shares * (
                kernels.incidence_influence(status, shares, share, observed) * (share / (1 - threshold)) + gain
            )
        yield place, gain * share + 0.0, rows, own
