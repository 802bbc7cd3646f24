import numpy as np
import pytest

from cpsval import ConformalSurvival, InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.estimators import fit_copy
from tests.naive.cohorts import cohort, cohort_with_truth, competing_cohort, error_from_truth

hazardous = pytest.importorskip("hazardous")

BOOST = hazardous.SurvivalBoost(
    n_iter=12,
    learning_rate=0.3,
    max_leaf_nodes=8,
    n_time_grid_steps=20,
    ipcw_strategy="kaplan-meier",
    show_progressbar=False,
)


def test_curves_are_the_librarys_put_in_order_and_the_wrapper_covers():
    X, time, event = cohort(600)
    model = fit_copy(BOOST, X, Outcomes(time, event), 0)
    expected = np.sort(model.predict_survival_function(X))[:, ::-1]
    np.testing.assert_allclose(predict_curves(model, X).survival_at(model.time_grid_), expected)
    new, _, _, truth = cohort_with_truth(1000, seed=1)
    bounds = ConformalSurvival(model, prefit=True).fit(*cohort(600, seed=2)).lower_bound(new, 0.8)
    assert np.mean(truth >= bounds) == pytest.approx(0.8, abs=0.06)


def test_competing_events_are_fitted_at_once():
    assert error_from_truth(fit_copy(BOOST, *competing_cohort(2000), 0), 0.5) < 0.05


def test_an_unfitted_model_is_refused():
    with pytest.raises(InputError, match="not fitted"):
        predict_curves(BOOST, [[1.0]])
