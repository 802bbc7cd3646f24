import numpy as np
import pytest

from cpsval import kaplan_meier
from cpsval.core.outcomes import Outcomes
from cpsval.methods.calibrator import Predictions
from cpsval.wrapping import support
from cpsval.wrapping.support import Support

RNG = np.random.default_rng(0)
X, TRUE_TIME, NOISE = RNG.random((800, 3)), RNG.exponential(8, 800), RNG.exponential(1, 800)


def supported(X, outcomes, new=None, survived=0.0):
    """With a model that says the same of everyone."""
    fitted = Support.fit(unscored(X), outcomes, by_curves=False)
    new = X if new is None else new
    return fitted.until(fitted.follow_up(unscored(new)), survived)


def unscored(X):
    return Predictions(None, lambda: np.zeros(len(X)), lambda: X)


def seen(end):
    return Outcomes(np.minimum(TRUE_TIME, end), end >= TRUE_TIME)


def test_where_censoring_ignores_the_covariates_it_is_one_kaplan_meier_quantile():
    outcomes = seen(NOISE)
    expected = kaplan_meier(outcomes.time, ~outcomes.event).quantile(0.9)[0]
    for table in (X, X[:, :0]):
        assert set(supported(table, outcomes)) == {expected}


CHECKERBOARD = np.where((X[:, 0] > 0.5) ^ (X[:, 1] > 0.5), 0.5, 3.0)


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("end", "quantile"),
    [
        (4 * (1.1 - X[:, 0]),) * 2,
        (CHECKERBOARD,) * 2,
        (np.where(X[:, 2] < 0.3, 1, NOISE / np.log(2)), np.where(X[:, 2] < 0.3, 1, np.log2(10))),
    ],
    ids=["recruitment date", "checkerboard", "equal medians"],
)
def test_it_follows_each_subjects_own_censoring(end, quantile):
    ratio = supported(X, seen(end)) / quantile
    assert np.mean((ratio > 0.8) & (ratio < 1.2)) > 0.9


@pytest.mark.compiled
def test_the_smooth_index_does_not_blur_steps():
    end = np.exp((X[:, 0] > 0.5) + 1.0 * (X[:, 1] < 0.5))
    assert np.mean(np.abs(supported(X, seen(end)) / end - 1) < 0.03) > 0.93


@pytest.mark.parametrize("by_event", [False, True])
def test_stray_long_times_do_not_stretch_it(by_event):
    stray = np.argsort(np.argsort(X[:, 0])) < 6  # and they are alike
    for usual in (seen(1.0), Outcomes(NOISE, np.ones(800, bool))):
        outcomes = Outcomes(np.where(stray, 1000.0, usual.time), np.where(stray, by_event, usual.event))
        assert supported(X, outcomes).max() <= usual.time.max() * (1 + 1e-9)


@pytest.mark.compiled
@pytest.mark.parametrize("most_rows", [300, 1000])
def test_row_order_and_the_unit_of_time_change_nothing(most_rows, monkeypatch):
    monkeypatch.setattr(support, "_MAX_FIT_ROWS", most_rows)
    outcomes, order = seen(np.floor(5 * X[:, 0] * NOISE)), np.random.default_rng(1).permutation(800)
    until = supported(X, outcomes)
    assert np.ptp(until) > 1
    assert np.array_equal(supported(X[order], outcomes[order], X), until)
    assert np.array_equal(supported(X, Outcomes(outcomes.time / 2**40, outcomes.event)), until / 2**40)


def test_a_competing_event_is_no_censoring():
    competing = np.minimum(NOISE, 2) > TRUE_TIME / 10
    time = np.minimum(TRUE_TIME / 10, np.minimum(NOISE, 2))
    no_column = X[:, :0]
    as_events = supported(no_column, Outcomes(time, competing))
    assert np.array_equal(supported(no_column, Outcomes(time, competing & False, None, competing)), as_events)


def test_support_starts_where_rows_enter_and_stops_where_none_is_at_risk():
    entry = np.where(X[:, 0] < 0.5, 40.0, 60.0)
    outcomes = Outcomes(entry + 10, np.zeros(800, bool), entry)
    survived = np.array([0.0, 39.0, 40.0, 45.0, 55.0, 61.0, 75.0])
    assert supported(X[:, :0], outcomes, X[:7, :0], survived).tolist() == [0, 39, 50, 50, 55, 70, 75]


@pytest.mark.parametrize("event", [False, True])
@pytest.mark.parametrize("time", [[0.0], [0.0] * 40, [3.0] * 40])
def test_degenerate_cohorts_are_supported_to_their_one_time(time, event):
    rows = X[: len(time)]
    assert set(supported(rows, Outcomes(np.array(time), np.full(len(time), event)))) == {time[0]}
