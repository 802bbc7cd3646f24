"""A figure with its uncertainty."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit, ndtri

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

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.influence - other.influence)

    def over(self, other: "Estimate") -> "Estimate":
        ratio = self.value / other.value
        return Estimate(ratio, (self.influence - ratio * other.influence) / other.value)

    def standard_error(self, groups: Ints | None = None) -> float:
        independent = by_group(self.influence, groups)
        return float(np.sqrt(independent @ independent))


def by_group(influence: Floats, groups: Ints | None) -> Floats:
    """The influence of each independent unit."""
    return influence if groups is None else sum_by(groups, influence)


def normal_interval(value: Any, error: Any, confidence: float, most: float = np.inf) -> Interval:
    reach = float(ndtri((1 + confidence) / 2)) * error
    parts = value, value - reach, np.minimum(value + reach, most), error
    return Interval(*(part if np.ndim(part) else float(part) for part in parts))


def share_interval(value: float, error: float, confidence: float) -> Interval:
    """Normal on the logit scale, where it covers better near 0 and 1. An estimate at either end bounds nothing."""
    if not ROUNDING < value < 1 - ROUNDING:
        return Interval(value, 0.0, 1.0, error)
    logits = normal_interval(logit(value), error / (value * (1 - value)), confidence)
    return Interval(value, float(expit(logits.low)), float(expit(logits.high)), error)
