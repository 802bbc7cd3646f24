import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from lifelines import (
    AalenAdditiveFitter,
    CoxPHFitter,
    CoxTimeVaryingFitter,
    KaplanMeierFitter,
    LogNormalAFTFitter,
    PiecewiseExponentialRegressionFitter,
    WeibullAFTFitter,
)

from cpsval import ConformalSurvival, InputError, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.estimators import fit_copy
from tests.naive.cohorts import cohort, competing_cohort, error_from_truth, inspected, late_entry_cohort

X, TIME, EVENT = cohort(120)
FRAME = X.assign(T=TIME, E=EVENT)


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


def test_an_additive_models_curves_are_its_own_wherever_those_fall():
    model = fit_copy(AalenAdditiveFitter(coef_penalizer=1.0), X, Outcomes(TIME, EVENT), 0)
    own = model.predict_survival_function(X)
    expected = own.clip(upper=1).cummin().T
    np.testing.assert_allclose(predict_curves(model, X).survival_at(own.index), expected)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (CoxPHFitter(), {"formula": "a + `odd name`:b + C(site)"}),
        (CoxPHFitter(baseline_estimation_method="spline", n_baseline_knots=2), {"formula": "a + I(b**2)"}),
        (WeibullAFTFitter(), {"formula": "bs(a, df=4) + site", "ancillary": "b"}),
        (LogNormalAFTFitter(), {"formula": "a", "ancillary": X[["b"]]}),
        (PiecewiseExponentialRegressionFitter([1.0]), {"regressors": {"lambda_0_": ["a"], "lambda_1_": ["a"]}}),
    ],
    ids=["Cox", "spline", "Weibull", "log-normal", "piecewise"],
)
def test_a_new_fit_keeps_the_formula(model, options):
    table = X.assign(**{"odd name": X["group"], "site": np.resize(["x", "y", "z"], len(X))})
    model.fit(table.assign(T=TIME, E=EVENT), "T", "E", **options)
    again = fit_copy(model, table, Outcomes(TIME, EVENT), 0)
    assert len(again.params_) == len(model.params_)
    np.testing.assert_allclose(predict_curves(again, table).survival, predict_curves(model, table).survival, atol=1e-3)


@pytest.mark.parametrize("model", [CoxPHFitter(), CoxPHFitter(strata="group"), WeibullAFTFitter()], ids=str)
def test_late_entry_gives_the_true_curves(model):
    table, outcomes = late_entry_cohort(1500)
    assert error_from_truth(fit_copy(model, table, outcomes, 0)) < 0.03
    assert error_from_truth(fit_copy(model, table, Outcomes(outcomes.time, outcomes.event), 0)) > 0.1


@pytest.mark.parametrize("strata", [None, "group", ["group", "half"]])
def test_a_cox_models_baseline_counts_only_rows_that_have_entered(strata):
    table, outcomes = late_entry_cohort(200)
    table = table.assign(half=np.arange(len(table)) % 2)
    time, entry, weight = np.ceil(4 * outcomes.time), np.floor(4 * outcomes.entry), 1 + np.arange(len(table)) % 3
    frame = table.assign(T=time, E=outcomes.event, A=entry, W=weight)
    model = CoxPHFitter(strata=strata).fit(frame, "T", "E", entry_col="A", weights_col="W")
    risk = np.exp(table[model.params_.index] @ model.params_).to_numpy()
    for row in range(4):
        alike = (table[np.atleast_1d(strata or [])] == table[np.atleast_1d(strata or [])].iloc[row]).all(axis=1)
        steps = [
            weight[alike & outcomes.event & (time == now)].sum()
            / (weight * risk)[alike & (entry < now) & (time >= now)].sum()
            for now in range(1, 9)
        ]
        own = predict_curves(model, table).survival_at(np.arange(1, 9))[row]
        np.testing.assert_allclose(own, np.exp(-risk[row] * np.cumsum(steps)))


@pytest.mark.parametrize("model", [CoxPHFitter(), WeibullAFTFitter()], ids=str)
def test_competing_events_give_one_minus_the_incidence(model):
    table, outcomes = competing_cohort(1500)
    assert error_from_truth(fit_copy(model, table, outcomes, 0), competing_hazard=0.5) < 0.03
    none = Outcomes(outcomes.time, outcomes.event, competing=np.zeros(1500, bool))
    assert error_from_truth(fit_copy(model, table, none, 0), competing_hazard=0.5) > 0.1


