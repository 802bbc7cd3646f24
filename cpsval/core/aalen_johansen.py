"""The Aalen–Johansen estimator of a cumulative incidence."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.core.pointwise import Variance
from cpsval.core.product_limit import ProductLimit, StratumCurves
from cpsval.kernels.product_limit import ONE, event_table
from cpsval.kernels.types import Floats


@dataclass(frozen=True, repr=False, eq=False)
class AalenJohansen:
    """The chance of having had the event, before any competing one, by each time. Made by `aalen_johansen`."""

    table: ProductLimit
    rows: int

    @cached_property
    def _steps(self) -> tuple[Floats, Floats]:
        return event_table(self.table.keys, self.table.survival)

    @property
    def times(self) -> Floats:
        """The distinct times of the event."""
        return self._steps[0]

    @property
    def incidence(self) -> Floats:
        """The cumulative incidence at `times`."""
        return 1.0 - self._steps[1]

    def curves(self, subjects: int = 1) -> StratumCurves:
        """One minus the incidence, as the prediction for each of `subjects` subjects."""
        return self.table.curves(np.zeros(subjects, np.int64))

    def incidence_at(self, times: ArrayLike) -> Floats:
        """The cumulative incidence at each of `times`. It is held flat past the last time."""
        return 1.0 - self.curves().survival_at(times)[0]

    def confidence_interval(self, times: ArrayLike, confidence: float = 0.95) -> tuple[Floats, Floats]:
        """The lower and upper limits for the incidence at each of `times`, one time at a time.

        They are log-log limits, from the delta method's variance. Before the first event both are 0.
        """
        return self._variance.interval(times, self.incidence_at(times), confidence)

    @cached_property
    def _variance(self) -> Variance:
        return Variance.of(self.table)

    def event_free_at(self, times: ArrayLike) -> Floats:
        """The chance of having had no event of any cause by each of `times`."""
        free = self.table.risk_sets.curves_from_start()[0]
        any_cause = ProductLimit(self.table.keys & ~ONE, self.table.starts, free, plus_one=False)
        return any_cause.curves(np.zeros(1, np.int64)).survival_at(times)[0]

    def to_frame(self) -> Any:
        """A pandas frame of the event times and the incidence at each."""
        import pandas as pd

        return pd.DataFrame({"time": self.times, "incidence": self.incidence})

    def plot(self, ax: Any = None, **style: Any) -> Any:
        """Draw the incidence, and return the matplotlib axes."""
        import matplotlib.pyplot as plt

        axes = plt.subplots()[1] if ax is None else ax
        times = np.union1d(0.0, self.curves().grid)
        axes.step(times, self.incidence_at(times), where="post", **style)
        axes.set(xlabel="Time", ylabel="Cumulative incidence", ylim=(0, None))
        return axes

    def summary(self) -> str:
        """How subjects have fared by the last time, in a sentence."""
        last = self.table.times[-1]
        had, free = self.incidence_at(last)[0], self.event_free_at(last)[0]
        return f"By time {last:g}, {had:.1%} have had the event first, and {abs(1 - had - free):.1%} a competing one."

    def __repr__(self) -> str:
        incidence, last = 1.0 - self.table.survival[-1], self.table.times[-1]
        return f"<Aalen–Johansen: {self.rows:,} rows, incidence {incidence:.3g} by time {last:g}>"


def aalen_johansen(
    time: ArrayLike, event: ArrayLike, competing: ArrayLike, entry: ArrayLike | None = None
) -> AalenJohansen:
    """Estimate the chance of an event where another can come first and rule it out.

    One minus Kaplan–Meier, with competing events as censored, overstates that chance. At a tie, events of every cause
    come before censorings.

    Parameters
    ----------
    time, event : array of shape (n,)
        When each subject left, and whether by the event of interest.
    competing : array of shape (n,)
        True where another event ended the row. Rows with neither are censored.
    entry : array of shape (n,), optional
        When each subject came under observation, on the same clock. It is at risk just after that.

    Returns
    -------
    AalenJohansen
        With `times`, `incidence`, `incidence_at`, `confidence_interval`, `event_free_at`, `curves`, `to_frame` and
        `plot`.

    References
    ----------
    Aalen and Johansen (1978). An empirical transition matrix for non-homogeneous Markov chains based on censored
    observations. Scandinavian Journal of Statistics 5, 141–150.

    Examples
    --------
    >>> status = np.array([2, 1, 0, 1])
    >>> aalen_johansen([1, 2, 3, 4], status == 1, status == 2).incidence_at([2, 4])
    array([0.25, 0.75])
    """
    if competing is None:
        raise InputError("competing is None. Mark the rows that another event ended, or use kaplan_meier.")
    outcomes = Outcomes.checked(time, event, entry, competing)
    return AalenJohansen(ProductLimit.by_row(outcomes, plus_one=False), len(outcomes))


def competing_as_event(outcomes: Outcomes) -> Outcomes:
    """At a tie the event of interest comes first, so its rows leave just before their time."""
    time = np.where(outcomes.event, np.nextafter(outcomes.time, 0.0), outcomes.time)
    return replace(outcomes, time=time, event=outcomes.ended & ~outcomes.event, competing=None)


def spared_of_event(own: SurvivalCurves, other: Curves) -> SurvivalCurves:
    """One minus the incidence, from a model of each cause's hazard. `other` was fitted on `competing_as_event`.

    Each fall of `own` counts as far as `other` has spared the subject until then.
    """
    grid = own.grid
    falls_at = np.nextafter(grid, -1.0) if own.interpolation == "step" else (grid + np.append(0.0, grid[:-1])) / 2
    falls = np.diff(own.survival, prepend=1.0) * other.evaluate(falls_at[None])
    return SurvivalCurves.trusted(grid, (1.0 + falls.cumsum(axis=1)).clip(0.0), own.interpolation)
