import numpy as np
import pytest

from cpsval.core.pooled_scores import pooled_quantiles
from cpsval.kernels.binning import FEW_THRESHOLDS, assign_bins


@pytest.mark.parametrize("ties", [2, FEW_THRESHOLDS + 1])
def test_a_repeated_threshold_is_one_odd_bin(ties):
    bins = assign_bins(np.ones((1, ties)), np.array([[0.0, 1.0, 2.0]]), True)
    assert bins.tolist() == [[0, 1, 2 * ties]]


def test_a_pooled_quantile_is_one_of_the_copies_to_the_last_bit():
    levels = np.arange(1, 6) / 6
    quantiles = pooled_quantiles(np.array([[1.0]]), np.array([[False]]), levels, 5)
    assert quantiles.tolist() == [[0.0, 0.25, 0.5, 0.75, 1.0]]
