"""Survival curves of a censored quantile regression forest."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Bools, Floats, Ints


@kernel
def weighted_curves(leaves: Ints, starts: Ints, members: Ints, event: Bools, passed: Ints, n_neighbours: int) -> Floats:
    """Σ w·1{Y > t} / G(t) for each row of `leaves`, never rising, and flat once G is 0.

    Leaf k holds the training rows members[starts[k]:starts[k + 1]]. Those rows are numbered in order of time, events
    first, and passed[j] of them lie at or before the grid's time j.
    """
    out = np.empty((len(leaves), len(passed)))
    weight = np.empty(len(event))
    for subject in range(len(leaves)):
        weight[:] = 0.0
        for leaf in leaves[subject]:
            share = 1.0 / ((starts[leaf + 1] - starts[leaf]) * leaves.shape[1])
            for slot in range(starts[leaf], starts[leaf + 1]):
                weight[members[slot]] += share
        positive = weight[weight > 0.0]
        spare = max(0, len(positive) - n_neighbours)
        # The slack keeps weights that differ only by the order of their sums together.
        lightest = np.partition(positive, spare)[spare] * (1.0 - 1e-9)
        at_risk = np.sum(positive >= lightest)
        mass, uncensored, level, row = 1.0, 1.0, 1.0, 0
        for column in range(len(passed)):
            while row < passed[column]:
                mass -= weight[row]
                if weight[row] >= lightest:
                    uncensored *= 1.0 if event[row] else 1.0 - 1.0 / at_risk
                    at_risk -= 1
                row += 1
            if uncensored > 0.0:
                level = min(level, max(mass, 0.0) / uncensored)
            out[subject, column] = level
    return out
