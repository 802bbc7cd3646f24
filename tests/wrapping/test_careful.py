import numpy as np
import pytest

from cpsval import SurvivalCurves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.careful import Care, CarefulCurves

GRID = np.linspace(0.01, 6, 200)
CALIBRATED = SurvivalCurves(GRID, np.tile(np.exp(-GRID), (3, 1)))
RATES = np.array([[0.3], [1.02], [3.0]])
CARE = Care.fit(CALIBRATED[np.zeros(100, int)], Outcomes(-np.log(np.arange(1, 101) / 101), np.ones(100, bool)))


def test_a_small_change_is_dropped_and_a_large_one_loses_a_standard_error():
    curves = CarefulCurves(CALIBRATED, SurvivalCurves(GRID, np.exp(-RATES * GRID)), CARE)
    np.testing.assert_allclose(curves.survival_at([-np.log(0.5)])[:, 0], [0.55, 0.5**1.02, 0.45], atol=2e-4)
    # The hopeful model gains nothing in its lower bound, nor the gloomy one in its upper.
    assert curves.lower_bound()[0] <= -np.log(0.9) + 1e-3
    assert curves.upper_bound()[2] >= -np.log(0.1) - 1e-3


@pytest.mark.parametrize("interpolation", ["linear", "step"])
@pytest.mark.parametrize("survived", [0.0, 0.7])
def test_quantiles_are_the_first_times_at_which_the_curves_reach_their_levels(interpolation, survived):
    own = SurvivalCurves(GRID, np.exp(-RATES * GRID), interpolation)
    curves, times = CarefulCurves(CALIBRATED, own, CARE).given(survived), np.linspace(0, 7, 7001)
    levels, survival = np.array([0.001, 0.1, 0.5, 0.9, 0.99, 0.999]), curves.survival_at(times)
    first = np.where(survival[:, :, None] <= 1 - levels, times[:, None], np.inf).min(axis=1)
    np.testing.assert_allclose(curves.quantile(levels), first, atol=0.0011)
    assert (np.diff(survival) <= 0).all()
