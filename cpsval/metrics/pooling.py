"""A random-effects summary of one measure over sites or subgroups."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr, stdtrit

from cpsval.kernels.types import Floats

LEAST_GROUPS = 3
_TAIL = 0.025  # on each side of an interval
_SPREADS = np.append(0.0, np.geomspace(1e-3, 1e4, 500))  # in units of the estimates' own spread
_HALVINGS = 50


@dataclass(frozen=True)
class RandomEffects:
    """On the scale of the estimates. Both intervals are 95% ones."""

    mean: float
    interval: tuple[float, float]
    spread: float  # τ: the standard deviation of the groups' true values
    prediction: tuple[float, float]  # for the true value in a new group


def random_effects(estimates: Floats, errors: Floats) -> RandomEffects:
    """Pool three or more independent estimates, given their standard errors.

    τ is by restricted maximum likelihood, and the mean's interval is Knapp and Hartung's, with their factor at least 1.
    The usual prediction interval takes τ as known, and is too short whenever τ comes out as 0. This one averages over
    the confidence distribution of τ, which follows from Cochran's Q at each τ.

    References
    ----------
    Knapp and Hartung (2003). Improved tests for a random effects meta-regression with a single covariate. Statistics
    in Medicine 22, 2693–2710.
    Viechtbauer (2007). Confidence intervals for the amount of heterogeneity in meta-analysis. Statistics in Medicine
    26, 37–52.
    Nagashima, Noma and Furukawa (2019). Prediction interval for random-effects meta-analysis: a confidence
    distribution approach. Statistical Methods in Medical Research 28, 1689–1702.
    """
    freedom = len(estimates) - 1
    spreads = _SPREADS * max(estimates.std(), errors.min())
    grid = _Fits(estimates, errors, spreads)
    best = int(grid.likelihood.argmax())
    spread = _root(lambda at: -_Fits(estimates, errors, at).slope, spreads[max(best - 1, 0)], spreads[best + 1])
    fit = _Fits(estimates, errors, spread)
    reach = stdtrit(freedom, 1 - _TAIL) * np.sqrt(fit.variance * max(1.0, fit.q / freedom))

    # Each τ of the grid takes the confidence up to halfway to its neighbours.
    below = chdtrc(freedom, grid.q)
    chances = np.diff((below[1:] + below[:-1]) / 2, prepend=0.0, append=1.0)
    deviations = np.sqrt(spreads**2 + grid.variance)

    def quantile(level: float) -> float:
        far = 10 * deviations[-1]
        return _root(lambda at: chances @ ndtr((at - grid.mean) / deviations) - level, fit.mean - far, fit.mean + far)

    interval = float(fit.mean - reach), float(fit.mean + reach)
    prediction = min(quantile(_TAIL), interval[0]), max(quantile(1 - _TAIL), interval[1])
    return RandomEffects(float(fit.mean), interval, spread, prediction)


class _Fits:
    """The weighted mean at one τ, or at each of several."""

    def __init__(self, estimates: Floats, errors: Floats, spread: Floats | float) -> None:
        weights = 1 / np.add.outer(np.square(spread), errors**2)
        self.variance = 1 / weights.sum(axis=-1)
        self.mean = weights @ estimates * self.variance
        squares = weights * np.subtract.outer(self.mean, estimates) ** 2
        self.q = squares.sum(axis=-1)
        # Twice the restricted log likelihood, and its derivative by τ².
        self.likelihood = np.log(weights).sum(axis=-1) + np.log(self.variance) - self.q
        self.slope = (weights * (squares - 1)).sum(axis=-1) + (weights**2).sum(axis=-1) * self.variance


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Where a function passes 0, or the nearer end. Importing SciPy's solvers would take longer than the audit."""
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return float(low)
