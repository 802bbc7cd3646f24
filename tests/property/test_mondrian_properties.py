from fractions import Fraction
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import cpsval
from tests.naive import grid_curves
from tests.naive import product_limit as naive

times = st.integers(0, 12).map(lambda k: k / 2)
rows = st.lists(st.tuples(st.integers(-3, 3), times, st.booleans()), min_size=1, max_size=25)
binnings = st.sampled_from(["exact", "paper"])
ASKED = np.append(np.arange(0, 7, 0.25), np.inf)
SCORES = np.arange(-3.5, 4, 0.5)


def columns(table):
    return [list(column) for column in zip(*table, strict=True)]


def p_values(cps, tail="upper", scale=1.0):
    return cps.p_value(np.repeat(SCORES, len(ASKED)), np.tile(ASKED * scale, len(SCORES)), tail).reshape(
        len(SCORES), -1
    )


@given(rows, st.booleans(), st.integers(0, 20))
def test_kaplan_meier_agrees_with_its_slow_version(table, plus, twentieths):
    _, time, event = columns(table)
    km = cpsval.kaplan_meier(time, event, conformal=plus)
    assert_allclose(km.survival_at(ASKED), [float(naive.survival(time, event, t, plus)) for t in ASKED], atol=1e-15)
    assert km.quantile(twentieths / 20)[0] == naive.first_time(time, event, 1 - Fraction(twentieths, 20), plus)
    assert_allclose(km.restricted_mean(4.2), naive.restricted_mean(time, event, 4.2, plus), atol=1e-12)
    assert_array_equal(km.times, sorted({t for t, e in zip(time, event, strict=True) if e}))
    assert_array_equal(km.survival, km.survival_at(km.times))


@given(rows, st.integers(1, 6), binnings, st.sampled_from(SCORES.tolist()), st.integers(1, 19))
def test_mondrian_agrees_with_its_slow_version(table, n_bins, binning, score, twentieths):
    cps = cpsval.MondrianCPS(n_bins, binning).fit(*columns(table))
    own = naive.bin_rows(*columns(table), n_bins, binning == "exact", score)
    alpha, scores = Fraction(twentieths, 20), np.full(len(ASKED), score)
    assert_allclose(cps.p_value(scores, ASKED), [float(naive.upper_p(*own, t)) for t in ASKED], atol=1e-15)
    assert_allclose(cps.p_value(scores, ASKED, "lower"), [float(naive.lower_p(*own, t)) for t in ASKED], atol=1e-15)
    assert cps.lower_bound([score], 1 - twentieths / 20)[0] == naive.lower_bound(*own, alpha)
    assert cps.upper_bound([score], 1 - twentieths / 20)[0] == naive.first_time(*own, alpha, 1)
    assert_allclose(cps.restricted_mean([score], 3)[0], float(naive.restricted_mean(*own, 3, 1)), atol=1e-12)


@given(st.lists(st.integers(0, 60), min_size=40, max_size=80), binnings)
def test_many_bins_agree_with_their_slow_version(scores, binning):
    cps = cpsval.MondrianCPS(40, binning).fit(scores, np.ones(len(scores)), np.ones(len(scores)))
    asked = np.arange(-1, 62)
    twin = [naive.bin_of(scores, 40, binning == "exact", score) for score in asked]
    assert_array_equal(np.diff(cps.groups(asked)) != 0, [a != b for a, b in pairwise(twin)])


@given(rows, st.integers(1, 6), binnings)
def test_outputs_are_monotone(table, n_bins, binning):
    cps = cpsval.MondrianCPS(n_bins, binning).fit(*columns(table))
    assert (np.diff(p_values(cps)) <= 0).all()
    assert (np.diff(p_values(cps, "lower")) >= 0).all()
    assert (np.diff(cps.predict(SCORES).survival_at(ASKED)) <= 0).all()
    assert (cps.lower_bound(SCORES, 0.9) <= cps.lower_bound(SCORES, 0.6)).all()
    assert (cps.lower_bound(SCORES, 0.6) <= cps.upper_bound(SCORES, 0.6)).all()
    assert (cps.upper_bound(SCORES, 0.6) <= cps.upper_bound(SCORES, 0.9)).all()


@given(rows)
def test_equation_8_is_at_least_equation_7_which_is_equation_6(table):
    score, time, event = columns(table)
    seventh = p_values(cpsval.MondrianCPS(1).fit(score, time, np.ones(len(time))))
    assert_array_equal(seventh[0], [(naive.at_risk(time, t) + 1) / (len(time) + 1) for t in ASKED])
    assert (p_values(cpsval.MondrianCPS(1).fit(score, time, event)) >= seventh - 1e-15).all()


@given(rows, st.integers(1, 6), binnings, st.randoms(use_true_random=False), st.sampled_from([1e-9, 365.25, 1e12]))
def test_row_order_and_the_unit_of_time_do_not_matter(table, n_bins, binning, random, scale):
    cps = cpsval.MondrianCPS(n_bins, binning).fit(*columns(table))
    score, time, event = columns(random.sample(table, len(table)))
    other = cpsval.MondrianCPS(n_bins, binning).fit(score, np.array(time) * scale, event)
    for tail in ("upper", "lower"):
        assert_array_equal(p_values(other, tail, scale), p_values(cps, tail))
    assert_array_equal(other.lower_bound(SCORES, 0.7), cps.lower_bound(SCORES, 0.7) * scale)


@given(st.lists(times, min_size=1, max_size=8, unique=True), st.data(), st.sampled_from(["linear", "step"]))
def test_grid_curves_agree_with_their_slow_version(grid, data, interpolation):
    grid = sorted(grid)
    curve = sorted(data.draw(st.lists(st.integers(0, 10), min_size=len(grid), max_size=len(grid))), reverse=True)
    curve, levels = np.array(curve) / 10, np.arange(21) / 20
    curves = cpsval.SurvivalCurves(grid, [curve], interpolation)
    expected = [grid_curves.survival_at(grid, curve, t, interpolation) for t in ASKED]
    assert_allclose(curves.survival_at(ASKED)[0], expected, atol=1e-15)
    expected = [grid_curves.first_time(grid, curve, 1 - level, interpolation) for level in levels]
    assert_allclose(curves.quantile(levels)[0], expected, atol=1e-12)
