"""The Kaplan–Meier estimator, plain and +1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit, StratumCurves
from cpsval.kernels.product_limit import event_table
from cpsval.kernels.types import Floats

_QUARTILES = (0.25, 0.5, 0.75)


@dataclass(frozen=True, repr=False, eq=False)
class KaplanMeier:
    """One right-continuous step curve, held flat past the last time. Made by `kaplan_meier`."""

    table: ProductLimit
    rows: int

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
        return self.table.curves(np.zeros(subjects, np.int64))

    def survival_at(self, times: ArrayLike) -> Floats:
        """The curve at each of `times`."""
        return self.curves().survival_at(times)[0]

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
    time: ArrayLike, event: ArrayLike, entry: ArrayLike | None = None, *, conformal: bool = False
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
    conformal : bool, default False
        Keep one more row at risk throughout. This +1 curve never reaches 0.

    Returns
    -------
    KaplanMeier
        With `times`, `survival`, `survival_at`, `quantile`, `restricted_mean`, `curves`, `to_frame` and `plot`.

    Examples
    --------
    >>> kaplan_meier([1, 2, 3, 4], [1, 0, 1, 0]).survival_at([1, 3])
    array([0.75 , 0.375])
    >>> kaplan_meier([1, 2, 3, 4], [1, 0, 1, 0], entry=[0, 0, 2, 2]).survival_at([1, 3])
    array([0.5 , 0.25])
    """
    if entry is not None and np.ndim(entry) == 0:
        raise InputError(f"entry is {entry!r}. Give one entry time a row. For the +1 curve, write conformal=True.")
    outcomes = Outcomes.checked(time, event, entry)
    return KaplanMeier(ProductLimit.by_row(outcomes, plus_one=bool(conformal)), len(outcomes))


def censoring_curve(outcomes: Outcomes) -> KaplanMeier:
    """G(t) = P(C > t), the same for every subject. With late entry, it is that of a subject who enters first."""
    swapped = outcomes.censoring()
    at_risk = swapped[swapped.time >= 0] if swapped.time.max() >= 0 else Outcomes(np.zeros(1), np.zeros(1, bool))
    return KaplanMeier(ProductLimit.by_row(at_risk, plus_one=False), len(at_risk))
