"""A betting confidence sequence for the mean of i.i.d. numbers in [0, 1], from a summary of fixed size.

A gambler who stakes the share κ of their capital against the mean being m holds Π (1 + κy), with y = x/m − 1. At the
true mean this is a non-negative martingale, so it ever reaches 1/δ with probability at most δ (Ville's inequality).
The interval therefore holds at all sample sizes at once, under any stopping rule.

For y ≥ −d, log(1 + κy) ≥ κy − ψy² with ψ = (−log(1 − κd) − κd)/d², which bounds the log capital by a quadratic in m.
This only bounds the capital that the gambler really holds, so d may be read off the smallest number seen.
"""

import numpy as np

from cpsval.kernels.types import Floats

# Large stakes suit few replicates, and small ones many. Where replicates are few each one counts most, so the largest
# stake gets most of the error probability.
STAKES = 0.98 * 0.6 ** np.arange(18)
SHARES = np.r_[0.65, 0.7 / (np.arange(2, 19) * np.arange(3, 20))]  # they sum to less than 1
_SHALLOWEST = 1e-3  # a smaller d would gain nothing, and lose digits


def mean_interval(summary: Floats, error_probability: float) -> tuple[Floats, Floats]:
    """Elementwise bounds. Each end is ever on the wrong side of its mean with at most half of `error_probability`.

    `summary` holds the count, sum, sum of squares, minimum and maximum, along its first axis.
    """
    count, total, squares, least, most = summary[..., None]
    threshold = np.log(2 / (SHARES * error_probability))
    low = _lower_end(count, total, squares, least, threshold)
    return low, 1.0 - _lower_end(count, count - total, count - 2 * total + squares, 1.0 - most, threshold)


def merged(one: Floats, other: Floats) -> Floats:
    """The summary of two sets of numbers together."""
    return np.concatenate([one[:3] + other[:3], np.minimum(one[3:4], other[3:4]), np.maximum(one[4:], other[4:])])


def count_for_width(variance: Floats, half_width: Floats, error_probability: float) -> Floats:
    """Roughly the count at which the interval's half-width falls to `half_width`; ∞ if that is not positive."""
    threshold = np.log(2 / (SHARES[2] * error_probability))
    spread = 2 * variance * threshold
    with np.errstate(divide="ignore", invalid="ignore"):
        root = (np.sqrt(spread) + np.sqrt(spread + 3 * half_width * threshold)) / (2 * half_width)
    return np.where(half_width > 0, root**2, np.inf)


def _lower_end(count: Floats, total: Floats, squares: Floats, least: Floats, threshold: Floats) -> Floats:
    """The largest m that some stake rejects. The capital falls with m, so every smaller m is rejected too."""
    # Only an m below the mean can be rejected.
    depth = np.clip(1 - least * count / np.maximum(total, np.finfo(float).tiny), _SHALLOWEST, 1.0)
    penalties = (-np.log1p(-STAKES * depth) - STAKES * depth) / depth**2
    quadratic = (STAKES + penalties) * count + threshold
    linear = (STAKES + 2 * penalties) * total
    discriminant = linear**2 - 4 * quadratic * penalties * squares
    roots = (linear + np.sqrt(np.abs(discriminant))) / (2 * quadratic)
    return np.where(discriminant >= 0, roots, 0.0).max(axis=-1)
