import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import cpsval
from cpsval.core.cautious_ranks import CautiousRanks
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.core.product_limit import ProductLimit
from tests.naive import cautious_ranks as naive

rows = st.lists(st.tuples(st.integers(0, 3), st.booleans(), st.integers(0, 2)), min_size=1, max_size=20)
dependences = st.sampled_from([1.0, 1.5, 4.0, np.inf])
tails = st.sampled_from(["lower", "upper"])
GRID = np.arange(0, 4, 0.5)
CONFIDENCES = np.arange(1, 20) / 20


def columns(table):
    time, event, gap = (list(column) for column in zip(*table, strict=True))
    return time, event, [max(y - width, 0) for y, width in zip(time, gap, strict=True)]


def fitted(time, event, last_ok=None):
    return cpsval.MondrianCPS(n_bins=1).fit(np.zeros(len(time)), time, event, last_ok=last_ok)


@given(rows, tails, dependences)
def test_p_values_agree_with_the_recursion(table, tail, dependence):
    time, event, _ = columns(table)
    expected = [naive.p_value(time, event, t, tail, dependence) for t in GRID]
    for last_ok in (None, time):
        assert_allclose(fitted(time, event, last_ok).p_value(0 * GRID, GRID, tail, dependence=dependence), expected)


@given(rows.map(lambda table: table[:4]), tails, dependences)
def test_inspected_p_values_are_the_largest_that_any_true_times_would_give(table, tail, dependence):
    time, event, last_ok = columns(table)
    asked = GRID[::2] + 0.5 * (tail == "lower")
    expected = [naive.inspected_p_value(time, event, last_ok, t, tail, dependence, GRID) for t in asked]
    assert_allclose(fitted(time, event, last_ok).p_value(0 * asked, asked, tail, dependence=dependence), expected)


@given(rows, dependences, st.booleans())
def test_bounds_are_where_the_p_values_cross_the_level(table, dependence, inspected):
    time, event, last_ok = columns(table)
    cps = fitted(time, event, last_ok if inspected else None)
    lower, upper = (cps.p_value(0 * GRID, GRID + 0.1, tail, dependence=dependence) for tail in ("lower", "upper"))
    for confidence in CONFIDENCES:
        alpha = 1 - confidence + 1e-12
        assert cps.lower_bound([0], confidence, dependence=dependence) == GRID[lower > alpha].min()
        assert cps.upper_bound([0], confidence, dependence=dependence) == GRID[upper <= alpha].min(initial=np.inf)


@given(rows)
def test_the_ends_are_the_usual_bounds_and_the_naive_ones(table):
    time, event, _ = columns(table)
    usual, naive_table = fitted(time, event).table_, fitted(time, np.ones(len(time))).table_
    ranks = CautiousRanks(usual.keys, usual.starts)
    assert_array_equal(ranks.lower_bounds(CONFIDENCES, 1.0), usual.lower_bounds(CONFIDENCES))
    assert_array_equal(ranks.upper_bounds(CONFIDENCES, 1.0), usual.upper_bounds(CONFIDENCES))
    assert_array_equal(ranks.lower_bounds(CONFIDENCES, np.inf), naive_table.lower_bounds(CONFIDENCES))


@given(rows, rows, dependences)
def test_strata_do_not_touch_each_other(first, second, dependence):
    time, event, last_ok = columns(first + second)
    stratum = np.repeat([2, 0], [len(first), len(second)])
    both = ProductLimit.by_stratum(Outcomes.checked(time, event, last_ok=last_ok), stratum, 4, plus_one=True)
    time, event, last_ok = columns(first)
    alone = ProductLimit.by_row(Outcomes.checked(time, event, last_ok=last_ok), plus_one=True)
    for side, empty in (("lower_bounds", 0.0), ("upper_bounds", np.inf)):
        bounds = getattr(both, side)(CONFIDENCES, dependence)
        assert_array_equal(bounds[2], getattr(alone, side)(CONFIDENCES, dependence)[0])
        assert (bounds[[1, 3]] == empty).all()


@pytest.mark.parametrize("dependence", [0.5, -1, np.nan, True, "2", None, [2.0]])
def test_a_dependence_below_one_is_refused(dependence):
    with pytest.raises(InputError, match="one number of at least 1"):
        fitted([1, 2], [1, 0]).lower_bound([0], dependence=dependence)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fitted([1, 2], [1, 1], [0, 3]), "last_ok is 3.0 at row 1. It is after"),
        (lambda: fitted([1, 2], [1, 1], [0, np.nan]), "last_ok is nan at row 1"),
        (lambda: fitted([1, 2], [1, 1], [0, -1]), "last_ok is -1.0 at row 1"),
        (lambda: fitted([1, 2], [1, 1], [0]), "Lengths differ"),
        (lambda: fitted([1, 2], [1, 1], [0, 1]).lower_bound([0], survived=1), "last_ok cannot go with"),
        (lambda: fitted([1, 2], [1, 1], [0, 1]).p_value([0], 1, smooth=True), "no smoothing"),
        (lambda: fitted([1, 2], [1, 1]).upper_bound([0], survived=1, dependence=2), "dependence above 1 cannot"),
        (lambda: cpsval.MondrianCPS().fit([0], [2], [1], entry=[1], last_ok=[1]), "last_ok cannot go with"),
        (lambda: cpsval.MondrianCPS().fit([0], [2], [0], competing=[1]).interval([0], dependence=2), "competing"),
    ],
)
def test_what_cannot_be_answered_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_censored_row_needs_no_last_ok():
    assert_array_equal(Outcomes.checked([1, 2, 3], [1, 0, 0], last_ok=[0, np.nan, 9]).last_ok, [0, 2, 3])


def test_too_many_inspected_upper_p_values_are_refused():
    time = np.arange(1.0, 50_001)
    with pytest.raises(InputError, match="more than the limit"):
        fitted(time, time > 0, time - 1).p_value(0 * time, time)


def test_thresholds_from_other_rows_leave_no_bin_empty():
    score = np.repeat([0.0, 1.0, 2.0, 3.0], [300, 2, 300, 2])
    cps = cpsval.MondrianCPS(n_bins=10).bin_by(score).fit(score[::-1], np.arange(1, 605), np.ones(604))
    assert_array_equal(cps.groups([-1, 0, 0.5, 1, 2, 3, 9]), [0, 0, 1, 1, 1, 1, 1])
