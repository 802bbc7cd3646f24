"""Piecewise-linear maps from values to levels. A row of K + 1 rising knots reaches the levels 0, 1/K, ..., 1."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.search import count_below
from cpsval.kernels.types import ROUNDING, Floats, Ints


@kernel
def level_of(knots: Floats, group: Ints, values: Floats) -> Floats:
    """The level of each value under its row's map: the lowest one, where knots are tied."""
    out = np.empty((len(group), values.shape[1]))
    flat, steps = knots.reshape(-1), knots.shape[1] - 1
    for row in range(len(group)):
        start = group[row] * (steps + 1)
        for column in range(values.shape[1]):
            value = values[min(row, len(values) - 1), column]
            passed = count_below(flat, start, steps, value - ROUNDING * abs(value))
            lower, upper = flat[start + max(passed - 1, 0)], flat[start + passed]
            short = (upper - value) / (upper - lower) if passed > 0 and value < upper else 0.0
            out[row, column] = (passed - short) / steps
    return out


@kernel
def value_at(knots: Floats, group: Ints, levels: Floats) -> Floats:
    """The largest value that each row's map sends to at most each level."""
    out = np.empty((len(group), levels.shape[1]))
    steps = knots.shape[1] - 1
    for row in range(len(group)):
        for column in range(levels.shape[1]):
            place = min(1.0, max(0.0, levels[min(row, len(levels) - 1), column])) * steps
            passed = int(place + ROUNDING * steps)
            value = knots[group[row], passed]
            if place - passed > ROUNDING * steps and value > -np.inf:
                upper = knots[group[row], passed + 1]
                value = min(upper, value + (place - passed) * (upper - value))
            out[row, column] = value
    return out
