"""Mondrian bins for a batch of calibration sets."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.search import count_below
from cpsval.kernels.types import Floats, Ints

# Up to here, comparing with every threshold vectorises and beats a binary search.
FEW_THRESHOLDS = 32


@kernel
def assign_bins(thresholds: Floats, score: Floats, exact: bool) -> Ints:
    """Each score's stratum, numbered through the batch. `thresholds` and `score` have a row per calibration set.

    Exact binning gives the open intervals even numbers and the threshold values odd ones.
    """
    n_thresholds = thresholds.shape[1]
    per_set = 2 * n_thresholds + 1 if exact else n_thresholds + 1
    out = np.empty(score.shape, np.int64)
    for batch in range(len(score)):
        edges, values, bins = thresholds[batch], score[batch], out[batch]
        bins[:] = batch * per_set
        if n_thresholds <= FEW_THRESHOLDS:
            for index in range(n_thresholds):
                edge = edges[index]
                on_edge = int(exact and (index == 0 or edges[index - 1] != edge))
                past_edge = 2 if exact else 1
                for row in range(len(values)):
                    bins[row] += past_edge * int(values[row] > edge) + on_edge * int(values[row] == edge)
        else:
            for row in range(len(values)):
                below = count_below(edges, 0, n_thresholds, values[row])
                bins[row] += 2 * below + int(edges[min(below, n_thresholds - 1)] == values[row]) if exact else below
    return out
