"""Each metric against its naive twin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpsval import UndefinedError, metrics
from cpsval.metrics.curves.slab import worst_slab
from tests.metrics.cohorts import Exponential, cohort, column, outcomes, predictions, with_scores
from tests.naive import metrics as naive


def assert_agrees(expected, metric, *arguments):
    if expected is None:
        with pytest.raises(UndefinedError):
            metric(*arguments)
    else:
        assert metric(*arguments) == pytest.approx(expected, abs=1e-11)


@given(outcomes(most=40), st.data())
def test_harrell_c(sample, data):
    values = st.sampled_from([-np.inf, -2.0, -1 - 2**-52, -1.0, -0.0, 0.0, 5e-324, 1.0, 1 + 2**-52, np.inf])
    risk = column(data.draw, values | st.floats(-9, 9), len(sample[0]))
    assert_agrees(naive.harrell_c(*sample, risk), metrics.harrell_c, *sample, risk)


@given(predictions())
def test_antolini_c(predicted):
    assert_agrees(naive.antolini_c(*predicted), metrics.antolini_c, *predicted)


@given(predictions(), st.none() | outcomes(), st.sampled_from([0.0, 0.5, 1.0, 2.25, 3.0, 7.0, 9.0]))
def test_brier_score(predicted, train, at):
    expected = naive.brier_score(*predicted, at, train or predicted[:2])
    assert_agrees(expected, metrics.brier_score, *predicted, at, train)


@given(predictions(), st.integers(0, 1))
def test_integrated_brier_score_on_the_grid(predicted, first):
    times = predicted[2].grid[first:]
    scores = [naive.brier_score(*predicted, at, predicted[:2]) for at in times]
    assert_agrees(np.trapezoid(scores, times) / np.ptp(times), metrics.integrated_brier_score, *predicted, times)


@given(outcomes(), st.none() | outcomes(), st.booleans(), st.data())
def test_mae_po(sample, train, weighted, data):
    predicted = column(data.draw, st.floats(0, 20), len(sample[0]))
    defined = sample[1].all() or (train or sample)[1].any()
    expected = naive.mae_po(*sample, predicted, train, weighted) if defined else None
    assert_agrees(expected, metrics.mae_po, *sample, predicted, train, weighted)


@given(predictions(), st.integers(2, 20))
def test_d_calibration_and_cal_margin(predicted, n_bins):
    time, event, curves = predicted
    scores = curves.survival_at_each(time)
    histogram = metrics.d_calibration(*predicted, n_bins).histogram
    assert histogram == pytest.approx(naive.d_calibration_histogram(scores, event, n_bins), abs=1e-11)
    assert metrics.cal_margin(*predicted) == pytest.approx(naive.cal_margin(scores, event), abs=1e-13)


@given(outcomes(), st.integers(1, 12), st.data())
def test_event_counts(sample, n_bins, data):
    event = np.append(sample[1], True)
    scores = np.append(column(data.draw, st.sampled_from([0.01, 0.25, 0.5, 0.9, 1.0]), len(event) - 1), 0.5)
    time, curves = with_scores(scores)
    result, (observed, expected) = (
        metrics.event_count_test(time, event, curves, n_bins),
        naive.event_counts(scores, event, n_bins),
    )
    assert result.observed.tolist() == observed.tolist()
    assert result.expected == pytest.approx(expected)


@given(
    st.integers(1, 90), st.sampled_from([0.01, 0.33, 0.9]), st.booleans(), st.sampled_from([1, 4]), st.integers(0, 999)
)
def test_worst_slab(rows, min_share, discrete, hazard_error, seed):
    rng = np.random.default_rng(seed)
    X, time, event, rate = cohort(rng, rows)
    X = np.sign(X) if discrete else X
    scores, directions = Exponential(hazard_error * rate).survival_at_each(time), rng.standard_normal((3, 3))
    inside = worst_slab(X, scores, event, directions, min_share).contains(X)
    assert inside.mean() >= min_share
    expected = naive.worst_slab(X, scores, event, directions, min_share)[0]
    assert naive.cal_margin(scores[inside], event[inside]) == pytest.approx(expected, abs=1e-13)
