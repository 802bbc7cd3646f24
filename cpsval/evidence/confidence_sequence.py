"""A betting confidence sequence for the mean of i.i.d. numbers in [0, 1], from their count, sum and sum of squares.

A gambler who stakes the share κ of their capital against the mean being m holds Π (1 + κ(x/m − 1)). At the true mean
this is a non-negative martingale, so it ever reaches 1/δ with probability at most δ (Ville's inequality). The interval
therefore holds at all sample sizes at once, under any stopping rule. For y ≥ −1, log(1 + κy) ≥ κy − ψy² with
ψ = −log(1 − κ) − κ, which bounds the log capital by a quadratic in m.
"""

import numpy as np

from cpsval.kernels.types import Floats

# Large stakes suit few replicates, and small ones many. Where replicates are few each one counts most, so the large
# stakes get most of the error probability.
_STAKES = 0.9 * 0.6 ** np.arange(18)
_SHARES = 1 / (np.arange(1, 19) * np.arange(2, 20))  # they sum to less than 1
_TYPICAL_SHARE = _SHARES[2]
_PENALTIES = -np.log1p(-_STAKES) - _STAKES


def mean_interval(count: Floats, total: Floats, squares: Floats, error_probability: float) -> tuple[Floats, Floats]:
    """Elementwise bounds. Each end is ever on the wrong side of its mean with at most half of `error_probability`."""
    threshold = np.log(2 / (_SHARES * error_probability))
    low = _lower_end(count, total, squares, threshold)
    return low, 1.0 - _lower_end(count, count - total, count - 2 * total + squares, threshold)


def count_for_width(variance: Floats, half_width: Floats, error_probability: float) -> Floats:
    """Roughly the count at which the interval's half-width falls to `half_width`; ∞ if that is not positive."""
    threshold = np.log(2 / (_TYPICAL_SHARE * error_probability))
    spread = 2 * variance * threshold
    with np.errstate(divide="ignore", invalid="ignore"):
        root = (np.sqrt(spread) + np.sqrt(spread + 3 * half_width * threshold)) / (2 * half_width)
    return np.where(half_width > 0, root**2, np.inf)


def _lower_end(count: Floats, total: Floats, squares: Floats, threshold: Floats) -> Floats:
    """The largest m that some stake rejects. The capital falls with m, so every smaller m is rejected too."""
    quadratic = (_STAKES + _PENALTIES) * count[..., None] + threshold
    linear = (_STAKES + 2 * _PENALTIES) * total[..., None]
    discriminant = linear**2 - 4 * quadratic * _PENALTIES * squares[..., None]
    roots = (linear + np.sqrt(np.abs(discriminant))) / (2 * quadratic)
    return np.where(discriminant >= 0, roots, 0.0).max(axis=-1)
