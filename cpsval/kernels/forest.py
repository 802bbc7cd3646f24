"""Prediction from a forest whose nodes lie in shared arrays, and whose leaves are their own children."""

import numpy as np

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Floats, Ints


@kernel
def average_leaves(
    X: Floats, roots: Ints, feature: Ints, threshold: Floats, children: Ints, depth: int, values: Floats
) -> Floats:
    """The mean over trees of the row of `values` at each subject's leaf. Node n has children[2n] and [2n + 1]."""
    out = np.zeros((len(X), values.shape[1]))
    nodes = np.empty(len(roots), np.uint64)
    for row in range(len(X)):
        for tree in range(len(roots)):
            nodes[tree] = roots[tree]
        # Descending all trees level by level lets the processor overlap their loads.
        for _ in range(depth):
            for tree in range(len(roots)):
                node = nodes[tree]
                right = X[row, np.uint64(feature[node])] > threshold[node]
                nodes[tree] = children[node + node + np.uint64(right)]
        total = out[row]
        for tree in range(len(roots)):
            leaf = values[nodes[tree]]
            for column in range(len(total)):
                total[column] += leaf[column]
        for column in range(len(total)):
            total[column] /= len(roots)
    return out
