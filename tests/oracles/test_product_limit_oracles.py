import numpy as np
import pytest
from crepes import ConformalPredictiveSystem
from hypothesis import given, settings
from hypothesis import strategies as st
from lifelines import KaplanMeierFitter
from numpy.testing import assert_allclose, assert_array_equal

import cpsval


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 15), st.booleans()), min_size=1, max_size=60))
def test_kaplan_meier_agrees_with_lifelines(rows):
    time, event = map(np.array, zip(*rows, strict=True))
    asked = np.arange(17.0)
    plain = KaplanMeierFitter().fit(time, event).survival_function_at_times(asked)
    plus_one = KaplanMeierFitter().fit(np.append(time, 99), np.append(event, False)).survival_function_at_times(asked)
    assert_allclose(cpsval.kaplan_meier(time, event).survival_at(asked), plain, atol=1e-12)
    assert_allclose(cpsval.kaplan_meier(time, event, conformal=True).survival_at(asked), plus_one, atol=1e-12)


@pytest.mark.parametrize("n_bins", [1, 4])
def test_uncensored_mondrian_agrees_with_crepes(n_bins):
    rng = np.random.default_rng(1)
    score, new_score = rng.normal(size=211), rng.normal(size=50)
    time, new_time = np.exp(score + rng.normal(size=211)), np.exp(new_score + rng.normal(size=50))
    ours = cpsval.MondrianCPS(n_bins, binning="paper").fit(score, time, np.ones(211))
    theirs = ConformalPredictiveSystem().fit(time, bins=ours.groups(score))
    asked = {"y_hat": np.zeros(50), "bins": ours.groups(new_score)}
    assert_allclose(ours.p_value(new_score, new_time, "lower"), theirs.predict_p(y=new_time, smoothing=False, **asked))
    assert_array_equal(ours.lower_bound(new_score, 0.9), theirs.predict(lower_percentiles=10, **asked))
    assert_array_equal(ours.upper_bound(new_score, 0.9), theirs.predict(higher_percentiles=90, **asked))