def test_bad_models_and_tables_are_refused():
    stratified = CoxPHFitter(strata="group").fit(FRAME, "T", "E")
    for model, table, message in [
        (CoxPHFitter(), X, "not fitted"),
        (KaplanMeierFitter().fit(TIME, EVENT), X, "takes no covariates"),
        (CoxTimeVaryingFitter(), X, "future covariates"),
        (stratified, X[["a", "group"]], "lacks a column.*'b'"),
        (stratified, X.to_numpy(), "give a frame"),
        (stratified, X.assign(group=7), "stratum 7"),
        (stratified, X.assign(group=[np.nan] + [1] * 119), "missing values in X.*curve 0"),
        (stratified, X[:0], "at least one row"),
    ]:
        with pytest.raises(InputError, match=message):
            predict_curves(model, table)


def test_a_new_fit_never_drops_weights_or_entry_times():
    for model, message in [
        (CoxPHFitter().fit(FRAME.assign(W=2), "T", "E", weights_col="W"), "fitted with weights"),
        (CoxPHFitter().fit(FRAME.assign(A=TIME / 2), "T", "E", entry_col="A"), "fitted with entry times"),
        (KaplanMeierFitter(), "takes no covariates"),
    ]:
        with pytest.raises(InputError, match=message):
            ConformalSurvival(model).fit(X, TIME, EVENT)


def test_a_spline_reads_rows_outside_its_training_range():
    model = CoxPHFitter().fit(FRAME, "T", "E", formula="bs(a, df=4) + b")
    wrapper = ConformalSurvival(model, random_state=0).fit(X, TIME, EVENT)
    edge, beyond = (predict_curves(wrapper.estimator_, X.assign(a=a)).survival for a in (X["a"].max(), 50))
    np.testing.assert_allclose(beyond, edge)
    with pytest.raises(InputError, match="extrapolation='clip'"):
        predict_curves(model, X.assign(a=50))


@pytest.mark.parametrize(
    ("model", "columns", "options"),
    [
        (CoxPHFitter(), ["b", "a", "site"], {"cluster_col": "site"}),
        (CoxPHFitter(penalizer=np.array([0, 1.0])), ["b", "a", "group"], {"strata": "group", "robust": True}),
        (WeibullAFTFitter(), ["a"], {"ancillary": True}),
        (WeibullAFTFitter(), ["a"], {"ancillary": X[["b"]]}),
        (WeibullAFTFitter(), ["a", "b"], {"fit_intercept": False}),
    ],
    ids=["clusters", "strata", "ancillary", "other ancillary", "no intercept"],
)
def test_a_new_fit_keeps_the_columns_and_their_roles(model, columns, options):
    table = X.assign(site=np.arange(len(X)) // 4, note="text")
    model.fit(table[columns].assign(T=TIME, E=EVENT), "T", "E", **options)
    again = fit_copy(model, table, Outcomes(TIME, EVENT), 0)
    for name in ("params_", "standard_errors_"):
        np.testing.assert_allclose(getattr(again, name).sort_index(), getattr(model, name).sort_index(), atol=1e-3)
    with pytest.raises(InputError, match="no column 'a'"):
        fit_copy(model, table.drop(columns="a"), Outcomes(TIME, EVENT), 0)


@pytest.mark.parametrize("make", [late_entry_cohort, competing_cohort])
def test_inspections_are_fitted_as_intervals(make):
    table, outcomes = make(1500)
    found = inspected(outcomes, every=1.0)
    hazard = 0.0 if outcomes.competing is None else 0.5
    assert error_from_truth(fit_copy(WeibullAFTFitter(), table, found, 0), hazard) < 0.04
    assert error_from_truth(fit_copy(WeibullAFTFitter(), table, replace(found, last_ok=None), 0), hazard) > 0.08


def test_a_cox_model_gets_midpoints_and_a_fit_on_intervals_needs_them_again():
    found = inspected(Outcomes(TIME, EVENT), every=0.5)
    cox = fit_copy(CoxPHFitter(), X, found, 0)
    np.testing.assert_allclose(cox.durations.sort_index(), found.time - 0.25 * found.event)
    with pytest.raises(InputError, match="last_ok="):
        fit_copy(fit_copy(WeibullAFTFitter(), X, found, 0), X, Outcomes(TIME, EVENT), 0)
