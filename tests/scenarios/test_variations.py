import numpy as np
import pytest
from pydantic import ValidationError
from scipy import stats

from cpsval import InputError
from cpsval.scenarios import CENSORING_MODELS, MECHANISMS, MODELS

CHOICES = {
    "law": ["lognormal", "loglogistic", "heteroscedastic", "crossing", "cure", "discrete", "gui_3", "nyangweso_wang"],
    "tail": [2.0, 5.0],
    "time_unit": [1e-6, 0.3, 1e7],
    "ties": [0.05, 0.3, 2.0],
    "round_censoring": [True],
    "zeros": [0.02, 0.3],
    "cured": [0.1, 0.6],
    "n_covariates": [1, 30],
    "covariate_levels": [1, 2, 5],
    "noise_covariates": [3],
    "constant_covariates": [2],
    "collinear_covariates": [3],
    "competing": [0.3],
    "n_train": [5, 40],
}
MORE = range(8, 40)


def any_scenario(build, rng):
    while True:
        keys = {key: values[rng.integers(len(values))] for key, values in CHOICES.items() if rng.random() < 0.4}
        censoring = str(rng.choice(sorted(MECHANISMS.keys() - {"twin"})))
        if censoring not in ("none", "permutation", "published"):
            keys["rate"] = float(rng.choice([0.1, 0.5, 0.8, 0.99]))
        models = {"model": str(rng.choice(list(MODELS))), "censoring_model": str(rng.choice(list(CENSORING_MODELS)))}
        try:
            return build(censoring=censoring, **models, **keys)
        except (InputError, ValidationError):
            continue


def uniformity(curves, time, rng):
    """The p-value that times follow the curves, with every atom in its place."""
    time = time.reshape(-1, 1)
    after = np.where(np.isinf(time), 0.0, curves.evaluate(time))
    before = curves.evaluate(np.where(np.isinf(time), time, np.nextafter(time, -1.0)))
    return stats.kstest((after + rng.random(time.shape) * (before - after)).ravel(), "uniform").pvalue


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.compiled) for seed in MORE)])
def test_truth_and_facts_hold_in_any_combination(build, seed):
    rng = np.random.default_rng(seed)
    scenario = any_scenario(build, rng)
    draw, facts = scenario.draw(1, 2000, rng), scenario.facts
    truth = scenario.truth(draw.X)
    assert draw.X.shape[-1] == scenario.spec.columns == len(scenario.law.covariates)
    assert np.isfinite(draw.time).all()
    assert 1 - draw.outcomes.ended.mean() == pytest.approx(scenario.censored.share, abs=0.05)
    assert uniformity(truth, draw.true_time, rng) > 1e-5
    bounds = truth.lower_bound(0.6)[:, None]
    assert (truth.evaluate(bounds)[np.isfinite(bounds)] <= 0.6 + 1e-9).all()
    assert (truth.evaluate(bounds * (1 - 1e-9) - 1e-300) >= 0.6 - 1e-9).all()
    if "separate_censoring" in facts:
        assert uniformity(scenario.true_censoring(draw.X), draw.censoring_time, rng) > 1e-5
    distinct = len(np.unique(draw.true_time[np.isfinite(draw.true_time)]))
    assert ("continuous_times" in facts) == (distinct == 2000)
    predicted = scenario.model.curves(draw.X).evaluate(draw.true_time.reshape(-1, 1))
    if "smooth_model" in facts:
        assert np.isin(predicted[(draw.true_time[0] > 0) & np.isfinite(draw.true_time[0])], [0, 1]).mean() < 0.01
    assert np.isfinite(scenario.model.score(draw.X)).all()
    for values in (predicted, scenario.censoring_model(draw.X).survival_at_each(draw.time[0])):
        assert ((values >= 0) & (values <= 1)).all()


