import numpy as np
import pytest
from scipy import stats

from cpsval.core.assumptions import FACTS
from tests.scenarios.test_laws import largest_gap

INDEPENDENT = ["exponential", "uniform", "lognormal", "administrative", "staggered", "type_ii"]
LADDER = [*INDEPENDENT, "covariate", "score", "positivity", "clayton", "gaussian"]


@pytest.mark.parametrize("name", LADDER)
@pytest.mark.parametrize(("law", "rate"), [("weibull", 0.1), ("lognormal", 0.9), ("cure", 0.3)])
def test_rates_are_met_and_observed_times_are_finite(build, rng, name, law, rate):
    scenario = build(law=law, censoring=name, rate=rate)
    draw = scenario.draw(10, 1000, rng)
    assert scenario.censored.share == pytest.approx(rate, abs=1e-3)
    assert 1 - draw.event.mean() == pytest.approx(rate, abs=0.02)
    assert np.isfinite(draw.time).all()
    assert all(array.flags.c_contiguous for array in vars(draw).values() if array is not None)
    assert ("heavy_censoring" in scenario.facts) == (rate > 0.45)


@pytest.mark.parametrize("name", sorted({*LADDER, "permutation"} - {"type_ii"}))
@pytest.mark.parametrize("law", ["discrete", "cure"])
def test_censoring_times_follow_the_stated_law(build, rng, name, law):
    scenario = build(law=law, censoring=name)
    draw = scenario.draw(2, 1500, rng)
    curves = scenario.true_censoring(draw.X)
    assert largest_gap(curves, draw.censoring_time) < 4
    assert len(curves[:7]) == 7


@pytest.mark.parametrize(
    ("name", "tau"), [("clayton", 0.3), ("clayton", 0.95), ("clayton", -0.5), ("gaussian", -0.6), ("gaussian", 0)]
)
def test_copulas_have_their_kendall_tau(build, rng, name, tau):
    scenario = build(censoring={"name": name, "tau": tau})
    draw = scenario.draw(1, 10_000, rng)
    rank = scenario.truth(draw.X).survival_at_each(draw.true_time[0])
    assert stats.kendalltau(-rank, draw.censoring_time[0]).statistic == pytest.approx(tau, abs=0.025)
    assert ("ignorable_censoring" in scenario.facts) == (tau == 0)


@pytest.mark.parametrize("strength", [0.8, -1.5])
def test_covariate_censoring_moves_with_its_column_alone(build, rng, strength):
    draw = build(censoring={"name": "covariate", "column": "x1", "strength": strength}).draw(1, 10_000, rng)
    design = np.column_stack([draw.X[0], np.log(draw.true_time[0]), np.ones(10_000)])
    slopes = np.linalg.lstsq(design, np.log(draw.censoring_time[0]))[0][:3]
    np.testing.assert_allclose(slopes, [strength, 0, 0], atol=0.06)


def test_positivity_nearly_fails_in_one_group(build):
    scenario, X = build(censoring={"name": "positivity", "column": 1}), np.array([[0.0, 0.0], [0.0, 1.5]])
    followed = scenario.true_censoring(X).survival_at_each(scenario.truth(X).quantile(0.5)[:, 0])
    assert followed[0] > 0.4
    assert 0 < followed[1] < 0.001


def test_type_ii_stops_each_sample_at_its_own_event(build, rng):
    scenario = build(censoring="type_ii", rate=0.3)
    draw = scenario.draw(5, 20, rng)
    assert draw.event.sum(axis=1).tolist() == [14] * 5
    assert len(np.unique(draw.censoring_time)) == 5
    assert scenario.true_censoring is None
    assert "true_censoring_model" not in scenario.facts
    assert np.isfinite(build(law="cure", censoring="type_ii", rate=0.25).draw(200, 3, rng).time).all()


