"""The Kaplan–Meier estimator, plain and +1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit, StratumCurves
from cpsval.kernels.product_limit import event_table
from cpsval.kernels.types import Floats


@dataclass(frozen=True, repr=False, eq=False)
class KaplanMeier:
    """One right-continuous step curve, held flat past the last time."""

    table: ProductLimit
    conformal: bool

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

    def __repr__(self) -> str:
        name = "Kaplan–Meier (+1)" if self.conformal else "Kaplan–Meier"
        return f"<{name}: {len(self.table.keys):,} rows, median {self.quantile(0.5)[0]:g}>"


def kaplan_meier(time: ArrayLike, event: ArrayLike, conformal: bool = False) -> KaplanMeier:
    """Estimate a survival curve from right-censored times. At a tie, events come before censorings.

    With `conformal=True` one more row is at risk throughout, so the curve never reaches 0.
    """
    return KaplanMeier(ProductLimit.by_row(Outcomes.checked(time, event), plus_one=bool(conformal)), bool(conformal))


def censoring_curve(outcomes: Outcomes) -> KaplanMeier:
    """G(t) = P(C > t), the same for every subject."""
    swapped = outcomes.censoring()
    at_risk = swapped[swapped.time >= 0] if swapped.time.max() >= 0 else Outcomes(np.zeros(1), np.zeros(1, bool))
    return KaplanMeier(ProductLimit.by_row(at_risk, plus_one=False), conformal=False)
