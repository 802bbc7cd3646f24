import tracemalloc

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter, KaplanMeierFitter, LogNormalAFTFitter, WeibullAFTFitter
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis

from cpsval import InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping import adapters
from tests.naive.cohorts import PycoxStyle, cohort

X, TIME, EVENT = cohort(120)
Y = Outcomes(TIME, EVENT).structured()
FRAME = X.assign(T=TIME, E=EVENT)


@pytest.mark.parametrize(
    "model",
    [
        CoxPHSurvivalAnalysis(),
        CoxnetSurvivalAnalysis(alphas=[0.1, 0.01], fit_baseline_model=True),
        GradientBoostingSurvivalAnalysis(n_estimators=5),
        RandomSurvivalForest(n_estimators=3, random_state=0),
        make_pipeline(StandardScaler(), make_pipeline(CoxPHSurvivalAnalysis())),
    ],
    ids=lambda model: type(model).__name__,
)
def test_scikit_survival_curves_are_the_librarys_and_start_at_one(model, monkeypatch):
    monkeypatch.setattr(adapters, "_CELLS_PER_CHUNK", 5000)
    curves = predict_curves(model.fit(X, Y), X)
    expected = model.predict_survival_function(X, return_array=True)
    np.testing.assert_allclose(curves.survival_at(np.unique(TIME)), expected, atol=1e-12)
    assert (curves.survival_at([0, TIME[EVENT].min() * 0.999]) == 1).all()
    np.testing.assert_allclose(curves.survival_at(np.inf)[:, 0], expected[:, -1], atol=1e-12)
    assert curves.follow_up == TIME.max()
    assert curves.index.equals(X.index)


def test_a_search_predicts_with_its_best_model():
    search = GridSearchCV(CoxPHSurvivalAnalysis(), {"alpha": [0.1, 1e4]}, cv=2).fit(X, Y)
    assert np.array_equal(predict_curves(search, X).survival, predict_curves(search.best_estimator_, X).survival)


@pytest.mark.parametrize("strata", [None, "group"])
def test_lifelines_cox_is_one_before_the_first_event_and_keeps_the_row_order(strata):
    model = CoxPHFitter(strata=strata).fit(FRAME, "T", "E")
    new = X[:6].set_axis([7, 7, 3, 3, 1, 0])
    times = np.unique(TIME)
    one_by_one = [model.predict_survival_function(new.iloc[[row]], times=times).to_numpy()[:, 0] for row in range(6)]
    curves = predict_curves(model, new)
    np.testing.assert_allclose(curves.survival_at(times), one_by_one, atol=1e-12)
    assert (curves.survival_at(TIME[EVENT].min() * 0.999) == 1).all()
    if strata:
        assert list(model.predict_survival_function(X[:6]).columns) != list(X.index[:6])


@pytest.mark.parametrize("fitter", [WeibullAFTFitter, LogNormalAFTFitter])
def test_parametric_curves_follow_the_model_outside_the_training_times(fitter):
    model = fitter().fit(FRAME, "T", "E")
    times = np.geomspace(TIME.min() / 50, TIME.max() * 50, 200)
    curves = predict_curves(model, X)
    np.testing.assert_allclose(curves.survival_at(times), model.predict_survival_function(X, times=times).T, atol=2e-3)
    np.testing.assert_allclose(curves.quantile(0.5)[:, 0], model.predict_median(X), rtol=5e-3)


def test_pycox_style_frames_are_transposed_and_read_as_steps():
    curves = predict_curves(PycoxStyle(), [[0.0], [np.log(2)]])
    expected = np.exp(-np.array([[0, 1, 1, 4], [0, 0.5, 0.5, 2]]))
    np.testing.assert_allclose(curves.survival_at([0.5, 1, 1.9, 99]), expected, rtol=1e-6)


def test_many_training_times_are_thinned_without_holding_them_all():
    big, time, event = cohort(4000)
    model = CoxPHFitter().fit(big.assign(T=time, E=event), "T", "E")
    tracemalloc.start()
    curves = predict_curves(model, big, max_times=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(time) ** 2 / 8
    assert curves.grid[[0, -1]].tolist() == [time[event].min(), time.max()]
    times = np.quantile(time, np.linspace(0, 0.95, 40))
    for asked, thinned, error in [(curves.grid, curves[:50], 1e-12), (times, predict_curves(model, big[:50]), 0.01)]:
        expected = model.predict_survival_function(big[:50], asked).T
        np.testing.assert_allclose(thinned.survival_at(asked), expected, atol=error)


def test_bad_models_and_tables_are_refused():
    stratified = CoxPHFitter(strata="group").fit(FRAME, "T", "E")
    for model, table, message in [
        (Ridge().fit(X, TIME), X, "gives no survival curves"),
        (CoxPHFitter(), X, "Fit a Cox"),
        (CoxPHSurvivalAnalysis(), X.to_numpy(), "Fit a Cox"),
        (KaplanMeierFitter().fit(TIME, EVENT), X, "gives no survival curves"),
        (CoxnetSurvivalAnalysis(), X, "gives no survival curves"),
        (GradientBoostingSurvivalAnalysis(loss="squared"), X, "gives no survival curves"),
        (stratified, X[["a", "group"]], "lacks a column.*'b'"),
        (stratified, X.to_numpy(), "give a frame"),
        (stratified, X.assign(group=[np.nan] + [1] * 119), "missing values in X.*curve 0"),
        (stratified, X[:0], "at least one row"),
        (PycoxStyle(), pd.Series([1.0]), "a row per subject"),
    ]:
        with pytest.raises(InputError, match=message):
            predict_curves(model, table)
