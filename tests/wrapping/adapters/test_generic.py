from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sksurv.functions import StepFunction

from cpsval import ConformalSurvival, InputError, QuantileForest, SurvivalCurves, predict_curves
from cpsval.core.outcomes import Outcomes
from cpsval.wrapping.estimators import fit_copy
from tests.naive.cohorts import cohort, late_entry_cohort

X, TIME, EVENT = cohort(200)
TIMES = np.array([1.0, 2.0, 4.0])


def survival(table):
    return np.exp(-np.outer(np.exp(-np.asarray(table)[:, 0]), TIMES))


@pytest.mark.parametrize(
    ("model", "interpolation"),
    [
        (lambda table: (TIMES, survival(table)), "linear"),
        (lambda table: SurvivalCurves(TIMES, survival(table), "step"), "step"),
        (lambda table: pd.DataFrame(survival(table), columns=TIMES), "step"),
        (SimpleNamespace(predict_surv_df=lambda table: pd.DataFrame(survival(table).T, TIMES)), "step"),
        (
            SimpleNamespace(predict_survival_function=lambda table: [StepFunction(TIMES, y) for y in survival(table)]),
            "step",
        ),
    ],
)
def test_every_form_of_curves_is_read_the_right_way_round(model, interpolation):
    curves = predict_curves(model, X[:3])
    assert np.array_equal(curves.survival_at(TIMES), survival(X[:3]))
    assert curves.interpolation == interpolation


@pytest.mark.parametrize("method", ["auto", "mondrian_cps"])
def test_a_function_can_be_calibrated(method):
    wrapper = ConformalSurvival(lambda table: (TIMES, survival(table)), method, prefit=True)
    assert wrapper.fit(X, TIME, EVENT).score(X, TIME, EVENT) > 0.65
    with pytest.raises(InputError, match="prefit=True"):
        wrapper.set_params(prefit=False).fit(X, TIME, EVENT)


@pytest.mark.parametrize(
    ("model", "table", "message"),
    [
        (Ridge().fit(X, TIME), X, "gives no survival curves: it predicts one number"),
        (survival, X, "returns a ndarray, which holds no times"),
        (lambda table: (TIMES, survival(table).T), X, "a row per subject and a column per time"),
        (lambda table: (TIMES * len(table), survival(table)), X, "times change with X"),
        (lambda table: (TIMES, survival(table)[:1]), X, "1 curves for 200 rows"),
        (lambda table: (TIMES, 1 - survival(table)), X, r"no valid curves\. survival rises"),
        (survival, pd.Series([1.0]), "a row per subject"),
        (survival, [], "at least one row"),
        (survival, (np.ones((3, 2)), np.ones(2)), "parts have shapes"),
    ],
)
def test_what_cannot_be_read_gets_a_true_message(model, table, message):
    with pytest.raises(InputError, match=message):
        predict_curves(model, table)


def test_a_quantile_forest_is_fitted_on_times_and_events_also_in_a_pipeline():
    expected = QuantileForest(3).fit(X, TIME, EVENT).predict_curves(X[:9]).survival
    for model in (QuantileForest(3), make_pipeline(StandardScaler(), QuantileForest(3))):
        fitted = fit_copy(model, X, Outcomes(TIME, EVENT), 1)
        np.testing.assert_allclose(predict_curves(fitted, X[:9]).survival, expected, atol=0.02)
    with pytest.raises(InputError, match="These can"):
        fit_copy(QuantileForest(), *late_entry_cohort(50), 0)


NOTES = ["robust" if a > 0 else "frail" for a in X["a"]]


@pytest.mark.parametrize(
    ("reader", "inputs"),
    [
        (CountVectorizer(), NOTES),
        (CountVectorizer(), pd.Series(NOTES)),
        (DictVectorizer(), X.to_dict("records")),
        (FunctionTransformer(lambda images: images[:, :, 0]), X.to_numpy()[:, :, None]),
        (FunctionTransformer(lambda parts: parts[0]), (X.to_numpy(), np.arange(200))),
    ],
    ids=["texts", "series of texts", "records", "images", "tuple"],
)
def test_inputs_that_only_the_model_understands_are_passed_on(reader, inputs):
    model = ConformalSurvival(make_pipeline(reader, Ridge()), method="mondrian_cps", method_options={"n_bins": 3}).fit(
        inputs, TIME, EVENT
    )
    assert model.score(inputs, TIME, EVENT) > 0.6
