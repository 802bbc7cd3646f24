import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from cpsval import ConformalSurvival, InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters import gives_curves, predict_score
from cpsval.wrapping.estimators import adopt, fit_copy
from tests.naive.cohorts import (
    cohort,
    cohort_with_truth,
    competing_cohort,
    error_from_truth,
    inspected,
    late_entry_cohort,
)

xgboost = pytest.importorskip("xgboost")

X, TIME, EVENT = cohort(600)
NEW, NEW_TIME, NEW_EVENT, TRUTH = cohort_with_truth(1000, seed=1)


def regressor(objective, **options):
    return xgboost.XGBRegressor(objective=objective, max_depth=2, n_jobs=1, **{"n_estimators": 25} | options)


def booster(objective, **settings):
    upper = np.where(EVENT, TIME, np.inf)
    rows = xgboost.DMatrix(X, np.where(EVENT, TIME, -TIME), label_lower_bound=TIME, label_upper_bound=upper)
    return xgboost.train({"objective": objective, "max_depth": 2, "nthread": 1, **settings}, rows, 25)


def test_cox_is_xgboosts_own_fit_with_breslows_baseline():
    model = fit_copy(regressor("survival:cox"), X, Outcomes(TIME, EVENT), 0)
    risk = regressor("survival:cox").fit(X, np.where(EVENT, TIME, -TIME)).predict(X)
    hazard = sum(1 / risk[time <= TIME].sum() for time in TIME[EVENT & (TIME <= 1)])
    np.testing.assert_allclose(predict_curves(model, X).survival_at(1.0)[:, 0], np.exp(-risk * hazard), atol=1e-4)


@pytest.mark.parametrize("unit", [1e-9, 1e6])
@pytest.mark.parametrize("objective", ["survival:cox", "survival:aft"])
def test_the_unit_of_time_does_not_matter(objective, unit):
    time = np.where(np.arange(600) < 5, 0.0, TIME)
    plain, scaled = (fit_copy(regressor(objective), X, Outcomes(time * k, EVENT), 0) for k in (1, unit))
    np.testing.assert_allclose(
        predict_curves(scaled, NEW).survival_at(unit), predict_curves(plain, NEW).survival_at(1.0), atol=0.01
    )


@pytest.mark.parametrize(
    ("noise", "law"), [("normal", stats.norm), ("logistic", stats.logistic), ("extreme", stats.gumbel_l)]
)
def test_aft_curves_follow_the_law_that_xgboost_fits(noise, law, tmp_path):
    # At a small scale XGBoost clips its gradients, and stops short of the best fit.
    settings = {"aft_loss_distribution": noise, "aft_loss_distribution_scale": 1.5}
    flat = fit_copy(regressor("survival:aft", **settings), X * 0, Outcomes(TIME, EVENT), 0)
    best = law(*law.fit(stats.CensoredData.right_censored(np.log(TIME), ~EVENT), fscale=1.5))
    np.testing.assert_allclose(predict_curves(flat, X[:1] * 0).survival_at(TIME)[0], best.sf(np.log(TIME)), atol=1e-3)
    booster("survival:aft", **settings).save_model(tmp_path / "model.json")
    loaded = xgboost.Booster(model_file=tmp_path / "model.json")
    expected = law.sf(np.log(TIME / loaded.predict(xgboost.DMatrix(X))) / 1.5)
    np.testing.assert_allclose(predict_curves(loaded, X).survival_at_each(TIME), expected, atol=1e-3)


@pytest.mark.parametrize("objective", ["survival:cox", "survival:aft"])
@pytest.mark.parametrize("form", ["estimator", "pipeline", "booster"])
def test_the_wrapper_covers_and_ranks(objective, form):
    if form == "booster":
        model = ConformalSurvival(booster(objective), prefit=True).fit(*cohort(600, seed=2))
    else:
        estimator = regressor(objective)
        model = ConformalSurvival(make_pipeline(StandardScaler(), estimator) if form == "pipeline" else estimator)
        # The default stops one standard error short of the calibrated curve, which is 0.02 on 600 rows.
        model.fit(*cohort(2400))
    model = pickle.loads(pickle.dumps(model))
    assert model.method_ == "self_consistent_ipot"
    assert np.mean(model.lower_bound(NEW, 0.8) <= TRUTH) == pytest.approx(0.8, abs=0.06)
    assert model.score(NEW, NEW_TIME, NEW_EVENT) > 0.75
    assert np.corrcoef(predict_score(model.estimator_, NEW), NEW["a"])[0, 1] > 0.9


