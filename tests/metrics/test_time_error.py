import numpy as np
import pytest

from cpsval import InputError, SurvivalCurves, UndefinedError, kaplan_meier
from cpsval.metrics import finite_median, mae_po
from tests.metrics.cohorts import Exponential

OUTCOMES = [2, 4, 6, 10], [1, 0, 1, 1]


@pytest.mark.parametrize("train", [None, OUTCOMES])
def test_pseudo_times_come_from_the_step_area(train):
    assert mae_po(*OUTCOMES, [3, 5, 5, 9], train, weighted=False) == pytest.approx(1.5)
    assert mae_po(*OUTCOMES, [2, 8, 6, 10], train) == pytest.approx(0)


def test_a_censored_row_weighs_the_chance_of_an_earlier_event():
    assert mae_po(*OUTCOMES, [3, 5, 5, 9]) == pytest.approx((3 + 0.25 * 3) / 3.25)


def test_curves_are_scored_by_their_medians():
    assert mae_po(*OUTCOMES, Exponential(np.log(2) / np.array([3, 5, 5, 9])), weighted=False) == pytest.approx(1.5)


def test_a_short_curve_goes_on_along_the_tail_line():
    assert finite_median(SurvivalCurves([2, 4], [[0.8, 0.4], [0.9, 0.8]])) == pytest.approx([3.5, 10])
    assert finite_median(kaplan_meier([2, 4, 6, 8, 9], [1, 0, 0, 0, 0]).curves()) == pytest.approx([22.5])


def test_a_curve_that_stays_at_one_has_no_median():
    with pytest.raises(UndefinedError, match="Curve 1 stays at 1"):
        finite_median(SurvivalCurves([2], [[0.8], [1.0]]))


def test_no_weight_is_a_named_error():
    with pytest.raises(UndefinedError, match="weighs 0"):
        mae_po([1], [0], [3], train=OUTCOMES)


def test_infinite_predictions_are_refused():
    with pytest.raises(InputError, match=r"predicted is inf at row 1.*Pass the curves"):
        mae_po(*OUTCOMES, [1, np.inf, 2, 3])
