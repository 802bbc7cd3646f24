"""A figure with its uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import betaincinv, expit, fdtri, logit, ndtri

from cpsval.core.errors import UndefinedError
from cpsval.kernels.types import ROUNDING, Floats, Ints
from cpsval.metrics.common.ranks import sum_by


class Figures:
    """A result whose numbers, as opposed to its arrays, make a line of text or a row of a frame."""

    def summary(self) -> str:
        """The figures, in one line."""
        return f"<{type(self).__name__}: {', '.join(f'{name} {value:.4g}' for name, value in self._figures.items())}>"

    def to_frame(self) -> Any:
        """A pandas frame with the figures in one row."""
        import pandas as pd

        return pd.DataFrame([self._figures])

    @property
    def _figures(self) -> dict[str, float]:
        return {name: value for name, value in vars(self).items() if isinstance(value, float)}

    __repr__ = summary


@dataclass(frozen=True, repr=False)
class Interval:
    """An estimate with its confidence interval.

    Attributes
    ----------
    estimate, low, high, standard_error : float
        Arrays, where the metric gives several values. A stored audit keeps no standard error.

    Examples
    --------
    >>> Interval(0.68, 0.62, 0.73, 0.028)
    0.68 (0.62 to 0.73)
    """

    estimate: Any
    low: Any
    high: Any
    standard_error: Any = None

    def summary(self) -> str:
        """The estimate and its interval, in one line."""
        if np.ndim(self.estimate):
            return f"<Interval: {np.size(self.estimate):,} estimates>"
        return f"{self.estimate:.4g} ({self.low:.4g} to {self.high:.4g})"

    def to_frame(self) -> Any:
        """A pandas frame with a row for each estimate."""
        import pandas as pd

        return pd.DataFrame({name: np.ravel(part) for name, part in vars(self).items()})

    __repr__ = summary


@dataclass(frozen=True, eq=False)
class Estimate:
    """`influence` is the derivative of `value` by each row's weight. Its sum of squares estimates the variance."""

    value: float
    influence: Floats

    def __add__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value + other.value, self.influence + other.influence)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.influence - other.influence)

    def over(self, other: "Estimate") -> "Estimate":
        ratio = self.value / other.value
        return Estimate(ratio, (self.influence - ratio * other.influence) / other.value)

    def standard_error(self) -> float:
        """If the rows are independent."""
        return float(np.linalg.norm(self.influence))


class Design:
    """How the rows were sampled, which turns their influence into an interval.

    With groups, the variance is that between groups. It is corrected for each group's pull on the estimate, and has
    the degrees of freedom that groups of these sizes give when they differ by more than chance.

    References
    ----------
    Imbens and Kolesár (2016). Robust standard errors in small samples: some practical advice. Review of Economics and
    Statistics 98, 701–712.
    """

    def __init__(
        self, groups: Ints | None, weights: Floats | None = None, confidence: float = 0.95, widening: float = 1.0
    ) -> None:
        """`widening` stretches every interval, and leaves its standard error."""
        self._widening = widening
        self.groups = groups
        self.confidence = confidence
        self.freedom = np.inf
        if groups is None:
            return
        shares = np.bincount(groups, weights) / (len(groups) if weights is None else weights.sum())
        if shares.max() > 1 - ROUNDING:
            raise UndefinedError("All rows are in one group, so nothing shows how groups vary.")
        # Of the variance of a group's own mean, this much is left in its distance from the mean of all.
        left = (1 - shares) ** 2 + (shares @ shares - shares**2)
        self._inflation = left**-0.5
        parts = shares**2 / left
        pull = shares @ shares / 2 - shares
        squares = parts**2 @ (1 + 4 * pull) + 2 * parts.sum() * (parts @ pull**2) + 2 * (parts @ pull) ** 2
        self.freedom = max(1.0, float((shares @ shares) ** 2 / squares))

    def sums(self, influence: Floats) -> Floats:
        """The influence of each independent unit. Their sum of squares estimates the variance."""
        return influence if self.groups is None else sum_by(self.groups, influence) * self._inflation

    def error(self, influence: Floats) -> tuple[float, float]:
        """The standard error and its degrees of freedom, which are few if a few rows supply most of it."""
        squares = influence * influence
        variance = float(squares.sum())
        noise = float(squares @ squares) - variance**2 / len(squares)
        freedom = min(self.freedom, 2 * variance**2 / noise) if noise > 0 else self.freedom
        return variance**0.5 if self.groups is None else float(np.linalg.norm(self.sums(influence))), freedom

    def radius(self, freedom: float, dimensions: int = 1) -> float:
        """Of a confidence region for so many parameters, in standard errors."""
        return self._widening * float(dimensions * fdtri(dimensions, min(freedom, 1e8), self.confidence)) ** 0.5

    def around(self, value: Any, error: Any, freedom: float = np.inf, most: float = np.inf) -> Interval:
        reach = self.radius(freedom) * error
        parts = value, value - reach, np.minimum(value + reach, most), error
        return Interval(*(part if np.ndim(part) else float(part) for part in parts))

    def interval(self, estimate: Estimate, most: float = np.inf) -> Interval:
        return self.around(estimate.value, *self.error(estimate.influence), most)

    def share(self, estimate: Estimate) -> Interval:
        """On the logit scale, where it covers better near 0 and 1. An estimate at either end bounds nothing."""
        error, freedom = self.error(estimate.influence)
        value = estimate.value
        if not ROUNDING < value < 1 - ROUNDING:
            return Interval(min(max(value, 0.0), 1.0), 0.0, 1.0, error)
        logits = self.around(logit(value), error / (value * (1 - value)), freedom)
        return Interval(value, float(expit(logits.low)), float(expit(logits.high)), error)

    def proportion(self, estimate: Estimate, rows: float) -> Interval:
        """Clopper and Pearson's interval, for the count that would give this standard error. At 0 or 1 it is `rows`."""
        value = min(max(estimate.value, 0.0), 1.0)
        error = float(np.linalg.norm(self.sums(estimate.influence)))
        tail = (1 - self.confidence) / 2
        if min(value, 1 - value, error) > 1e-9:  # and not 0 but for rounding
            rows = value * (1 - value) / error**2
        rows *= (ndtri(tail) / self.radius(self.freedom)) ** 2
        low, short = (
            betaincinv(rows * part, rows * (1 - part) + 1, tail) if part else 0.0 for part in (value, 1 - value)
        )
        return Interval(value, float(low), float(1 - short), error)


def stacked(intervals: Sequence[Interval]) -> Interval:
    """As one interval of arrays."""
    return Interval(*np.array([list(vars(one).values()) for one in intervals], float).reshape(-1, 4).T)
