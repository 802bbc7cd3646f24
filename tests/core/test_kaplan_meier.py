import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import cpsval
from cpsval.core import arrays


def test_event_at_time_zero_and_a_tie_with_a_censoring():
    outcomes = [0, -0.0, 2, 2, 2, 5], [1, 0, 1, 1, 0, 1]
    assert_allclose(cpsval.kaplan_meier(*outcomes).survival_at([0, 2, 5]), [5 / 6, 5 / 12, 0])
    assert_allclose(cpsval.kaplan_meier(*outcomes, conformal=True).survival_at([0, 2, 5]), [6 / 7, 18 / 35, 9 / 35])


@pytest.mark.parametrize("rows", [6, 98, 10_000])
def test_a_curve_that_lands_on_a_half_has_its_median_there(rows):
    time = np.arange(1, rows + 1)
    assert cpsval.kaplan_meier(time, np.ones(rows)).quantile(0.5) == [rows / 2]
    assert cpsval.kaplan_meier(time, time <= rows / 2).quantile(0.5) == [rows / 2]


@pytest.mark.parametrize(
    ("time", "event", "last"), [([2, 4, 6, 8, 9], [1, 0, 0, 0, 0], 0.8), ([3, 5, 7], [0, 0, 0], 1)]
)
def test_a_median_that_is_never_reached_is_infinite(time, event, last):
    km = cpsval.kaplan_meier(time, event)
    assert km.survival_at(np.inf) == [last]
    assert km.quantile([0.5]) == [np.inf]


def test_restricted_mean_is_the_step_area():
    assert cpsval.kaplan_meier([2, 4, 10], [1, 1, 1]).restricted_mean(10) == pytest.approx(16 / 3)
    with pytest.raises(cpsval.InputError, match="horizon is inf"):
        cpsval.kaplan_meier([2], [1]).restricted_mean(np.inf)


def test_frame_plot_and_repr():
    km = cpsval.kaplan_meier([1, 2, 3, 4], np.array([2, 1, 2, 1]) == 2)
    assert km.to_frame().to_dict("list") == {"time": [1, 3], "survival": [0.75, 0.375]}
    assert km.plot().lines[0].get_ydata()[-1] == 0.375
    assert repr(km) == "<Kaplan–Meier: 4 rows, median 3>"


@pytest.mark.parametrize(
    ("time", "event", "message"),
    [
        ([4, -3, 7], [1, 1, 0], "time is -3.0 at row 1"),
        ([4, np.nan, 7], [1, 1, 0], "time is nan at row 1"),
        ([4, None, 7], [1, 1, 0], "time is nan at row 1"),
        ([4, np.inf, np.inf], [1, 1, 0], r"time is inf at row 1 \(2 rows"),
        (np.ma.masked_equal([4, 5, 7], 5), [1, 1, 0], "time is nan at row 1"),
        ([4, 5, 7], [1, np.nan, 0], "event is nan at row 1"),
        ([4, 5, 7], pd.Series([True, None, False], dtype="boolean"), "event is nan at row 1"),
        ([4, 5, 7], [2, 1, 2], "event is 2.0 at row 0.*event_value"),
        ([4, 5], ["dead", "alive"], "dead.*event_value"),
        ([4, 5, 7], [1, 0], "time has 3, event has 2"),
        ([], [], "empty"),
        ([[1, 2], [3, 4]], [1, 1], "one-dimensional"),
        (pd.to_timedelta([1, 2], "D"), [1, 1], "plain numbers"),
        (pd.Series([1, 2], [0, 1]), pd.Series([1, 0], [1, 0]), "different pandas indexes"),
    ],
)
def test_bad_outcomes_name_their_cause(time, event, message):
    with pytest.raises(ValueError, match=message):
        cpsval.kaplan_meier(time, event)


def test_input_past_the_size_limit_is_refused_before_it_is_copied():
    huge = np.broadcast_to(1.0, arrays.MAX_ROWS + 1)
    with pytest.raises(cpsval.InputError, match="past the limit"):
        cpsval.kaplan_meier(huge, huge)


def test_inputs_are_left_unchanged_and_may_be_columns():
    frame = pd.DataFrame({"time": [3.0, 1.0, 2.0], "event": [True, False, True]})
    assert cpsval.kaplan_meier(frame[["time"]], frame["event"]).quantile(0.5) == [2]
    assert frame["time"].tolist() == [3, 1, 2]
