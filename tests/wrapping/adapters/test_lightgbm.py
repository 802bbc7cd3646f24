import pickle

import numpy as np
import pytest

from cpsval import ConformalSurvival, InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters import predict_score
from cpsval.wrapping.estimators import adopt, fit_copy
from tests.naive.cohorts import cohort, cohort_with_truth, competing_cohort, error_from_truth, late_entry_cohort

lightgbm = pytest.importorskip("lightgbm")

X, TIME, EVENT = cohort(600)
NEW, NEW_TIME, NEW_EVENT, TRUTH = cohort_with_truth(1000, seed=1)
SETTINGS = {"num_leaves": 4, "learning_rate": 0.3, "verbose": -1, "n_jobs": 1}
COX = lightgbm.LGBMRegressor(objective="survival:cox", n_estimators=25, **SETTINGS)
BOOSTER = lightgbm.train(SETTINGS, lightgbm.Dataset(X, TIME), 25)


@pytest.mark.parametrize(
    "wrapper",
    [
        ConformalSurvival(COX),
        ConformalSurvival(lightgbm.LGBMRegressor(n_estimators=25, **SETTINGS), calibration_size=0.7),
        ConformalSurvival(BOOSTER, prefit=True),
    ],
    ids=["Cox", "regressor", "booster"],
)
def test_the_wrapper_covers_and_ranks(wrapper):
    model = pickle.loads(pickle.dumps(wrapper.fit(*cohort(800, seed=2))))
    assert np.mean(model.lower_bound(NEW, 0.8) <= TRUTH) == pytest.approx(0.8, abs=0.06)
    assert model.score(NEW, NEW_TIME, NEW_EVENT) > 0.7


def test_cox_takes_late_entry_and_competing_events():
    assert error_from_truth(fit_copy(COX, *late_entry_cohort(3000), 0)) < 0.03
    assert error_from_truth(fit_copy(COX, *competing_cohort(3000), 0), 0.5) < 0.03


def test_refusals_say_what_would_work():
    for model, message in [(BOOSTER, "objective defines none"), (COX, "not fitted")]:
        with pytest.raises(InputError, match=message):
            predict_curves(model, X)
    with pytest.raises(InputError, match="prefit=True"):
        ConformalSurvival(BOOSTER).fit(X, TIME, EVENT)
    with pytest.raises(InputError, match="Give those, in order"):
        ConformalSurvival(BOOSTER, prefit=True).fit(X[["b", "a", "group"]], TIME, EVENT)


@pytest.mark.parametrize("objective", ["survival:cox", "regression"])
def test_early_stopping_holds_out_training_rows(objective):
    estimator = lightgbm.LGBMRegressor(objective=objective, n_estimators=500, early_stopping_rounds=5, **SETTINGS)
    fitted = pickle.loads(pickle.dumps(fit_copy(estimator, X, Outcomes(TIME, EVENT), 0)))
    assert 2 < getattr(fitted, "model", fitted).best_iteration_ < 100
    assert np.corrcoef(predict_score(fitted, NEW), NEW["a"])[0, 1] > 0.6


def test_models_that_stopped_early_keep_their_best_round():
    stop = {"callbacks": [lightgbm.early_stopping(20, verbose=False)]}
    estimator = lightgbm.LGBMRegressor(n_estimators=500, **SETTINGS).fit(X, TIME, eval_set=[(NEW, NEW_TIME)], **stop)
    watched = [lightgbm.Dataset(NEW, NEW_TIME)]
    booster = lightgbm.train(SETTINGS, lightgbm.Dataset(X, TIME), 500, watched, keep_training_booster=True, **stop)
    outcomes = Outcomes(TIME, EVENT)
    for copy in (fit_copy(estimator, X, outcomes, 0), adopt(estimator, X, outcomes), adopt(booster, X, outcomes)):
        np.testing.assert_allclose(predict_score(pickle.loads(pickle.dumps(copy)), NEW), estimator.predict(NEW))
