from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from cpsval import ConformalSurvival, SurvivalCurves
from cpsval.audit.examination import Examination
from cpsval.audit.reading import read_inputs
from cpsval.core.outcomes import Outcomes
from cpsval.core.protocols import Sample
from cpsval.wrapping.cross_fitting import assign_folds
from cpsval.wrapping.guarded import DEFAULT_METHOD
from cpsval.wrapping.guarded_plugin import GuardedDefault

GRID = np.geomspace(0.001, 30, 120)


def too_hopeful(X):
    return SurvivalCurves(GRID, np.exp(-GRID * np.exp(-np.asarray(X)[:, :1] - 0.5)))


@pytest.mark.compiled
def test_the_wrapper_the_study_and_the_audit_give_the_same_bounds():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1.5, 1.5, (400, 2))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    true_time, end = rng.exponential(np.exp(X[:, 0])), np.where(X[:, 1] > 0.8, 0.2, 20.0) * rng.uniform(0.5, 1, 400)
    time, event = np.minimum(true_time, end), true_time <= end

    wrapper = ConformalSurvival(too_hopeful, prefit=True).fit(X, time, event)
    plugin = GuardedDefault()
    plugin.prepare(SimpleNamespace(model=SimpleNamespace(curves=too_hopeful)))
    study = plugin.fit(None, Sample(X, time, event), rng=rng)
    cohort = read_inputs(pd.DataFrame(X, columns=["a", "b"]).assign(time=time, event=event), curves=too_hopeful(X))
    crossfit, everyone = Examination(cohort).crossfit, np.arange(400)
    audit = crossfit.fit(DEFAULT_METHOD, everyone).curves(crossfit._own(np.argsort(cohort.rows)))

    for side in ("lower_bound", "upper_bound"):
        expected = getattr(wrapper, side)(X, 0.8)
        np.testing.assert_allclose(getattr(study, side)(X, 0.8), expected, rtol=1e-6)
        np.testing.assert_allclose(getattr(audit, side)(0.8), expected, rtol=1e-6)
    capped = wrapper.lower_bound(X, 0.8) == wrapper.supported_until(X)
    assert 0 < capped.mean() < 0.5


@pytest.mark.parametrize("grouped", [False, True])
def test_folds_ignore_the_order_of_rows_and_the_order_and_signs_of_columns(grouped):
    rng = np.random.default_rng(0)
    X, order = rng.normal(size=(200, 3)), rng.permutation(200)
    outcomes = Outcomes(rng.integers(1, 4, 200) / 1.0, rng.random(200) < 0.5)
    groups = np.arange(200) // 4 if grouped else None
    fold = assign_folds(X, outcomes, groups, 5)
    other = assign_folds(-X[order, ::-1], outcomes[order], 49 - groups[order] if grouped else None, 5)
    assert np.array_equal(other, fold[order])
    assert np.bincount(fold).tolist() == [40] * 5
