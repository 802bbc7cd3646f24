import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from cpsval.core.cox import CoxFit, CoxModel
from cpsval.core.cox_risk_sets import CoxRiskSets
from cpsval.core.errors import UndefinedError
from cpsval.core.outcomes import Outcomes


def cohort(n, *, periods=False, late=False, weighted=False, columns=2):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, columns))
    T = rng.exponential(np.exp(-0.7 * X[:, 0]) * 1.5)
    C = rng.integers(1, 4, n) if periods else rng.exponential(3, n)
    T = np.ceil(T) if periods else T
    time = np.minimum(T, C)
    entry = time * rng.random(n) * (rng.random(n) < 0.5) if late else None
    return X, Outcomes(time, T <= C, entry, weights=rng.uniform(1, 5, n) if weighted else None)


def fit(X, outcomes, ridge=0.0):
    return CoxModel.fit(CoxRiskSets.of(outcomes), X.T, ridge)


@pytest.mark.filterwarnings("ignore:It appears your weights")
@pytest.mark.parametrize("options", [{}, {"late": True, "weighted": True}])
def test_without_ties_it_is_lifelines_fit(options):
    from lifelines import CoxPHFitter

    X, seen = cohort(120, **options)
    extra = {name: getattr(seen, name) for name in seen.extras}
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "time": seen.time, "event": seen.event, **extra})
    theirs = CoxPHFitter().fit(frame, "time", "event", **{f"{name}_col": name for name in extra})
    ours = fit(X, seen)
    assert_allclose(ours.coefficients, theirs.params_, atol=1e-4)
    assert_allclose(np.linalg.inv(ours.information), theirs.variance_matrix_, rtol=1e-3)
    if not options:
        assert ours.value == pytest.approx(theirs.log_likelihood_)


def test_with_ties_it_is_the_binomial_model_of_each_period():
    X, seen = cohort(300, periods=True, late=True, weighted=True)
    periods = np.arange(1, 4)
    at_risk = (seen.entry[:, None] < periods) & (periods <= seen.time[:, None])
    fails = seen.event[:, None] & (periods == seen.time[:, None])

    def loss(parameters):
        hazard = np.exp((X @ parameters[:2])[:, None] + parameters[2:])
        return -seen.weights @ (at_risk * np.where(fails, np.log(-np.expm1(-hazard)), -hazard)).sum(axis=1)

    best = minimize(loss, np.zeros(5), method="BFGS").x
    ours = fit(X, seen)
    assert_allclose(ours.coefficients, best[:2], atol=1e-5)
    assert_allclose(ours.baseline.steps, np.exp(best[2:]), rtol=1e-5)


@pytest.mark.parametrize("periods", [False, True])
def test_influence_is_the_derivative_by_a_rows_log_weight(periods):
    X, seen = cohort(80, periods=periods, late=True, weighted=True)
    ours = fit(X, seen)
    direction = np.random.default_rng(1).normal(size=80)
    up, down = (
        fit(X, Outcomes(seen.time, seen.event, seen.entry, weights=seen.weights * np.exp(size * direction))).parameters
        for size in (1e-3, -1e-3)
    )
    assert_allclose(ours.influence @ direction, (up - down) / 2e-3, atol=2e-4)


def test_a_period_in_which_everyone_fails_has_a_finite_hazard_and_little_say():
    X, seen = cohort(2000, periods=True)
    ours = fit(X, Outcomes(seen.time, seen.event | (seen.time == 3)))
    assert_allclose(ours.coefficients, fit(X, seen.cut_at(2.0)).coefficients, atol=0.02)
    assert 5 < ours.baseline.steps[-1] < 100


def test_a_wide_fit_reaches_the_maximum_too():
    X, seen = cohort(200, periods=True, late=True, columns=120)
    ours = fit(X, seen, ridge=120)
    newton_step = np.linalg.solve(ours.information + 120 * np.eye(120), ours.gradient - 120 * ours.coefficients)
    assert np.abs(newton_step).max() < 1e-5 < 0.05 < np.abs(ours.coefficients).max()


def test_a_fit_that_does_not_settle_says_so():
    time = np.arange(1.0, 21.0)
    with pytest.raises(UndefinedError, match="no finite fit"):
        fit((time[:, None] - 10) / 6, Outcomes(time, np.ones(20, bool)))


def test_the_ridge_survives_separation_and_no_events():
    X = np.append(14.0, np.zeros(199))[:, None]
    time = np.arange(200.0)
    assert 0 < CoxFit.fit(X, Outcomes(time, np.ones(200, bool))).coefficients[0] < 2
    assert (CoxFit.fit(X, Outcomes(time, np.zeros(200, bool))).curves(X).survival_at([500]) == 1).all()