def test_each_key_does_what_it_says(build, rng):
    plain = np.median(build().draw(1, 8000, rng).time)
    draw = build(time_unit=1e7, zeros=0.2, cured=0.2, censoring="uniform").draw(1, 8000, rng)
    assert np.median(draw.true_time) == pytest.approx(1e7 * plain, rel=0.15)
    assert [np.mean(draw.true_time == end) for end in (0, np.inf)] == pytest.approx([0.2, 0.2], abs=0.02)
    spreads = [np.log(build(tail=tail).draw(1, 8000, rng).time).std() for tail in (1, 3)]
    assert spreads[1] == pytest.approx(3 * spreads[0], rel=0.1)
    keys = {"n_covariates": 3, "covariate_levels": 2, "constant_covariates": 1, "collinear_covariates": 1}
    X = build(**keys, noise_covariates=1).draw(1, 100, rng).X[0]
    assert [len(set(column)) for column in X.T[:5]] == [2, 2, 2, 100, 1]
    np.testing.assert_array_equal(X[:, 5], X[:, 0] + X[:, 1])


def test_rounded_censoring_ties_with_events_and_censors_the_same_rows(build):
    scenarios = [build(ties=0.3, censoring="exponential", round_censoring=flag) for flag in (False, True)]
    assert ["tied_censoring" in scenario.facts for scenario in scenarios] == [False, True]
    np.testing.assert_array_equal(*(scenario.train.event for scenario in scenarios))
    assert scenarios[1].train.time.min() == 0


def test_published_censoring_follows_the_unit_and_ignores_added_columns(build):
    varied = build(law="nyangweso_wang", time_unit=1e-6, noise_covariates=2)
    assert varied.censored.share == pytest.approx(build(law="nyangweso_wang").censored.share, abs=0.03)


def test_positivity_can_fail_at_either_end(build):
    X = np.array([[0.0, -2.0], [0.0, 2.0]])
    for side, order in (("high", [1, 0]), ("low", [0, 1])):
        medians = build(censoring={"name": "positivity", "side": side}).true_censoring(X).quantile(0.5)[:, 0]
        assert np.argsort(medians).tolist() == order


@pytest.mark.parametrize(
    ("keys", "fact"),
    [
        ({"model": {"name": "overconfident", "factor": 0.05}}, "smooth_model"),
        ({"model": {"name": "pessimistic", "shift": 6}}, "shared_model_error"),
        ({"model": "weibull_aft", "n_train": 5}, "smooth_model"),
        ({"model": "memoriser", "covariate_levels": 3}, "overfitted_model"),
    ],
)
def test_a_model_loses_a_fact_that_no_longer_holds(build, keys, fact):
    assert fact not in build(**keys).facts


@pytest.mark.parametrize("tau", [0, 0.6, -0.6])
def test_only_dependent_entry_biases_the_hazard_of_those_at_risk(build, rng, tau):
    law = {"name": "weibull", "coefficients": [0], "sigma": 1}  # a hazard of 1
    scenario = build(law=law, late_entry=0.5, entry_tau=tau, censoring="exponential", rate=0.3)
    draw = scenario.draw(4, 3000, rng)
    assert (draw.entry < draw.time).all()
    assert 1 - draw.event.mean() == pytest.approx(0.3, abs=0.03)
    early = draw.outcomes.cut_at(0.5)
    hazard = early.event.sum() / np.maximum(early.time - early.entry, 0).sum()
    assert (abs(hazard - 1) < 0.1) == ("independent_entry" in scenario.facts) == (tau == 0)
    assert "late_entry" in scenario.facts
    assert "50% of subjects leave before it" in scenario.description


def test_survivors_follow_the_conditional_incidence(build, rng):
    scenario = build(competing=0.4, late_entry=0.3, entry_tau=0.5, ties=0.2, censoring="uniform")
    X, age, time = scenario.draw_survivors(2, 5000, rng)
    assert (time > age).all()
    truth, end = scenario.truth(X), age.ravel() + 0.5
    fallen = truth.survival_at_each(age.ravel()) - truth.survival_at_each(end)
    risk = fallen / scenario.any_cause_truth(X).survival_at_each(age.ravel())
    assert np.mean(time.ravel() <= end) == pytest.approx(risk.mean(), abs=0.015)
    draw = scenario.draw(2, 5000, rng)
    assert draw.competing.sum() / draw.outcomes.ended.sum() == pytest.approx(0.4, abs=0.03)
    assert not (draw.event & draw.competing).any()
    assert np.isinf(draw.true_time[draw.competing]).all()
    assert scenario.spec.extras == scenario.train.outcomes.extras == ("entry", "competing")
    assert {"competing_events", "true_model"} <= scenario.facts
