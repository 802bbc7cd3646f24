import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cpsval
from cpsval import InputError, SurvivalCurves
from cpsval.core.curves.base import check_curves
from cpsval.core.curves.parametric import LogNormalCurves


def test_a_grid_that_does_not_start_at_zero():
    step, linear = SurvivalCurves([2, 4], [0.8, 0.4], "step"), SurvivalCurves([2, 4], [0.8, 0.4])
    assert_allclose(step.survival_at(range(6)), [[1, 1, 0.8, 0.8, 0.4, 0.4]])
    assert_allclose(linear.survival_at(range(6)), [[1, 0.9, 0.8, 0.6, 0.4, 0.4]])
    assert (step.quantile(0.5)[0, 0], linear.quantile(0.5)[0, 0]) == (4, 3.5)
    assert_allclose([step.restricted_mean(5), linear.restricted_mean(5)], [[4.0], [3.4]])
    assert_allclose([linear.lower_bound(0.9), linear.upper_bound(0.9)], [[1], [np.inf]])


@pytest.mark.parametrize(
    ("grid", "survival", "message"),
    [
        ([0, 1, 2, 3], [[1, 0.9, 0.8, 0.7], [1, 0.45, 0.7, 0.6]], "rises from 0.45 to 0.7 in curve 1 at time 2"),
        ([0, 1, 2], [[1, 1.05, 0.9]], "1.05 in curve 0 at time 1"),
        ([1, 2], [[0.5, np.nan]], "nan in curve 0 at time 2"),
        ([1, 2], [[0.5, -0.1]], "-0.1 in curve 0"),
        ([1, 2, 3], [[0.6, 0.9], [0.3, 0.5], [0.1, 0.4]], "looks transposed"),
        ([1, 2], [[0.6, 0.9], [0.3, 0.5]], "may be transposed"),
        ([2, 1], [[0.9, 0.8]], "rise strictly"),
        ([1, np.inf], [[0.9, 0.8]], "finite"),
        ([], [[]], "empty"),
        (np.arange(9), 0.5 + np.arange(9)[None] * 2e-7, "rises"),
    ],
)
def test_bad_curves_name_their_cause(grid, survival, message):
    with pytest.raises(InputError, match=message):
        SurvivalCurves(grid, survival)


def test_a_rise_within_rounding_is_flattened():
    curves = SurvivalCurves([1, 2, 3, 4], [[1 + 1e-15, 0.5, 0.5 + 1e-12, -1e-16]])
    assert curves.survival.tolist() == [[1, 0.5, 0.5, 0]]


def test_curves_keep_and_check_a_pandas_index():
    frame = pd.DataFrame([[0.9, 0.5], [0.8, 0.1], [0.7, 0.6]], index=list("abc"), columns=[1.0, 2.0])
    curves = SurvivalCurves(frame.columns, frame)
    pd.testing.assert_frame_equal(curves[[2, 0]].to_frame(), frame.iloc[[2, 0]], check_names=False)
    assert_allclose(curves.survival_at_each(pd.Series([1, 2, 0], list("abc"))), [0.9, 0.1, 1])
    with pytest.raises(InputError, match="different pandas indexes"):
        curves.survival_at_each(pd.Series([1, 2, 0], list("cba")))


def test_arguments_are_checked():
    curves = SurvivalCurves([1, 2], [[0.9, 0.5], [0.8, 0.1], [0.7, 0.6]])
    for call, message in [
        (lambda: curves.quantile(50), "between 0 and 1"),
        (lambda: curves.survival_at(-1), "at least 0"),
        (lambda: curves.lower_bound(90), "confidence is 90"),
        (lambda: SurvivalCurves([1], [[1]], "steps"), "Did you mean 'step'"),
        (lambda: check_curves(np.ones((2, 2))), "Wrap it"),
        (lambda: check_curves(curves, [1, 2]), "looks transposed"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_curves_without_knots_can_be_tabulated_and_drawn():
    curves = LogNormalCurves(np.zeros(60), 1.0)
    assert curves.survival.shape == (60, len(curves.grid))
    assert len(curves.plot(max_curves=7).lines) == 7
    assert "60 subjects" in repr(curves)


def test_the_package_lists_its_names_and_refuses_others():
    assert all(getattr(cpsval, name) for name in dir(cpsval))
    with pytest.raises(AttributeError):
        cpsval.nothing  # noqa: B018