@pytest.mark.parametrize("objective", ["survival:cox", "survival:aft"])
def test_categories_and_gaps_reach_the_model(objective):
    table = X.assign(a=(X["a"] > 0).map({True: "high", False: "low"}).astype("category"), b=X["b"].mask(X["b"] > 1))
    model = fit_copy(regressor(objective, enable_categorical=True), table, Outcomes(TIME, EVENT), 0)
    survival = predict_curves(model, table).survival_at(1.0)[:, 0]
    assert survival[X["a"] > 0].mean() > survival[X["a"] <= 0].mean() + 0.3


def test_cox_takes_late_entry_and_competing_events():
    assert error_from_truth(fit_copy(regressor("survival:cox"), *late_entry_cohort(3000), 0)) < 0.03
    assert error_from_truth(fit_copy(regressor("survival:cox"), *competing_cohort(3000), 0), 0.5) < 0.03


def test_other_objectives_give_scores():
    model = ConformalSurvival(regressor("reg:squarederror")).fit(X, TIME, EVENT)
    assert not gives_curves(model.estimator_)
    assert model.score(NEW, NEW_TIME, NEW_EVENT) > 0.65


def test_refusals_say_what_would_work():
    for model, message in [(booster("survival:cox"), "no baseline"), (regressor("survival:aft"), "not fitted")]:
        with pytest.raises(InputError, match=message):
            predict_curves(model, X)
    search = GridSearchCV(regressor("survival:cox"), {"max_depth": [1, 2]})
    for model, message in [(booster("survival:aft"), "prefit=True"), (search, "who is censored")]:
        with pytest.raises(InputError, match=message):
            ConformalSurvival(model).fit(X, TIME, EVENT)
    with pytest.raises(InputError, match="These can"):
        fit_copy(regressor("survival:aft"), *late_entry_cohort(50), 0)


@pytest.mark.parametrize("objective", ["survival:cox", "survival:aft", "reg:squarederror"])
def test_a_booster_that_stopped_early_ends_at_its_best_round(objective):
    train, watched = (
        xgboost.DMatrix(table, time, label_lower_bound=time, label_upper_bound=time)
        for table, time in ((X, TIME), (NEW, NEW_TIME))
    )
    stopped = xgboost.train(
        {"objective": objective, "nthread": 1},
        train,
        200,
        evals=[(watched, "new")],
        early_stopping_rounds=20,
        verbose_eval=False,
    )
    best = stopped[: stopped.best_iteration + 1].predict(watched, output_margin=True)
    model = ConformalSurvival(stopped, prefit=True).fit(X, TIME, EVENT)
    assert stopped.num_boosted_rounds() > stopped.best_iteration + 10
    np.testing.assert_allclose(abs(predict_score(adopt(stopped, X, Outcomes(TIME, EVENT)), NEW)), abs(best))
    assert model.score(NEW, NEW_TIME, NEW_EVENT) > 0.6


@pytest.mark.parametrize("case", ["survival:cox", "survival:aft", "reg:squarederror", "late entry", "callback"])
def test_early_stopping_holds_out_training_rows(case):
    table, outcomes = late_entry_cohort(600) if case == "late entry" else (X, Outcomes(TIME, EVENT))
    stopping = (
        {"callbacks": [xgboost.callback.EarlyStopping(rounds=5)]}
        if case == "callback"
        else {"early_stopping_rounds": 5}
    )
    estimator = regressor(case if ":" in case else "survival:cox", n_estimators=500, **stopping)
    fitted = pickle.loads(pickle.dumps(fit_copy(estimator, table, outcomes, 0)))
    assert 2 < getattr(fitted, "model", fitted).best_iteration < 100
    assert np.corrcoef(predict_score(fitted, table), table["a"])[0, 1] ** 2 > 0.4


def test_aft_is_fitted_on_the_intervals_between_inspections():
    found = inspected(Outcomes(TIME, EVENT), every=1.0)
    flat = fit_copy(regressor("survival:aft", aft_loss_distribution_scale=1.5), X * 0, found, 0)
    with np.errstate(divide="ignore"):
        seen = stats.CensoredData.interval_censored(np.log(found.last_ok), np.log(np.where(EVENT, found.time, np.inf)))
    assert predict_score(flat, X[:1] * 0) == pytest.approx(stats.norm.fit(seen, fscale=1.5)[0], abs=0.005)
