import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter, WeibullAFTFitter
from sklearn.ensemble import RandomForestRegressor

from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Sample
from cpsval.kernels.forest import average_leaves
from cpsval.scenarios import CENSORING_MODELS
from cpsval.scenarios.models.regression import fit_cox
from cpsval.scenarios.models.trees import flatten
from tests.naive import parametric_curves as naive


@pytest.mark.parametrize(("name", "fitter"), [("cox", CoxPHFitter), ("weibull_aft", WeibullAFTFitter)])
def test_regressions_match_lifelines(build, name, fitter):
    scenario = build(model=name, n_train=300)
    train = scenario.train
    assert len(np.unique(train.time[train.event])) == train.event.sum()  # lifelines has another rule for ties
    frame = pd.DataFrame(train.X).add_prefix("x").assign(time=train.time, event=train.event)
    times = np.unique(train.time)
    expected = fitter().fit(frame, "time", "event").predict_survival_function(frame[:9], times).T
    np.testing.assert_allclose(scenario.model.curves(train.X[:9]).survival_at(times), expected, atol=2e-3)
    assert np.argsort(scenario.model.score(train.X[:9])).tolist() == np.argsort(expected.iloc[:, 0].values).tolist()


def test_a_constant_column_gets_no_weight(build):
    train = build(n_train=60).train
    model = fit_cox(np.column_stack([np.ones(60), train.X]), train.outcomes)
    assert np.ptp(model.score(np.array([[1.0, 0, 0], [5.0, 0, 0]]))) == 0


def test_without_events_a_cox_model_expects_none(build):
    train = build(n_train=20).train
    assert (fit_cox(train.X, Outcomes(train.time, ~train.event)).curves(train.X).survival_at(9.0) == 1).all()


def test_the_forest_kernel_matches_scikit_learn(rng):
    X = rng.standard_normal((80, 3)).astype(np.float32).astype(float)
    forest = RandomForestRegressor(4, max_depth=4, min_samples_leaf=5, random_state=0).fit(X, X[:, 0] + rng.random(80))
    values = [rng.random((tree.tree_.node_count, 2)) for tree in forest.estimators_]
    ours = average_leaves(X, *flatten(forest), 4, np.concatenate(values))
    np.testing.assert_allclose(ours, naive.forest_mean(forest, values, X))


def test_the_forest_learns_the_risk_and_remembers_its_rows(build, rng):
    scenario = build(censoring="exponential", rate=0.3, model={"name": "forest", "trees": 8})
    X, _ = scenario.draw_subjects(2, 100, rng)
    curves, truth = scenario.model.curves(X), scenario.truth(X)
    assert np.corrcoef(scenario.model.score(X).ravel(), X.reshape(-1, 2) @ [0.8, 0.5])[0, 1] > 0.85
    assert np.abs(curves.survival_at(0.7) - truth.survival_at(0.7)).mean() < 0.1
    assert (np.diff(curves.survival) <= 0).all()
    assert scenario.model.curves(X.copy()) is not curves
    assert scenario.model.curves(X) is curves


def test_the_memoriser_reproduces_its_training_times(build):
    scenario = build(model="memoriser")
    medians = scenario.model.curves(scenario.train.X).quantile(0.5)[:, 0]
    np.testing.assert_allclose(medians, scenario.train.time, rtol=1e-6)


def test_training_rows_depend_on_the_seed_alone(build):
    np.testing.assert_array_equal(build().train.time, build(model="forest").train.time)
    assert not np.array_equal(build().train.time, build(seed=1).train.time)


@pytest.mark.parametrize(
    ("name", "censoring", "least", "most"),
    [
        ("true", "covariate", 0, 0),
        ("cox", "published", 0, 0.05),
        ("cox", "none", 0, 0),
        ("kaplan_meier", "exponential", 0, 0.05),
        ("kaplan_meier", "covariate", 0.1, 1),
        ("forest", "published", 0, 0.12),
        ("memoriser", "exponential", 0.2, 1),
        ("optimistic", "exponential", 0.1, 1),
        ("pessimistic", "exponential", 0.1, 1),
    ],
)
def test_censoring_models_are_as_right_as_they_should_be(build, name, censoring, least, most):
    scenario = build(law="nyangweso_wang", censoring=censoring, censoring_model=name)
    fitted, true = (
        law(scenario.train.X).survival_at(0.6) for law in (scenario.censoring_model, scenario.true_censoring)
    )
    assert least <= np.abs(fitted - true).mean() <= most


def test_events_leave_before_a_tied_censoring():
    train = Sample(np.zeros((4, 1)), np.array([2.0, 2, 4, 6]), np.array([True, False, True, True]))
    curves = CENSORING_MODELS["kaplan_meier"]().fit(None, train, None)(train.X[:1])
    assert curves.survival_at([np.nextafter(2, 0), 2])[0] == pytest.approx([1, 2 / 3])
