"""The sums behind the Brier score."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Bools, Floats


@kernel
def event_weights(time: Floats, event: Bools, steps: Floats, followed: Floats) -> Floats:
    """1/G(Y−) for events and 0 for other rows. G is `followed[j]` once j of its `steps` have passed.

    All the binary searches advance together, so that none waits for its last read.
    """
    passed, size = np.zeros(len(time), np.uint32), len(followed)
    while size > 1:
        half = size >> 1
        middles = steps[half - 1 :]
        for row in range(len(time)):
            passed[row] += half * int(middles[passed[row]] < time[row])
        size -= half
    return np.where(event, 1.0 / followed[passed], 0.0)


@kernel
def add_squared_errors(time: Floats, weight: Floats, survival: Floats, horizons: Floats, sums: Floats) -> None:
    """At each horizon, add the survivors' squared errors to `sums[0]`, and the others', weighted, to `sums[1]`.

    The first columns of `survival` are at the horizons.
    """
    alive, dead = sums[0], sums[1]
    for row in range(len(time)):
        observed, own_weight, curve = time[row], weight[row], survival[row]
        for column in range(len(horizons)):
            value, survives = curve[column], observed > horizons[column]
            if_alive, if_dead = (1.0 - value) * (1.0 - value), own_weight * value * value
            alive[column] += if_alive if survives else 0.0
            dead[column] += 0.0 if survives else if_dead


@kernel
def add_weighted_errors(
    time: Floats,
    event: Bools,
    entry: Floats,
    weight: Floats,
    survival: Floats,
    followed: Floats,
    horizons: Floats,
    sums: Floats,
) -> None:
    """Add squared errors at each horizon: by `weight` once a row has left, and over `followed` while it is at risk.

    `followed` has one row for all, or one each.
    """
    for row in range(len(time)):
        curve, chance, truth = survival[row], followed[min(row, len(followed) - 1)], 1.0 - int(event[row])
        for column in range(len(horizons)):
            value, horizon = curve[column], horizons[column]
            if_there, if_left = (1.0 - value) ** 2 / chance[column], weight[row] * (truth - value) ** 2
            sums[column] += if_left if time[row] <= horizon else if_there if entry[row] <= horizon else 0.0
