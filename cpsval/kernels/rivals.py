"""The inner loops of two rivals: Candès's weighted conformal quantiles, and the distance that KSP minimises."""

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


@kernel
def distance_from_uniform(parameters: Floats, logits: Floats, events: Floats, censored: Floats) -> float:
    """Of expit(a·logit + b)^c, where `parameters` are log a, b and log c.

    `logits` rise, and hold these shares of all rows. A censored row is spread evenly above its own value, so the
    distribution function is linear between the values, and furthest from uniform at one of them.
    """
    slope, shift, power = np.exp(parameters[0]), parameters[1], np.exp(parameters[2])
    distance = below = density = previous = 0.0
    for cell in range(len(logits)):
        value = np.exp(-power * np.logaddexp(0.0, -slope * logits[cell] - shift))
        below += density * (value - previous)
        distance = max(distance, abs(below - value), abs(below + events[cell] - value))
        below += events[cell]
        density += censored[cell] / max(1.0 - value, 1e-300)
        previous = value
    return distance
