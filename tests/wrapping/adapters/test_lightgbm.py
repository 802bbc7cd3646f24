import pickle

import numpy as np
import pytest

from cpsval import ConformalSurvival, InputError, predict_curves
from cpsval.wrapping.estimators import fit_copy
from tests.naive.cohorts import cohort, cohort_with_truth, competing_cohort, error_from_truth, late_entry_cohort

lightgbm = pytest.importorskip("lightgbm")

X, TIME, EVENT = cohort(600)
NEW, NEW_TIME, NEW_EVENT, TRUTH = cohort_with_truth(1000, seed=1)
SETTINGS = {"num_leaves": 4, "learning_rate": 0.3, "verbose": -1, "n_jobs": 1}
COX = lightgbm.LGBMRegressor(objective="survival:cox", n_estimators=25, **SETTINGS)
BOOSTER = lightgbm.train(SETTINGS, lightgbm.Dataset(X, TIME), 25)


@pytest.mark.parametrize(
    ("wrapper", "method"),
    [
        (ConformalSurvival(COX), "self_consistent_ipot"),
        (ConformalSurvival(lightgbm.LGBMRegressor(n_estimators=25, **SETTINGS), calibration_size=0.7), "mondrian_cps"),
        (ConformalSurvival(BOOSTER, prefit=True), "mondrian_cps"),
    ],
    ids=["Cox", "regressor", "booster"],
)
def test_the_wrapper_covers_and_ranks(wrapper, method):
    model = pickle.loads(pickle.dumps(wrapper.fit(*cohort(800, seed=2))))
    assert model.method_ == method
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
