import pickle

import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter, WeibullAFTFitter
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sksurv.linear_model import CoxPHSurvivalAnalysis, IPCRidge
from sksurv.svm import FastSurvivalSVM

from cpsval import CSD, ConformalSurvival, CSDiPOT, InputError, MondrianCPS, SelfConsistentIPOT, metrics, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters import tables
from tests.naive.cohorts import cohort, cohort_with_truth

X, TIME, EVENT = cohort(300)
Y = Outcomes(TIME, EVENT).structured()
NEW = cohort(40, seed=1)[0]
FOUR_BINS = {"n_bins": 4}


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("estimator", "method", "chosen"),
    [
        (Ridge(), "auto", "self_consistent_ipot"),
        (FastSurvivalSVM(), "auto", "self_consistent_ipot"),
        (IPCRidge(), "auto", "self_consistent_ipot"),
        (CoxPHSurvivalAnalysis(), "auto", "self_consistent_ipot"),
        (WeibullAFTFitter(), "auto", "self_consistent_ipot"),
        (CoxPHFitter(), "auto", "self_consistent_ipot"),
        (Ridge(), "csd_ipot", "csd_ipot"),
        (CoxPHFitter(), "mondrian_cps", "mondrian_cps"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_bounds_cover_true_times_and_subjects_are_ranked_the_right_way(estimator, method, chosen):
    before = pickle.dumps(estimator)
    model = ConformalSurvival(estimator, method, calibration_size=0.8).fit(*cohort(1000))
    new, time, event, truth = cohort_with_truth(1000, seed=1)
    assert model.method_ == chosen
    # Three standard errors of a coverage from 800 calibration and 1,000 test rows.
    assert np.mean(truth >= model.lower_bound(new, 0.8)) == pytest.approx(0.8, abs=0.06)
    assert np.mean(truth <= model.upper_bound(new, 0.8)) == pytest.approx(0.8, abs=0.06)
    assert model.score(new[:200], time[:200], event[:200]) > 0.7
    assert pickle.dumps(estimator) == before


def test_a_small_cohort_keeps_a_curve_per_subject_and_the_model_sees_every_row():
    model = ConformalSurvival(CoxPHSurvivalAnalysis()).fit(X[:60], Y[:60])
    assert isinstance(model.calibrator_, SelfConsistentIPOT)
    assert np.array_equal(model.estimator_.coef_, CoxPHSurvivalAnalysis().fit(X[:60], Y[:60]).coef_)
    assert sorted(model.calibration_rows_) == list(range(60))
    assert len(np.unique(model.predict_curves(NEW).survival_at(np.median(TIME)))) == len(NEW)


def test_it_equals_the_steps_done_by_hand(monkeypatch):
    monkeypatch.setattr(tables, "_CELLS_PER_CHUNK", 7000)
    rows = ConformalSurvival(Ridge(), "mondrian_cps").fit(X, Y).calibration_rows_
    train = np.setdiff1d(np.arange(300), rows)
    assert len(rows) == 90
    ridge, cox = Ridge().fit(X.iloc[train], TIME[train]), CoxPHSurvivalAnalysis().fit(X.iloc[train], Y[train])
    held_out, new = (predict_curves(cox, X.iloc[rows]), TIME[rows], EVENT[rows]), predict_curves(cox, NEW)
    mondrian = (
        MondrianCPS(4)
        .bin_by(ridge.predict(X.iloc[train]))
        .fit(ridge.predict(X.iloc[rows]), *held_out[1:])
        .predict(ridge.predict(NEW))
    )
    for model, expected in [
        (ConformalSurvival(Ridge(), "mondrian_cps", method_options=FOUR_BINS), mondrian),
        (ConformalSurvival(cox, "csd_ipot", calibration_size=0.3), CSDiPOT().fit(*held_out).transform(new)),
        (
            ConformalSurvival(cox, "csd", calibration_size=0.3),
            CSD().fit(*held_out, train=(TIME[train], EVENT[train])).transform(new),
        ),
    ]:
        model.fit(X, TIME, EVENT)
        until, upper = model.supported_until(NEW), expected.upper_bound()
        np.testing.assert_allclose(model.lower_bound(NEW), np.minimum(expected.lower_bound(), until))
        np.testing.assert_allclose(model.upper_bound(NEW), np.where(upper > until, np.inf, upper))
        np.testing.assert_allclose(model.predict(NEW, extrapolate=True), expected.quantile(0.5)[:, 0])
        assert model.predict_curves(NEW).to_frame([1.0]).index.equals(NEW.index)


def test_the_score_is_harrells_c_of_the_restricted_mean():
    time = TIME.round(1)
    model = ConformalSurvival(Ridge()).fit(X, time, EVENT)
    risk = -model.predict_curves(X).restricted_mean(time.max())
    assert model.score(X, time, EVENT) == pytest.approx(metrics.harrell_c(time, EVENT, risk), abs=0.002)


@pytest.mark.parametrize("method", ["auto", "mondrian_cps"])
def test_a_fitted_model_is_kept_through_clone_and_later_refits(method):
    cox = CoxPHSurvivalAnalysis().fit(X[:100], Y[:100])
    models = [ConformalSurvival(cox, method, prefit=True), ConformalSurvival(FrozenEstimator(cox), method)]
    first, second = (clone(model).fit(X[100:], Y[100:]) for model in models)
    assert len(first.calibration_rows_) == 200
    assert np.array_equal(first.estimator_.coef_, cox.coef_)
    cox.fit(X[:30], Y[:30])
    assert np.array_equal(first.predict(NEW), second.predict(NEW))


def test_random_state_decides_the_split_and_an_unseeded_model():
    def medians(seed):
        forest = make_pipeline(StandardScaler(), RandomForestRegressor(3))
        return ConformalSurvival(forest, random_state=seed).fit(X, Y).predict(NEW)

    assert np.array_equal(medians(1), medians(np.random.RandomState(1)))
    assert not np.array_equal(medians(1), medians(2))


@pytest.mark.parametrize("estimator", [Ridge(), CoxPHFitter(strata="group")], ids=["Ridge", "Cox"])
def test_clone_and_pickle_give_the_same_bounds(estimator):
    model = ConformalSurvival(estimator, calibration_size=0.4).fit(X, Y)
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, Y)):
        assert np.array_equal(twin.lower_bound(NEW), model.lower_bound(NEW))