@pytest.mark.parametrize(
    ("keys", "present", "absent"),
    [
        ({}, "no_censoring independent_censoring ignorable_censoring full_follow_up true_model", "heavy_censoring"),
        ({"censoring": "clayton", "rate": 0}, "no_censoring true_censoring_model", "tied_times"),
        ({"censoring": "type_ii"}, "independent_censoring heavy_censoring", "full_follow_up no_censoring"),
        ({"censoring": "type_ii"}, "tied_censoring continuous_times", "separate_censoring"),
        ({"censoring": "permutation", "censoring_model": "cox"}, "separate_censoring", "tied_censoring"),
        ({"censoring": "administrative"}, "separate_censoring", "tied_censoring"),
        ({"law": "discrete", "censoring": "exponential"}, "tied_times", "tied_censoring"),
        ({"law": "discrete", "censoring": "permutation"}, "tied_censoring", ""),
        ({"law": "discrete", "censoring": "permutation", "n_calibration": 3}, "tied_times", "tied_censoring"),
        ({"censoring": "exponential", "rate": 0.05}, "full_follow_up large_calibration", "small_calibration"),
        (
            {"censoring": "covariate", "n_calibration": 50},
            "ignorable_censoring small_calibration",
            "independent_censoring",
        ),
        ({"model": "optimistic", "censoring_model": "cox"}, "shared_model_error smooth_model", "true_censoring_model"),
        ({"law": "heteroscedastic", "model": "optimistic"}, "continuous_times", "shared_model_error true_model"),
        ({"law": "heteroscedastic", "model": "overconfident"}, "shared_model_error", "true_model"),
        ({"law": "discrete", "model": "optimistic"}, "tied_times", "shared_model_error smooth_model continuous_times"),
        ({"law": "cure", "censoring": "uniform"}, "true_model", "smooth_model continuous_times full_follow_up"),
        ({"model": "omits"}, "smooth_model", "shared_model_error"),
        ({"model": {"name": "exaggerated", "factor": 1}}, "true_model shared_model_error", "overfitted_model"),
        ({"model": "memoriser"}, "overfitted_model", "true_model"),
        ({"law": "discrete", "model": "weibull_aft"}, "smooth_model", "shared_model_error"),
    ],
)
def test_facts_follow_from_the_parts_and_not_from_the_seed(build, keys, present, absent):
    facts = build(**keys).facts
    assert set(present.split()) <= facts <= FACTS.keys() - set(absent.split())
    assert facts == build(seed=1, **keys).facts


def test_the_description_names_every_part(build):
    text = build(censoring={"name": "clayton", "tau": 0.3}, rate=0.2, model="forest", n_calibration=2000).description
    for words in ("Weibull", "Clayton", "tau = 0.3", "20% of rows", "forest", "2,000 calibration"):
        assert words in text


@pytest.mark.parametrize("factor", [0.05, 0.5, 4, 100])
@pytest.mark.parametrize("keys", [{}, {"law": "cure"}, {"ties": 0.3, "round_censoring": True, "zeros": 0.1}])
def test_event_times_follow_the_law_worked_out_for_a_jump(build, rng, factor, keys):
    scenario = build(censoring={"name": "jump", "factor": factor}, **keys)
    draw = scenario.draw(2, 2000, rng)
    X, time = scenario.draw_subjects(2, 2000, rng)
    truth = scenario.truth(X)
    assert largest_gap(scenario.truth(draw.X), draw.true_time) < 4
    assert largest_gap(truth, time) < 4
    assert largest_gap(truth, truth.invert(rng.random((4000, 1))).reshape(2, -1)) < 4
    assert np.array_equal(draw.event, draw.true_time <= draw.censoring_time)
    assert scenario.dependence == max(factor, 1 / factor)
    assert scenario.facts.isdisjoint({"ignorable_censoring", "true_model"})


def test_leaving_multiplies_the_hazard_by_the_factor(build, rng):
    scenario = build(censoring={"name": "jump", "factor": 3})
    draw = scenario.draw(1, 10_000, rng)
    hazard = -np.log(scenario.law.truth(draw.X).evaluate(np.column_stack([draw.time[0], draw.true_time[0]])))
    assert 1 / np.diff(hazard)[~draw.event[0]].mean() == pytest.approx(3, rel=0.05)
    levels = np.array([[0.999, 0.9, 0.5, 0.01]])
    truth = scenario.truth(draw.X[0, :50])
    np.testing.assert_allclose(truth.evaluate(truth.invert(levels)), levels.repeat(50, axis=0), rtol=1e-9)


@pytest.mark.parametrize("schedule", ["fixed", "random"])
@pytest.mark.parametrize("keys", [{}, {"law": "cure"}, {"ties": 0.3, "round_censoring": True, "zeros": 0.1}])
def test_inspections_bracket_the_event(build, rng, schedule, keys):
    scenario = build(censoring={"name": "inspections", "schedule": schedule}, **keys)
    draw = scenario.draw(2, 2000, rng)
    found = draw.event & (draw.true_time > 0)
    assert (draw.last_ok[found] < draw.true_time[found]).all()
    assert np.array_equal(draw.true_time <= draw.time, draw.event)
    assert np.array_equal(draw.last_ok[~found], draw.time[~found])
    assert 1 - draw.event.mean() == pytest.approx(0.5, abs=0.06)
    assert (len(np.unique(draw.time[found])) < 200) == (schedule == "fixed")
    assert largest_gap(scenario.true_censoring(draw.X), draw.censoring_time) < 4


@pytest.mark.parametrize("name", ["jump", "inspections"])
def test_jumps_and_inspections_refuse_late_entry(build, name):
    with pytest.raises(ValueError, match="takes no late_entry"):
        build(censoring=name, late_entry=0.2)
