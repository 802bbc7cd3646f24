import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cpsval import InputError, MondrianCPS


def uncensored(time, **options):
    return MondrianCPS(**options).fit(np.zeros(len(time)), time, np.ones(len(time)))


def test_too_few_rows_give_trivial_bounds_not_the_sample_extremes():
    cps = uncensored([3, 5, 8, 13])
    assert_allclose(cps.predict([0]).survival, [[0.8, 0.6, 0.4, 0.2]])
    assert [cps.upper_bound([0], level)[0] for level in (0.5, 0.8, 0.9)] == [8, 13, np.inf]
    assert [cps.lower_bound([0], level)[0] for level in (0.5, 0.8, 0.9)] == [5, 3, 0]


@pytest.mark.parametrize("rows", [24, 49, 99])
def test_rounding_never_moves_a_rank(rows):
    cps = uncensored(np.arange(1, rows + 1))
    for percent in range(4, 97):
        assert cps.upper_bound([0], percent / 100) == [-(-percent * (rows + 1) // 100)]
        assert cps.lower_bound([0], 1 - percent / 100) == [percent * (rows + 1) // 100]
    assert cps.upper_bound([0], np.float32(0.28)) == [28 * (rows + 1) // 100]


@pytest.mark.parametrize("score", [[2, 2, 2, 2, 2, 2, 7, 9], [5] * 8])
def test_tied_scores_leave_empty_bins_that_promise_nothing(score):
    cps = MondrianCPS(4).fit(score, range(1, 9), [1, 1, 0, 1, 1, 0, 1, 1])
    assert (cps.p_value([-100], 3), cps.p_value([-100], 3, "lower")) == ([1], [1])
    assert (cps.lower_bound([-100]), cps.upper_bound([-100])) == ([0], [np.inf])
    assert cps.p_value([score[0]], 3) < 1


def test_smoothing_is_seeded_at_fit_and_advances_across_calls():
    one, other = (uncensored([1, 2, 2, 3], random_state=5) for _ in range(2))
    score = np.zeros(500)
    first, second = one.p_value(score, 2, smooth=True), one.p_value(score, 2, smooth=True)
    assert_allclose(other.p_value(score, 2, "lower", smooth=True), 1 - first)
    assert not np.array_equal(first, second)
    assert_allclose([first.min(), first.max()], [0.2, 0.8], atol=0.01)


@pytest.mark.parametrize(("rows", "bins"), [(1, 1), (58, 1), (59, 2), (200, 3), (1000, 10), (8000, 40)])
def test_automatic_bins_grow_in_number_and_in_size(rows, bins):
    score = np.arange(rows)
    assert len(set(MondrianCPS(binning="paper").fit(score, score, score >= 0).groups(score))) == bins


def test_it_pickles_and_keeps_the_index_of_the_scores():
    cps = pickle.loads(pickle.dumps(uncensored([1, 2, 3])))
    curves = cps.predict(pd.Series([0, 1], ["a", "b"]))
    assert_array_equal(curves[1].to_frame().index, ["b"])
    assert curves.follow_up == 3
    assert repr(cps) == "MondrianCPS(n_bins='auto', binning='exact', random_state=0)"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MondrianCPS(0), "n_bins"),
        (lambda: MondrianCPS(binning="papers"), "Did you mean 'paper'"),
        (lambda: MondrianCPS().predict([1]), "not fitted"),
        (lambda: MondrianCPS().fit([1, np.nan], [1, 2], [1, 1]), "score is nan at row 1"),
        (lambda: MondrianCPS().fit([1], [1, 2], [1, 1]), "score has 1"),
        (lambda: uncensored([1]).p_value([1, 2], [1, 2, 3]), "Lengths differ"),
        (lambda: uncensored([1]).p_value([1], [1], tail="both"), "Unknown tail"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
