import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import clone

from cpsval import InputError, kaplan_meier
from cpsval.core.protocols import Sample, Setting
from cpsval.methods.baselines import KaplanMeierMethod, QuantileForestMethod, RandomSurvivalForestMethod
from cpsval.methods.baselines.quantile_forest import QuantileForest
from tests.naive import quantile_forest as naive
from tests.naive.cohorts import cohort, cohort_with_truth


def test_kaplan_meier_gives_each_replicate_its_own_curve():
    rng = np.random.default_rng(0)
    sample = Sample(np.zeros((3, 20, 1)), rng.integers(6, size=(3, 20)).astype(float), rng.random((3, 20)) < 0.7)
    times = np.arange(7.0)
    survival = KaplanMeierMethod().fit(None, sample, rng=rng).survival(np.zeros((3, 2, 1)), times)
    for curves, time, event in zip(survival, sample.time, sample.event, strict=True):
        assert (curves == kaplan_meier(time, event).survival_at(times)).all()


@pytest.mark.parametrize(("leaf", "neighbours"), [(1, 200), (5, 8), (5, 1)])
def test_quantile_forest_equals_its_naive_twin_on_tied_times(leaf, neighbours):
    X, time, event = cohort(60)
    time, new = time.round(1), cohort(8, seed=1)[0]
    model = QuantileForest(6, leaf, neighbours).fit(X, time, event)
    curves, apply = model.predict_curves(new), model._leaves
    expected = [
        naive.survival(apply(X.to_numpy()), row, time, event, neighbours, curves.grid) for row in apply(new.to_numpy())
    ]
    np.testing.assert_allclose(curves.survival, expected, atol=1e-8)
    assert curves.index.equals(new.index)


@pytest.mark.parametrize(("time_unit", "unit", "origin"), [(1e-9, 1, 0), (1e12, 1, 0), (1, 1e-9, 0), (1, 1, 1e9)])
def test_a_quantile_forest_ignores_units_and_the_order_of_tied_rows(time_unit, unit, origin):
    X, time, event = cohort(80)
    X, time, order = (X * 64).round(), np.ceil(time), np.random.default_rng(0).permutation(80)
    expected = QuantileForest(3, 8).fit(X, time, event).predict_curves(X[:20])
    moved = X * unit + origin
    curves = (
        QuantileForest(3, 8).fit(moved.iloc[order], time[order] * time_unit, event[order]).predict_curves(moved[:20])
    )
    np.testing.assert_allclose(curves.survival, expected.survival, atol=1e-12)
    assert np.ptp(expected.survival[:, 0]) > 0.3


def test_a_quantile_forest_checks_its_columns_and_can_be_cloned():
    X, time, event = cohort(40)
    model = QuantileForest(2, 5).fit(X, time, event)
    for table in (X[["b", "a", "group"]], X.to_numpy()[:, :2]):
        with pytest.raises(InputError, match="wrong columns"):
            model.predict_curves(table)
    twin = clone(model)
    assert repr(twin) == "QuantileForest(n_estimators=2, min_samples_leaf=5, n_neighbours=200, random_state=0)"
    assert np.array_equal(
        twin.fit(X, time, event).predict_curves(X.to_numpy()).survival, model.predict_curves(X).survival
    )
    assert len(twin.set_params(n_estimators=1).fit(X, time, event).forest_.estimators_) == 1


def test_a_quantile_forest_without_splits_is_kaplan_meier():
    X, time, event = cohort(60)
    time = time.round(1)
    curves = QuantileForest(2, 60).fit(X, time, event).predict_curves(X[:1])
    np.testing.assert_allclose(curves.survival[0], kaplan_meier(time, event).survival_at(curves.grid), atol=1e-12)


@pytest.mark.parametrize("kind", [RandomSurvivalForestMethod, QuantileForestMethod])
def test_forests_repeat_with_the_seed_and_follow_the_covariates(kind):
    X, time, event = cohort(300)
    new, _, _, truth = cohort_with_truth(100, seed=1)

    def bounds():
        method, rng = kind(n_estimators=10), np.random.default_rng(0)
        method.prepare(Setting(Sample(X.to_numpy(), time, event), None, None, None, rng))
        return method.fit(None, None, rng=rng).lower_bound(new.to_numpy(), 0.8)

    assert np.array_equal(bounds(), bounds())
    assert np.corrcoef(bounds(), new["a"])[0, 1] > 0.7
    assert 0.68 < np.mean(truth >= bounds()) < 0.92


def test_misuse_names_the_mend(monkeypatch):
    monkeypatch.setitem(sys.modules, "sksurv.ensemble", None)
    with pytest.raises(InputError, match=r'pip install ".\[papers\]"'):
        RandomSurvivalForestMethod()
    with pytest.raises(InputError, match="n_neighbours is 0"):
        QuantileForestMethod(n_neighbours=0)
    with pytest.raises(InputError, match="not fitted"):
        QuantileForest().predict_curves([[1.0]])


@pytest.mark.parametrize(
    ("time", "events", "left"), [(np.arange(1.0, 9), 0, 1), (np.ones(8), 2, 0.75)], ids=["no event", "one time"]
)
def test_the_survival_forest_is_kaplan_meier_on_rows_that_its_library_cannot_take(time, events, left):
    pytest.importorskip("sksurv")
    train, method = Sample(np.arange(8.0)[:, None], time, np.arange(8) < events), RandomSurvivalForestMethod()
    method.prepare(SimpleNamespace(train=train))
    assert (method.fit(train, train, rng=None).survival(train.X, np.array([0.0, 20])) == [1, left]).all()
