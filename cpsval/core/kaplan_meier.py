"""The Kaplan–Meier estimator, plain and +1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.core.pointwise import Variance, weighted_survival
from cpsval.core.product_limit import ProductLimit, StratumCurves
from cpsval.kernels.product_limit import event_table, pack
from cpsval.kernels.types import Floats

_QUARTILES = (0.25, 0.5, 0.75)


class _WeightedCurves(StratumCurves):
    def restart(self, survived: Floats) -> Curves:
        """As a ratio, since the table's rows are steps and cannot be counted again."""
        return Curves.restart(self, survived)


@dataclass(frozen=True, repr=False, eq=False)
class KaplanMeier:
    """One right-continuous step curve, held flat past the last time. Made by `kaplan_meier`."""

    table: ProductLimit
    rows: int
    _weighted_variance: Variance | None = None

    @property
    def conformal(self) -> bool:
        """Whether this is the +1 curve."""
        return self.table.plus_one

    @cached_property
    def _steps(self) -> tuple[Floats, Floats]:
        return event_table(self.table.keys, self.table.survival)

    @property
    def times(self) -> Floats:
        """The distinct event times."""
        return self._steps[0]

    @property
    def survival(self) -> Floats:
        """The curve at `times`."""
        return self._steps[1]

    def curves(self, subjects: int = 1) -> StratumCurves:
        """This curve as the prediction for each of `subjects` subjects."""
        kind = _WeightedCurves if self._weighted_variance else StratumCurves
        return kind(self.table, np.zeros(subjects, np.int64))

    def survival_at(self, times: ArrayLike) -> Floats:
        """The curve at each of `times`."""
        return self.curves().survival_at(times)[0]

    def confidence_interval(self, times: ArrayLike, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper limits for the survival at each of `times`, one time at a time.

        They are log-log limits, from Greenwood's variance or, with sampling weights, from each row's influence. Both
        equal the curve where it is 0 or 1, as in other libraries: that says only that the method has nothing to go on.

        Examples
        --------
        >>> low, high = kaplan_meier([1, 2, 3, 4], [1, 0, 1, 0]).confidence_interval([1])
        >>> print(low.round(2), high.round(2))
        [0.13] [0.96]
        """
        if self.conformal:
            raise InputError("The +1 curve has no confidence interval. Leave out conformal=True.")
        return self._variance.interval(times, self.survival_at(times), confidence)

    @cached_property
    def _variance(self) -> Variance:
        return self._weighted_variance or Variance.of(self.table)

    def quantile(self, levels: ArrayLike) -> Floats:
        """The first time with S(t) ≤ 1 − level, or ∞. Level 0.5 is the median."""
        return self.curves().quantile(levels)[0]

    def restricted_mean(self, horizon: float) -> float:
        """The area under the curve up to `horizon`."""
        return float(self.curves().restricted_mean(horizon)[0])

    def to_frame(self) -> Any:
        """A pandas frame of the event times and the curve at each."""
        import pandas as pd

        return pd.DataFrame({"time": self.times, "survival": self.survival})

    def plot(self, ax: Any = None, **style: Any) -> Any:
        """Draw the curve, and return the matplotlib axes."""
        return self.curves().plot(ax, **style)

    def summary(self) -> str:
        """The curve's quartiles, in a sentence."""
        first, median, third = self.quantile(_QUARTILES)
        return f"Of {self.rows:,} subjects, 25% have had the event by {first:g}, 50% by {median:g}, 75% by {third:g}."

    def __repr__(self) -> str:
        name = "Kaplan–Meier (+1)" if self.conformal else "Kaplan–Meier"
        return f"<{name}: {self.rows:,} rows, median {self.quantile(0.5)[0]:g}>"


def kaplan_meier(
    time: ArrayLike,
    event: ArrayLike,
    entry: ArrayLike | None = None,
    *,
    weights: ArrayLike | None = None,
    conformal: bool = False,
) -> KaplanMeier:
    """Estimate a survival curve from right-censored times. At a tie, events come before censorings.

    Parameters
    ----------
    time, event : array of shape (n,)
        When each subject left, and whether by the event.
    entry : array of shape (n,), optional
        When each subject came under observation, on the same clock. It is at risk just after that. The curve is then
        that of subjects who reach the first entry. Where few have entered, one event moves it far, perhaps to 0:
        `.curves().given(age)` starts it afresh at a later age.
    weights : array of shape (n,), optional
        Sampling weights: one over each row's chance of being in the sample. They are not counts of identical rows, so
        multiplying them all by a number changes neither the curve nor its interval.
    conformal : bool, default False
        Keep one more row at risk throughout. This +1 curve never reaches 0.

    Returns
    -------
    KaplanMeier
        With `times`, `survival`, `survival_at`, `confidence_interval`, `quantile`, `restricted_mean`, `curves`,
        `to_frame` and `plot`.

    References
    ----------
    Kaplan and Meier (1958). Nonparametric estimation from incomplete observations. Journal of the American Statistical
    Association 53, 457–481.

    Examples
    --------
    >>> kaplan_meier([1, 2, 3, 4], [1, 0, 1, 0]).survival_at([1, 3])
    array([0.75 , 0.375])
    >>> kaplan_meier([1, 2, 3, 4], [1, 0, 1, 0], entry=[0, 0, 2, 2]).survival_at([1, 3])
    array([0.5 , 0.25])
    """
    if entry is not None and np.ndim(entry) == 0:
        raise InputError(f"entry is {entry!r}. Give one entry time a row. For the +1 curve, write conformal=True.")
    outcomes = Outcomes.checked(time, event, entry, weights=weights)
    if conformal and weights is not None:
        raise InputError("The +1 curve takes no weights: its promise is for rows that are alike. Leave one out.")
    return _fitted(outcomes, plus_one=bool(conformal))


def _fitted(outcomes: Outcomes, *, plus_one: bool = False) -> KaplanMeier:
    if outcomes.weights is None:
        return KaplanMeier(ProductLimit.by_row(outcomes, plus_one=plus_one), len(outcomes))
    survival, variance = weighted_survival(CoxRiskSets.of(outcomes))
    # The table has a row for each step, and a censored one at the end of follow-up.
    keys = pack(np.append(variance.times, outcomes.time.max()), np.arange(len(survival)) < len(variance.times))
    table = ProductLimit(keys, np.array([0, len(keys)]), np.append(survival, survival[-1]), plus_one=False)
    return KaplanMeier(table, len(outcomes), variance)


def censoring_curve(outcomes: Outcomes) -> KaplanMeier:
    """G(t) = P(C > t), the same for every subject. With late entry, it is that of a subject who enters first."""
    swapped = outcomes.censoring()
    at_risk = swapped[swapped.time >= 0] if swapped.time.max() >= 0 else Outcomes(np.zeros(1), np.zeros(1, bool))
    return _fitted(at_risk)
