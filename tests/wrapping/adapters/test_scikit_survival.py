import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.ensemble import GradientBoostingSurvivalAnalysis, RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis, CoxPHSurvivalAnalysis
from sksurv.metrics import as_concordance_index_ipcw_scorer, as_integrated_brier_score_scorer
from sksurv.tree import SurvivalTree

from cpsval import InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.adapters import predict_score, tables
from cpsval.wrapping.estimators import fit_copy
from tests.naive.cohorts import cohort, competing_cohort, error_from_truth, late_entry_cohort

X, TIME, EVENT = cohort(120)
Y = Outcomes(TIME, EVENT).structured()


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
    monkeypatch.setattr(tables, "_CELLS_PER_CHUNK", 5000)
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


def test_scorers_give_their_models_curves_and_scores():
    plain = CoxPHSurvivalAnalysis().fit(X, Y)
    for scorer in (
        as_concordance_index_ipcw_scorer(CoxPHSurvivalAnalysis()),
        as_integrated_brier_score_scorer(make_pipeline(CoxPHSurvivalAnalysis()), [0.5, 1.0]),
    ):
        model = fit_copy(scorer, X, Outcomes(TIME, EVENT), 0)
        assert np.array_equal(predict_curves(model, X).survival, predict_curves(plain, X).survival)
        assert np.array_equal(predict_score(model, X), -plain.predict(X))


def test_two_trees_without_splits_give_aalen_johansen_on_tied_times():
    table, outcomes = competing_cohort(200)
    time = np.ceil(2 * outcomes.time)
    tied = Outcomes(time, outcomes.event, competing=outcomes.competing)
    alive, incidence, expected = 1.0, 0.0, []
    for now in np.unique(time):
        at_risk = np.sum(time >= now)
        incidence += alive * np.sum(tied.event[time == now]) / at_risk
        alive *= 1 - np.sum(tied.ended[time == now]) / at_risk
        expected.append(1 - incidence)
    curves = predict_curves(fit_copy(SurvivalTree(min_samples_leaf=200), table, tied, 0), table[:1])
    np.testing.assert_allclose(curves.survival_at(np.unique(time))[0], expected, atol=1e-12)


def test_a_pipeline_is_fitted_for_each_cause():
    model = fit_copy(make_pipeline(StandardScaler(), CoxPHSurvivalAnalysis()), *competing_cohort(2000), 0)
    assert error_from_truth(model, competing_hazard=0.5) < 0.03


def test_refusals_say_what_would_work():
    for model, message in [
        (CoxPHSurvivalAnalysis(), "not fitted"),
        (CoxnetSurvivalAnalysis(), "needs fit_baseline_model=True"),
        (GradientBoostingSurvivalAnalysis(loss="squared"), "needs loss='coxph'"),
        (RandomSurvivalForest(low_memory=True), "needs low_memory=False"),
    ]:
        with pytest.raises(InputError, match=message):
            predict_curves(model, X.to_numpy())
    with pytest.raises(InputError, match="These can: lifelines"):
        fit_copy(CoxPHSurvivalAnalysis(), *late_entry_cohort(50), 0)
