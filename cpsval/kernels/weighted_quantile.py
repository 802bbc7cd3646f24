"""Weighted conformal quantiles for a batch of calibration sets."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.search import count_below
from cpsval.kernels.types import ROUNDING, Floats


@kernel
def weighted_quantiles(scores: Floats, cumulative: Floats, test_weights: Floats, confidence: float) -> Floats:
    """The first of a set's rising `scores` whose `cumulative` weight reaches `confidence` of the total, or ∞.

    The total includes the test row's own weight.
    """
    out = np.empty_like(test_weights)
    size = scores.shape[1]
    for batch in range(len(out)):
        weights = cumulative[batch]
        for row in range(test_weights.shape[1]):
            needed = confidence * (weights[-1] + test_weights[batch, row]) * (1.0 - ROUNDING)
            rank = count_below(weights, 0, size, needed)
            out[batch, row] = scores[batch, rank] if rank < size else np.inf
    return out