def test_it_works_inside_a_pipeline_and_a_search():
    pipeline = make_pipeline(StandardScaler(), ConformalSurvival(Ridge(), "mondrian_cps"))
    search = GridSearchCV(pipeline, {"conformalsurvival__method_options": [{"n_bins": 1}, FOUR_BINS]}, cv=2).fit(X, Y)
    assert search.best_index_ == 1
    assert search.cv_results_["mean_test_score"][0] == 0.5


def test_a_pipeline_inside_may_take_text_gaps_and_dates():
    messy = X.assign(b=X["b"].mask(X["b"] > 1), group=X["group"].map({0: "x", 1: "y"}), day=pd.Timestamp(0), ok=True)
    messy = messy.assign(note=messy["group"].astype("string").mask(X["b"] > 1), far=X["b"].mask(X["a"] > 1, np.inf))
    columns = make_column_transformer((SimpleImputer(), ["a", "b"]), (OneHotEncoder(drop="first"), ["group"]))
    model = ConformalSurvival(make_pipeline(columns, CoxPHSurvivalAnalysis()), "self_consistent_ipot").fit(messy, Y)
    assert model.score(messy[:50], Y[:50]) > 0.7


def test_arrays_sparse_rows_and_time_zero_are_accepted():
    time = np.where(np.arange(300) < 9, 0.0, TIME)
    model = ConformalSurvival(WeibullAFTFitter(), "self_consistent_ipot")
    from_frame = model.fit(X, time, EVENT).predict(NEW)
    from_lists = model.fit(X.to_numpy().tolist(), time, EVENT).predict(NEW.to_numpy())
    np.testing.assert_allclose(from_lists, from_frame, rtol=1e-4)
    thin = sparse.coo_array(X.to_numpy())
    assert ConformalSurvival(Ridge(), "mondrian_cps", method_options=FOUR_BINS).fit(thin, Y).score(thin, Y) > 0.7


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (ConformalSurvival(Ridge), (X, Y), "Give an instance"),
        (ConformalSurvival(LogisticRegression()), (X, Y), "Give a scikit-learn regressor"),
        (ConformalSurvival(Ridge(), "mondrian"), (X, Y), "Did you mean 'mondrian_cps'"),
        (ConformalSurvival(Ridge(), method_options={"bins": 3}), (X, Y), "method_options"),
        (ConformalSurvival(Ridge(), calibration_size=30), (X, Y), "calibration_size is 30"),
        (ConformalSurvival(Ridge()), (X, TIME), "event is missing"),
        (ConformalSurvival(Ridge()), (X, TIME, EVENT + 1), "event is 2"),
        (ConformalSurvival(Ridge()), (X, TIME, EVENT & False), "no event among the 300"),
        (ConformalSurvival(Ridge()), (X[1:], Y), "Lengths differ"),
        (ConformalSurvival(Ridge()), (X, pd.Series(TIME), EVENT), "different pandas indexes"),
        (ConformalSurvival(Ridge()), (X.assign(T=TIME), Y), "column 'T' is the time"),
        (ConformalSurvival(Ridge()), (X.assign(E=EVENT), Y), "column 'E' is the event"),
    ],
)
def test_bad_input_is_refused(model, data, message):
    with pytest.raises(InputError, match=message):
        model.fit(*data)


def test_wrong_columns_and_a_failed_refit_give_no_predictions():
    model = ConformalSurvival(Ridge()).fit(X, Y)
    for table in (NEW[["b", "a", "group"]], NEW[["a", "b"]]):
        with pytest.raises(InputError, match="wrong columns"):
            model.predict(table)
    with pytest.raises(InputError, match="nobody outlives"):
        model.score(X, TIME, EVENT & False)
    with pytest.raises(InputError, match="event is missing"):
        model.fit(X, TIME)
    with pytest.raises(NotFittedError):
        model.predict(NEW)


def test_a_regressor_tells_the_subjects_of_a_small_cohort_apart():
    assert ConformalSurvival(Ridge()).fit(X, TIME, EVENT).score(X, TIME, EVENT) > 0.55


def test_what_lifelines_cannot_do_is_refused_with_the_way_round():
    frame = pd.DataFrame(np.asarray(X)).add_prefix("x")
    for estimator, table, message in [
        (CoxPHFitter(), frame.assign(site="a"), "column 'site' holds text"),
        (CoxPHFitter(), frame.assign(age=np.nan), "column 'age' holds text or missing"),
        (make_pipeline(SimpleImputer(), CoxPHFitter()), frame, "Put the steps outside"),
    ]:
        with pytest.raises(InputError, match=message):
            ConformalSurvival(estimator).fit(table, np.asarray(TIME), np.asarray(EVENT))
    with pytest.raises(InputError, match="Search over whole models"):
        ConformalSurvival(CoxPHFitter()).set_params(estimator__penalizer=0.1)
