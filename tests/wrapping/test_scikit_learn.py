import numpy as np
import pandas as pd
import pytest
import sklearn
from lifelines import CoxPHFitter
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.fixes import parse_version

from cpsval import ConformalSurvival, InputError
from cpsval.core.outcomes import Outcomes
from tests.naive.cohorts import cohort

X, TIME, EVENT = cohort(200)
Y = Outcomes(TIME, EVENT).structured()


def test_each_form_of_the_outcomes_gives_the_same_model():
    expected = ConformalSurvival(Ridge()).fit(X, time=TIME, event=EVENT)
    frame = pd.DataFrame({"weeks": TIME, "died": EVENT}, X.index)
    for outcomes in ({"y": Y}, {"y": frame}, {"time": Y}, {"y": TIME, "event": EVENT}):
        model = ConformalSurvival(Ridge()).fit(X, **outcomes)
        assert np.array_equal(model.lower_bound(X), expected.lower_bound(X))
        assert model.score(X, **outcomes) == expected.score(X, Y)
    for outcomes, message in [({}, "time is missing"), ({"time": Y, "y": Y}, "give one")]:
        with pytest.raises(InputError, match=message):
            ConformalSurvival(Ridge()).fit(X, **outcomes)
    with pytest.raises(InputError, match="no weights"):
        expected.score(X, Y, sample_weight=TIME)


@pytest.mark.skipif(
    parse_version(sklearn.__version__) < parse_version("1.8"), reason="its default scorer routes nothing to a pipeline"
)
def test_routed_events_and_groups_reach_the_wrapper_through_a_pipeline_and_a_search():
    pipeline, groups = make_pipeline(StandardScaler(), ConformalSurvival(Ridge())), np.arange(200) // 2
    with sklearn.config_context(enable_metadata_routing=True):
        routed = {"event": EVENT, "groups": groups}
        found = cross_validate(
            pipeline, X, TIME, cv=GroupKFold(2), params=routed, return_estimator=True, error_score="raise"
        )
        search = GridSearchCV(pipeline, {"conformalsurvival__estimator__alpha": [1, 2]}, cv=2).fit(X, TIME, **routed)
        assert search.best_estimator_.predict(X, survived=1.0).min() >= 1.0
    assert [len(one[-1].calibration_rows_) for one in found["estimator"]] == [50, 50]
    assert np.isfinite([*found["test_score"], search.best_score_]).all()


@pytest.mark.compiled
def test_pandas_output_and_polars_frames_change_nothing():
    polars = pytest.importorskip("polars")
    frame = polars.DataFrame({name: column.to_numpy() for name, column in X.items()})
    for estimator in (make_pipeline(StandardScaler(), Ridge()), CoxPHFitter()):
        expected = ConformalSurvival(estimator).fit(X, Y).lower_bound(X)
        with sklearn.config_context(transform_output="pandas"):
            np.testing.assert_allclose(ConformalSurvival(estimator).fit(X, Y).lower_bound(X), expected)
        model = ConformalSurvival(estimator).fit(frame, polars.Series(TIME), polars.Series(EVENT))
        np.testing.assert_allclose(model.lower_bound(frame), expected)
        with pytest.raises(InputError, match="wrong columns"):
            model.predict(frame[:, ::-1])


class OnPlainTargets(ConformalSurvival):
    """scikit-learn's checks pass one vector of numbers. This takes their sizes for times, none of them censored."""

    def fit(self, X, y):
        time = None if y is None else np.abs(np.asarray(y, float)) + 1
        return super().fit(X, time, None if y is None else np.ones(len(time)))

    def score(self, X, y):
        return super().score(X, np.abs(np.asarray(y, float)) + 1, np.ones(len(np.asarray(y))))


@pytest.mark.compiled
@pytest.mark.filterwarnings("ignore:Casting complex")
def test_scikit_learns_own_checks_pass_once_their_targets_are_times():
    results = check_estimator(OnPlainTargets(Ridge()), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30
