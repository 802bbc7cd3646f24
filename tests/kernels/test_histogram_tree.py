import numpy as np
import pytest

from cpsval.kernels.histogram_tree import BINS, LEAVES, bin_columns, grow, multiply_leaves
from tests.naive.histogram_tree import leaves


@pytest.mark.parametrize("seed", range(3))
def test_binning_growing_and_predicting_agree_with_the_obvious_way(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 9, (150, 3)).astype(float)
    edges = np.sort(rng.integers(0, 9, (3, BINS - 1)).astype(float))
    codes = bin_columns(X, edges)
    assert np.array_equal(codes.T, [np.searchsorted(*pair) for pair in zip(edges, X.T, strict=True)])
    target = X[:, 0] * (X[:, 1] > 3) + rng.normal(size=150)
    columns, cuts, leaf = grow(codes, target, 8, 7.0)
    assert np.array_equal(leaf, leaves(codes, target, 8, 7.0))
    assert 2 < len(set(leaf)) < LEAVES
    thresholds = np.where(cuts < BINS, edges[columns, cuts.clip(max=BINS - 2)], np.inf)
    assert np.array_equal(multiply_leaves(X, columns[None], thresholds[None], np.arange(8.0)[None]), leaf)
