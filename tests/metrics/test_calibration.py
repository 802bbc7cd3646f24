import numpy as np
import pytest
from scipy.stats import binomtest

from cpsval import InputError, UndefinedError
from cpsval.metrics import cal_margin, coverage_bracket, d_calibration, event_count_test
from tests.metrics.cohorts import Exponential, cohort, with_scores


def test_d_calibration_at_zero_at_one_and_on_an_edge():
    time, curves = with_scores([1, 1, 0, 0, 0.5, 0.6])
    result = d_calibration(time, [1, 0, 1, 0, 1, 0], curves, n_bins=4)
    assert result.histogram[::-1] == pytest.approx([1.25, 1.4166666666666667, 0.6666666666666666, 2.6666666666666665])
    assert (float(result), result.p_value) == pytest.approx((1.4166666666666667, 0.7016326645330282))


def test_rounding_does_not_move_a_score_off_an_edge():
    time, curves = with_scores([1 - 0.9, 0.1 + 0.2])
    assert d_calibration(time, [1, 1], curves).histogram.tolist() == [0, 1, 0, 1, 0, 0, 0, 0, 0, 0]
    time, curves = with_scores([0.1, 0.1 + 0.2, *np.array([2, 4, 5, 6, 7, 8, 9, 10]) / 10])
    assert cal_margin(time, np.ones(10), curves) == 0


def test_the_event_count_test_keeps_its_size_and_power_under_censoring():
    rng, replicates = np.random.default_rng(0), 300
    false_alarms = catches = 0
    for _ in range(replicates):
        _, time, event, rate = cohort(rng, 400, censoring_rate=2)
        false_alarms += event_count_test(time, event, Exponential(rate)).p_value <= 0.05
        catches += event_count_test(time, event, Exponential(2 * rate)).p_value <= 0.05
    assert binomtest(false_alarms, replicates, 0.05).pvalue > 0.001
    assert catches > 0.95 * replicates


@pytest.mark.parametrize(("scores", "message"), [([0.5, 0], "curve 1 is 0"), ([1, 1], "every curve is 1")])
def test_the_event_count_test_needs_finite_positive_exposure(scores, message):
    time, curves = with_scores(scores)
    with pytest.raises(UndefinedError, match=message):
        event_count_test(time, [1, 1], curves)


@pytest.mark.parametrize("test", [d_calibration, event_count_test])
def test_bad_input_is_refused(test):
    with pytest.raises(InputError, match="n_bins is 0"):
        test([1], [1], Exponential([1]), n_bins=0)
    with pytest.raises(InputError, match="Wrap it"):
        test([1], [1], np.array([[0.5]]))


def test_only_rows_censored_before_their_bound_are_in_doubt():
    time, event = [1, 2, 3, 4, 5], [1, 0, 1, 0, 1]
    assert coverage_bracket(time, event, [2, 3, 3, 4, np.inf]) == (0.4, 0.6)
    assert coverage_bracket(time, event, 3.0) == (0.6, 0.8)
    with pytest.raises(InputError, match="Lengths differ"):
        coverage_bracket(time, event, [3.0])
