import numpy as np
import pytest

from cpsval import CSDiPOT, SurvivalCurves, metrics


@pytest.mark.parametrize(("calibration_rows", "strictly_rising"), [(80, True), (4, False)])
def test_antolini_c_of_mapped_curves_is_that_of_their_values(calibration_rows, strictly_rising):
    rng, grid = np.random.default_rng(0), np.linspace(0.05, 3, 60)
    shape, scale = rng.uniform(0.5, 2, (2, 80, 1))
    curves, time = SurvivalCurves(grid, np.exp(-((grid / scale) ** shape))), rng.choice(grid, 80)
    event, rows = np.ones(80, bool), slice(calibration_rows)
    mapped = CSDiPOT(9).fit(curves[rows], time[rows], event[rows]).transform(curves)
    assert (mapped.in_same_order is curves) == strictly_rising
    assert metrics.antolini_c(time, event, mapped) == metrics.antolini_c(
        time, event, SurvivalCurves(grid, mapped.survival)
    )
