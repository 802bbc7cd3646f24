import numpy as np
import pytest

from cpsval import InputError, SurvivalCurves, UndefinedError
from cpsval.metrics import brier_score, integrated_brier_score
from tests.metrics.cohorts import Exponential, cohort
from tests.naive import metrics as naive


def test_no_score_where_the_censoring_curve_is_zero_and_someone_survives():
    curves = SurvivalCurves([2.5, 5], [[0.2, 0.1], [0.6, 0.3], [0.9, 0.2]])
    arguments, train = ([1, 3, 6], [1, 1, 0], curves), ([1, 2, 3, 4], [1, 0, 1, 0])
    assert brier_score(*arguments, [2.5], train) == pytest.approx([0.09833333333333333])
    with pytest.raises(UndefinedError, match=r"undefined at time 5.*from time 4"):
        brier_score(*arguments, [2.5, 5], train)


def test_an_event_tied_with_a_censoring_is_weighed_by_the_left_limit():
    outcomes = [2, 2, 4, 6], [1, 0, 1, 1]
    assert brier_score(*outcomes, SurvivalCurves([3], [[0.5]] * 4), [3], outcomes) == pytest.approx([0.25])


def test_a_transposed_matrix_is_recognised():
    survival = np.array([[0.6, 0.9], [0.3, 0.5], [0.1, 0.4]])
    with pytest.raises(InputError, match="transposed"):
        brier_score([1, 4], [1, 1], SurvivalCurves([1, 2, 3], survival), [1, 2, 3])
    curves = SurvivalCurves([1, 2, 3], survival.T)
    assert brier_score([1, 4], [1, 1], curves, [1, 2, 3]) == pytest.approx([0.185, 0.17, 0.185])
    assert brier_score([1, 4], [1, 1], curves, [2, 3, 2, 1]) == pytest.approx([0.17, 0.185, 0.17, 0.185])


@pytest.mark.compiled
def test_the_weights_undo_independent_censoring():
    rng, times = np.random.default_rng(0), np.linspace(0.1, 2, 20)
    _, time, event, rate = cohort(rng, 50_000)
    truth = Exponential(rate).survival_at(times)
    expected = np.mean(truth * (1 - truth), axis=0)
    assert brier_score(time, event, Exponential(rate), times) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(
    ("metric", "times", "train", "message"),
    [
        (brier_score, [], None, "times is empty"),
        (brier_score, [np.inf], None, "times is inf at row 0"),
        (brier_score, [1], [1, 2, 3], "train is not a pair"),
        (brier_score, [1], ([1, -2], [1, 1]), "In train: time is -2.0 at row 1"),
        (integrated_brier_score, [1], None, "at least two"),
        (integrated_brier_score, [2, 1], None, "times is 1.0 at row 1"),
    ],
)
def test_bad_input_is_refused(metric, times, train, message):
    with pytest.raises(InputError, match=message):
        metric([1, 2], [1, 0], Exponential([1, 1]), times, train)


def test_long_ties_of_events_and_censorings_give_the_right_weights():
    _, time, event, rate = cohort(np.random.default_rng(1), 300)
    arguments = np.ceil(2 * time) / 2, event, Exponential(rate)
    assert brier_score(*arguments, 1.5) == pytest.approx([naive.brier_score(*arguments, 1.5, arguments[:2])])
