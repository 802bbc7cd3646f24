"""The pool of scores Ŝ(Y|X), in which a censored row is spread evenly over [0, its score].

With R copies of each row and R → ∞, its distribution function is H(u) = mean of δ·1{s ≤ u} + (1 − δ)·min(1, u/s).
"""

import numpy as np

from cpsval.kernels import pooled_scores as kernels
from cpsval.kernels.product_limit import pack
from cpsval.kernels.types import ROUNDING, Bools, Floats, Keys

MAX_REPEATS = 1_000_000
_UNIFORM = np.array([0.0, 1.0])


def pooled_ranks(levels: Floats, size: int) -> Floats:
    """⌈level·(size + 1)⌉, clipped to the pool."""
    return np.clip(np.ceil((levels - ROUNDING) * (size + 1)), 1, size)


def sorted_pool(score: Floats, event: Bools) -> Keys:
    keys = pack(score.reshape(-1), event.reshape(-1)).reshape(score.shape)
    keys.sort()
    return keys


def pooled_quantiles(score: Floats, event: Bools, levels: Floats, repeats: int | None) -> Floats:
    """The pool's value at each of the rising `levels`, for each row of scores: (calibration sets, levels)."""
    rows = score.shape[1]
    keys = sorted_pool(score, event)
    if repeats is None:
        return kernels.limit_quantiles(keys, (levels + ROUNDING) * rows)
    ranks = pooled_ranks(levels, rows * repeats)
    # No row's count of copies is more than 1 from its limit, so the limit brackets each answer.
    lows = np.nextafter(kernels.limit_quantiles(keys, (ranks - rows - 2) / repeats), -1.0)
    widths = kernels.limit_quantiles(keys, (ranks + rows + 1) / repeats) - lows
    order = np.argsort(event, kind="stable")  # makes the search's branch predictable
    score, share = np.take_along_axis(score, order, 1), np.take_along_axis(score * ~event, order, 1)
    origin, out = np.zeros(rows), np.empty(lows.shape)
    for at in np.ndindex(out.shape):
        pool = score[at[0]], origin, share[at[0]], _UNIFORM, _UNIFORM, repeats
        out[at] = kernels.select(*pool, float(ranks[at[1]]), float(lows[at]), float(widths[at]))
    return out
