"""A betting confidence sequence for the mean of i.i.d. numbers in [0, 1], from a summary of fixed size.

A gambler who stakes the share κ of their capital against the mean being m holds Π (1 + κy), with y = x/m − 1. At the
true mean this is a non-negative martingale, so it ever reaches 1/δ with probability at most δ (Ville's inequality).
The interval therefore holds at all sample sizes at once, under any stopping rule.

The summary does not give the capital, but it bounds it from below. The third derivative of log(1 + κy) is positive, so
among all samples with a given mean, variance and minimum, the capital is least for the one with only two values, of
which one is the minimum. This only bounds the capital that the gambler really holds, so it may use the minimum seen.
"""

import numpy as np

from cpsval.kernels.types import Floats

# Large stakes suit few replicates, and small ones many. Where replicates are few each one counts most, so the largest
# stake gets most of the error probability.
STAKES = 0.98 * 0.6 ** np.arange(18)
SHARES = np.r_[0.65, 0.7 / (np.arange(2, 19) * np.arange(3, 20))]  # they sum to less than 1
_HIGHEST_MINIMUM = 0.999  # of the mean; a higher one would gain nothing, and lose digits
_NEWTON_STEPS = 3
_LARGEST_LOG = 200.0


def lower_end(summary: Floats, error_probability: float) -> Floats:
    """Elementwise: the largest mean that some stake rejects. It is ever too high with at most `error_probability`.

    `summary` holds the count, sum, sum of squares, minimum and maximum, along its first axis.
    """
    count, total, squares, least, _ = summary[..., None]
    mean = np.maximum(total / count, 1e-100)
    # The two values and the weight of the smaller, in units of the mean.
    variance = np.clip(squares / count / mean**2 - 1, 0.0, count)
    small = np.clip(least / mean, 0.0, _HIGHEST_MINIMUM)
    large = 1 + variance / (1 - small)
    rest = (1 - small) ** 2 / (variance + (1 - small) ** 2)
    weight = 1 - rest
    # The log capital is convex and rising in log(mean / m), so each Newton step lands on an m that is rejected.
    target = -np.log(SHARES * error_probability) / count
    log_ratio = np.log1p(np.expm1(target) / STAKES)
    for _ in range(_NEWTON_STEPS):
        staked = STAKES * np.exp(log_ratio)
        worse = 1 - STAKES + staked * small
        better = 1 - STAKES + staked * large
        gap = target - weight * np.log(worse) - rest * np.log(better)
        slope = staked * (weight * small / worse + rest * large / better)
        log_ratio = np.minimum(log_ratio + gap / slope, _LARGEST_LOG)
    return np.where(log_ratio < _LARGEST_LOG, total / count * np.exp(-log_ratio), 0.0).max(axis=-1)


def upper_end(summary: Floats, error_probability: float) -> Floats:
    """As `lower_end`, from the other side."""
    count, total, squares, least, most = summary
    mirrored = np.array([count, np.maximum(count - total, 0), count - 2 * total + squares, 1 - most, 1 - least])
    return 1 - lower_end(mirrored, error_probability)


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
