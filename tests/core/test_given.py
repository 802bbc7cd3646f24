"""Curves given survival so far, and how far their bounds may reach."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import cpsval
from cpsval import InputError, SurvivalCurves, UndefinedError
from cpsval.core.curves.parametric import CureCurves, LogNormalCurves, WeibullCurves, hazard_curves
from cpsval.core.kaplan_meier import censoring_curve
from cpsval.core.outcomes import Outcomes
from cpsval.methods.curve_predictor import CurvePredictor

GRID = np.arange(1.0, 9.0)
MATRIX = np.exp(-np.outer([0.2, 0.5], GRID))
AGES = np.array([1.5, 2.0])


def kinds():
    time = np.random.default_rng(0).exponential(3, 300)
    held_out, base = WeibullCurves(np.zeros(300), 1.0), SurvivalCurves(GRID, MATRIX)
    yield from (base, SurvivalCurves(GRID, MATRIX, "step"), CureCurves(WeibullCurves(np.ones(2), 0.7), 0.3))
    yield from (LogNormalCurves(np.ones(2), 0.5), hazard_curves(GRID, GRID / 3, np.array([0, 0.5]), linear=False))
    yield cpsval.kaplan_meier(time, time < 7).curves(2)
    yield cpsval.MondrianCPS(2).fit(time, time, time < 7).predict([9.0, 0.0])
    for calibrator in (cpsval.CSD, cpsval.CSDiPOT, cpsval.KSP, cpsval.SelfConsistentIPOT):
        yield calibrator().fit(held_out, time / 3, time < 7).transform(base)


def test_every_kind_of_curve_is_divided_by_its_value_at_the_age():
    times = np.array([0, 1, 2, 2.5, 4, 7.5])
    for curves in kinds():
        later = curves.given(AGES)
        ratio = np.minimum(curves.survival_at(times) / curves.survival_at_each(AGES)[:, None], 1)
        assert_allclose(later.survival_at(times), ratio, atol=1e-9, err_msg=repr(curves))
        assert_allclose(later[1].survival_at(times), ratio[1:], atol=1e-9)
        assert_allclose(curves.given(1).given(AGES).survival_at(times), ratio, atol=1e-9)
        assert_array_equal(later.quantile(0)[:, 0], AGES)
        median = later.quantile(0.5)[0, 0]
        before, at = later[0].survival_at([median - 1e-6, median + 1e-9])[0]
        assert at - 1e-9 <= 0.5 < before
        assert (later.lower_bound() >= AGES).all()
        fine = np.linspace(0.0005, 4.9995, 5000)
        assert_allclose(later.restricted_mean(5), 5 * later.survival_at(fine).mean(axis=1), atol=2e-3)
        assert later.to_frame().shape == (2, len(later.grid))


def test_an_exponential_law_has_no_memory():
    later = WeibullCurves(np.zeros(2), 1.0).given([0, 10])
    assert_allclose(later.lower_bound(0.9), np.array([0, 10]) - np.log(0.9))
    assert_allclose(later.upper_bound(0.9), np.array([0, 10]) - np.log(0.1))


@pytest.mark.parametrize(
    ("curves", "age"),
    [
        (SurvivalCurves(GRID, MATRIX), 8),
        (SurvivalCurves([1, 2, 9], [[0.5, 0, 0]] * 2), 3),
        (WeibullCurves(np.zeros(2), 0.3), 30),
        (cpsval.kaplan_meier([1, 2], [1, 1]).curves(2), 5),
        (cpsval.MondrianCPS(1).fit([0, 0], [1, 2], [1, 0]).predict([0, 0]), 5),
    ],
)
def test_an_age_that_the_curves_cannot_speak_of_gets_trivial_bounds_and_no_probability(curves, age):
    later = curves.given([0.5, age])
    assert (later.lower_bound(0.1)[1], later.upper_bound(0.1)[1]) == (age, np.inf)
    assert later.survival_at(age)[1] == 1
    for ask in (later.survival_at, later.restricted_mean, lambda time: later.survival_at_each([time, time])):
        with pytest.raises(UndefinedError, match=f"survived is {age}.0 at row 1"):
            ask(age + 1)
    assert later[0].survival_at(age + 1) < 1


def test_a_product_restarts_where_the_curve_is_zero_or_has_underflowed():
    assert cpsval.kaplan_meier([1, 3, 4], [1, 1, 0], [0, 2, 2]).curves().given(2).survival_at(3) == 0.5
    time = np.append(np.arange(1.0, 2001), np.arange(2001.0, 2100))
    cps = cpsval.MondrianCPS(1).fit(time * 0, time, time > 0, entry=np.minimum(time - 1, 2000))
    assert cps.predict(0).survival_at(2000) == 0
    assert (cps.lower_bound(0, survived=2000), *cps.interval(0, 0.8, survived=2000)) == (2010, 2010, 2090)


def test_with_competing_events_the_chance_of_being_free_of_all_causes_is_the_divisor():
    status = np.array([2, 2, 1, 2])
    estimate = cpsval.aalen_johansen([1, 1, 3, 4], status == 1, status == 2)
    assert estimate.curves().given(2).survival_at(3) == 0.5  # dividing by the curve itself would give 0.75
    model = SurvivalCurves([1, 3, 4], [[1, 0.75, 0.75]], "step")
    later = model.given(2, event_free=estimate.event_free_at(2))
    assert (later[0].survival_at(3), later.upper_bound(0.5), later.upper_bound(0.6)) == (0.5, 3, np.inf)
    model.competing = True
    for curves in (model, model[0], later):
        with pytest.raises(UndefinedError, match="event_free"):
            curves.given(2.5)
    with pytest.raises(InputError, match="at least what the curve falls"):
        model.given(2, event_free=0.1)


def test_aalen_johansen_shows_itself():
    estimate = cpsval.aalen_johansen([1, 2, 3, 4], [0, 1, 0, 0], [1, 0, 0, 0])
    assert estimate.to_frame().to_dict("list") == {"time": [2], "incidence": [0.25]}
    assert repr(estimate) == "<Aalen–Johansen: 4 rows, incidence 0.25 by time 4>"
    assert estimate.summary() == "By time 4, 25.0% have had the event first, and 25.0% a competing one."
    assert estimate.plot(Figure().subplots()).lines[0].get_ydata().tolist() == [0, 0.25, 0.25]
    assert "50% by 2" in cpsval.kaplan_meier([1, 2, 3, 4], [1, 1, 1, 1]).summary()


def test_the_censoring_curve_counts_only_rows_that_have_entered():
    outcomes = Outcomes.checked([2, 2, 3, 5, 5], [0, 1, 0, 1, 0], entry=[0, 0, 0, 4, 4], competing=[0, 0, 1, 0, 0])
    assert censoring_curve(outcomes).survival_at([1, 2, 4, 5]).tolist() == [1, 0.5, 0.5, 0]
    assert censoring_curve(outcomes.cut_at(2.5)).survival_at([2, 2.5]).tolist() == [0.5, 0]


def test_no_lower_bound_is_infinite_because_a_curve_ends_high():
    high = SurvivalCurves([1, 5], [[1.0, 0.95], [1.0, 1.0]])
    held_out, time = SurvivalCurves([1, 5], [[0.9, 0.5]] * 50), np.linspace(0.1, 5, 50)
    assert high.lower_bound().tolist() == [5, 5]
    assert CurvePredictor(lambda X: high).lower_bound(np.zeros((1, 2, 1)), 0.9).tolist() == [[5, 5]]
    assert cpsval.kaplan_meier([1, 7], [0, 0]).curves().lower_bound() == 7
    for calibrator in (cpsval.CSD, cpsval.CSDiPOT, cpsval.KSP, cpsval.SelfConsistentIPOT):
        assert np.isfinite(calibrator().fit(held_out, time, time < 1).transform(high).lower_bound()).all()


def test_support_caps_bounds_and_follows_its_subject():
    curves = SurvivalCurves(GRID, pd.DataFrame(MATRIX, index=["a", "b"]))
    free = curves.lower_bound(), curves.upper_bound(0.5)
    curves.supported_until = np.array([0.25, 6.0])
    assert curves.lower_bound().tolist() == [0.25, free[0][1]]
    assert curves[::-1].upper_bound(0.5).tolist() == [free[1][1], np.inf]
    later = curves.given(AGES)
    assert (later.supported_until.tolist(), later.lower_bound()[0], list(later.index)) == ([1.5, 6], 1.5, ["a", "b"])
    solid, dotted = curves[1].plot(Figure().subplots()).lines
    assert solid.get_xdata()[~np.isnan(solid.get_ydata())].max() == 6 < dotted.get_xdata().min()
    assert (dotted.get_linestyle(), dotted.get_color()) == (":", solid.get_color())


def test_a_frame_of_mondrian_curves_has_at_most_500_times():
    time = np.arange(1.0, 2001)
    frame = cpsval.MondrianCPS().fit(time, time, time > 0).predict(time[:3]).to_frame()
    assert (frame.shape, frame.columns[0], frame.columns[-1]) == ((3, 500), 1, 2000)


def fitted(**extras):
    return cpsval.MondrianCPS().fit([0, 0], [1, 2], [1, 0], **extras)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cpsval.kaplan_meier([1], [1], True), "write conformal=True"),
        (lambda: cpsval.kaplan_meier([1, 2], [1, 1], [0, 2]), "entry is 2.0 at row 1"),
        (lambda: cpsval.kaplan_meier([1, 2], [1, 1], [-1, 0]), "entry is -1.0"),
        (lambda: cpsval.aalen_johansen([1, 2], [1, 0], [1, 0]), "an event too"),
        (lambda: cpsval.aalen_johansen([1, 2], [1, 0], [0, 2]), "status == 2"),
        (lambda: cpsval.aalen_johansen([1, 2], [1, 0], None), "competing is None"),
        (lambda: fitted(entry=[0]), "Lengths differ"),
        (lambda: fitted(competing=[0, 1]).p_value(0, 1, smooth=True), "smooth=False"),
        (lambda: fitted().p_value(0, 1, survived=1), "later than survived"),
        (lambda: fitted().lower_bound([0, 0], survived=[1, np.nan]), "survived is nan at row 1"),
        (lambda: fitted().lower_bound([0, 0], survived=np.inf), "survived is inf"),
        (lambda: fitted().lower_bound([0, 0], survived=[1]), "Lengths differ"),
        (lambda: fitted().lower_bound(pd.Series([0, 0]), survived=pd.Series([1, 0], [1, 0])), "pandas indexes"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
