import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import GridSearchCV

from cpsval import ConformalSurvival, InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters import predict_score
from cpsval.wrapping.estimators import fit_copy
from tests.naive.cohorts import cohort, cohort_with_truth, inspected

catboost = pytest.importorskip("catboost")

X, TIME, EVENT = cohort(600)
OUTCOMES = Outcomes(TIME, EVENT)
NEW, NEW_TIME, NEW_EVENT, TRUTH = cohort_with_truth(1000, seed=1)
LOSSES = ["RMSE", "Cox", "SurvivalAft"]


def regressor(loss, **options):
    settings = {"iterations": 40, "depth": 2, "learning_rate": 0.3, "thread_count": 1} | options
    return catboost.CatBoostRegressor(loss_function=loss, **settings)


@pytest.mark.parametrize("loss", LOSSES)
def test_the_wrapper_covers_and_ranks_and_leaves_no_trace(loss, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    model = pickle.loads(pickle.dumps(ConformalSurvival(regressor(loss), random_state=0).fit(*cohort(1500))))
    assert np.mean(model.lower_bound(NEW, 0.8) <= TRUTH) == pytest.approx(0.82, abs=0.06)
    assert model.score(NEW, NEW_TIME, NEW_EVENT) > 0.7
    assert not capfd.readouterr().out
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("noise", "law"), [("Normal", stats.norm), ("Logistic", stats.logistic), ("Extreme", stats.gumbel_l)]
)
def test_aft_curves_follow_the_law_that_catboost_fits_on_intervals(noise, law):
    found = inspected(Outcomes(1000 * TIME, EVENT), every=500)
    model = fit_copy(regressor(f"SurvivalAft:dist={noise};scale=1.5"), X[["group"]] == X["group"].iloc[0], found, 0)
    rows = (X["group"] == X["group"].iloc[0]).to_numpy()
    with np.errstate(divide="ignore"):
        ends = np.log([found.last_ok, np.where(EVENT, found.time, np.inf)])[:, rows]
    best = law(*law.fit(stats.CensoredData.interval_censored(*ends), loc=7, fscale=1.5))
    survival = predict_curves(model, X[["group"]][:1] == X["group"].iloc[0]).survival_at(found.time)[0]
    np.testing.assert_allclose(survival, best.sf(np.log(found.time)), atol=0.005)


@pytest.mark.parametrize("loss", LOSSES)
def test_early_stopping_holds_out_training_rows(loss):
    fitted = fit_copy(regressor(loss, iterations=500, early_stopping_rounds=5), X, OUTCOMES, 0)
    assert 2 < getattr(fitted, "model", fitted).tree_count_ < 200


def test_a_new_fit_keeps_the_categories_and_the_best_round():
    table, new = (rows.assign(group=rows["group"].astype(str) + "th") for rows in (X, NEW))
    own = regressor("RMSE", iterations=500, allow_writing_files=False, verbose=False)
    own.fit(table, TIME, cat_features=["group"], eval_set=(new, NEW_TIME), early_stopping_rounds=5)
    again = fit_copy(own, table, OUTCOMES, 0)
    assert again.tree_count_ < 200
    assert np.corrcoef(predict_score(again, new), own.predict(new))[0, 1] > 0.9


def test_refusals_say_what_would_work():
    cox = fit_copy(regressor("Cox"), X, OUTCOMES, 0).model
    for model, message in [(cox, "no baseline"), (regressor("SurvivalAft"), "not fitted")]:
        with pytest.raises(InputError, match=message):
            predict_curves(model, X)
    search = GridSearchCV(regressor("Cox"), {"depth": [1, 2]})
    for model, message in [(catboost.CatBoostClassifier(), "Give a scikit-learn"), (search, "who is censored")]:
        with pytest.raises(InputError, match=message):
            ConformalSurvival(model).fit(X, TIME, EVENT)
