import numpy as np
import pytest

from cpsval import SurvivalCurves
from cpsval.wrapping.shrinkage import ShrunkCurves

GRID = np.linspace(0.01, 6, 200)
CALIBRATED = SurvivalCurves(GRID, np.tile(np.exp(-GRID), (3, 1)))
RATES = np.array([[0.3], [1.02], [3.0]])


def test_a_small_change_is_dropped_and_a_large_one_loses_a_standard_error():
    curves = ShrunkCurves(CALIBRATED, SurvivalCurves(GRID, np.exp(-RATES * GRID)), 100)
    np.testing.assert_allclose(curves.survival_at([-np.log(0.5)])[:, 0], [0.55, 0.5**1.02, 0.45], atol=2e-4)


@pytest.mark.parametrize("interpolation", ["linear", "step"])
@pytest.mark.parametrize("survived", [0.0, 0.7])
def test_quantiles_are_the_first_times_at_which_the_curves_reach_their_levels(interpolation, survived):
    own = SurvivalCurves(GRID, np.exp(-RATES * GRID), interpolation)
    curves, times = ShrunkCurves(CALIBRATED, own, 100).given(survived), np.linspace(0, 7, 7001)
    levels, survival = np.array([0.001, 0.1, 0.5, 0.9, 0.99, 0.999]), curves.survival_at(times)
    first = np.where(survival[:, :, None] <= 1 - levels, times[:, None], np.inf).min(axis=1)
    np.testing.assert_allclose(curves.quantile(levels), first, atol=0.0011)
    assert (np.diff(survival) <= 0).all()
