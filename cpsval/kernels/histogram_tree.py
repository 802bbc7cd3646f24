"""A shallow regression tree on binned columns, which splits only where chance cannot explain the difference.

Node n has the children 2n and 2n + 1, and the root is 1. A node that is not split sends every row to the left.
"""

import numpy as np
from numpy.typing import NDArray

from cpsval.kernels.compile import kernel
from cpsval.kernels.types import Floats, Ints

DEPTH = 3
LEAVES = 1 << DEPTH
BINS = 64
Codes = NDArray[np.uint8]


@kernel
def bin_columns(X: Floats, edges: Floats) -> Codes:
    """How many of its column's BINS − 1 sorted edges lie below each value."""
    codes = np.empty(X.shape, np.uint8)
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            below, step = 0, BINS // 2
            while step:
                below += step * (edges[column, below + step - 1] < X[row, column])
                step //= 2
            codes[row, column] = below
    return codes


@kernel
def grow(codes: Codes, target: Floats, least_rows: int, least_evidence: float) -> tuple[Ints, Ints, Ints]:
    """Each node's column and last bin on the left, and each row's leaf. A split's evidence is rows × R²."""
    rows, columns = codes.shape
    column_of, cut_of = np.zeros(LEAVES, np.int64), np.full(LEAVES, BINS, np.int64)
    node = np.ones(rows, np.int64)
    for level in range(DEPTH):
        first = 1 << level
        if level == 0 or cut_of[first // 2 : first].min() < BINS:
            histograms, squares = np.zeros((first, columns, BINS, 2)), np.zeros(first)
            for row in range(rows):
                own, value = node[row] - first, target[row]
                squares[own] += value * value
                for column in range(columns):
                    histograms[own, column, codes[row, column], 0] += 1.0
                    histograms[own, column, codes[row, column], 1] += value
            for own in range(first):
                split = _best_split(histograms[own], squares[own], least_rows, least_evidence)
                column_of[first + own], cut_of[first + own] = split
        for row in range(rows):
            node[row] = 2 * node[row] + (codes[row, column_of[node[row]]] > cut_of[node[row]])
    return column_of, cut_of, node - LEAVES


@kernel
def _best_split(histogram: Floats, squares: float, least_rows: int, least_evidence: float) -> tuple[int, int]:
    rows, total = histogram[0, :, 0].sum(), histogram[0, :, 1].sum()
    best_column, best_cut = 0, BINS
    if rows < 2 * least_rows:
        return best_column, best_cut
    mean = total / rows
    # The floor keeps rounding from splitting a constant target.
    best = least_evidence * max(squares / rows - mean * mean, 1e-9) / rows
    for column in range(len(histogram)):
        left, excess = 0.0, 0.0
        for cut in range(BINS - 1):
            left += histogram[column, cut, 0]
            excess += histogram[column, cut, 1] - mean * histogram[column, cut, 0]
            if least_rows <= left <= rows - least_rows and excess * excess > best * left * (rows - left):
                # The margin leaves a tie, as across empty bins, with its first cut.
                best, best_column, best_cut = (1 + 1e-12) * excess * excess / (left * (rows - left)), column, cut
    return best_column, best_cut


@kernel
def multiply_leaves(X: Floats, columns: Ints, thresholds: Floats, factors: Floats) -> Floats:
    """The product over trees of the factor at each subject's leaf. The other arguments have a row per tree."""
    product = np.ones(len(X))
    for row in range(len(X)):
        for tree in range(len(factors)):
            node = 1
            for _ in range(DEPTH):
                node = 2 * node + (X[row, columns[tree, node]] > thresholds[tree, node])
            product[row] *= factors[tree, node - LEAVES]
    return product
