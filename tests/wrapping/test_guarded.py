import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from sksurv.linear_model import CoxnetSurvivalAnalysis

from cpsval import ConformalSurvival, InputError
from cpsval.methods.registry import CALIBRATORS
from simulations.default_bounds import measure
from simulations.default_bounds.models import WeibullRegression

pytestmark = pytest.mark.compiled
COX = CoxnetSurvivalAnalysis(l1_ratio=0.01, alphas=[0.001], fit_baseline_model=True)


def recent_recruits(n, rng):
    X = rng.random((n, 3))
    return X, np.exp(3 * np.minimum(X[:, 0], 0.4) + 0.4 * rng.normal(size=n)), 4 * (1.02 - X[:, 0])


def wear_out(n, rng):
    return rng.normal(size=(n, 3)), np.minimum(rng.exponential(40, n), 1.8 * rng.weibull(10, n)), np.ones(n)


def low_risk(n, rng):
    X = rng.normal(size=(n, 3))
    return X, np.exp(X[:, 0]) * rng.exponential(8, n), np.ones(n)


def fitted(population, estimator, method="auto"):
    rng = np.random.default_rng(0)
    (X, time, end), (new, truth, _) = population(3000, rng), population(5000, rng)
    return ConformalSurvival(estimator, method).fit(X, np.minimum(time, end), time <= end), new, truth


@pytest.mark.parametrize(
    ("population", "estimator", "method"),
    [(recent_recruits, COX, "auto"), (low_risk, COX, "csd_ipot")]
    + [(wear_out, WeibullRegression(), method) for method in CALIBRATORS],
)
def test_bounds_cover_where_the_curves_own_quantile_does_not(population, estimator, method):
    model, new, truth = fitted(population, estimator, method)
    lower, upper, until = model.lower_bound(new), model.upper_bound(new), model.supported_until(new)
    assert min(np.mean(truth >= lower), np.mean(truth <= upper)) >= 0.88
    assert np.mean(truth >= model.predict_curves(new).quantile(0.1)[:, 0]) < 0.8 or method in ("csd", "ksp")
    assert (lower <= until).all()
    assert ((upper <= until) | np.isinf(upper)).all()
    assert np.median(lower) > 0.7


@pytest.mark.parametrize(("cohort", "cut"), [(measure.drives, 365), (measure.patients, 30)])
def test_real_cohorts_cut_short_are_covered_in_their_later_follow_up(cohort, cut):
    guarded, plain = np.reshape(measure.cut_cohort(cohort(), cut, 0), (2, 2, 2))
    assert guarded[:, 0].min() >= 0.88  # with every censored row counted against the bound
    assert plain[0, 1] < 0.85 or cohort is measure.patients  # the drives wear out after the cut


def test_curves_and_their_parts_carry_the_same_bounds_and_show_where_support_ends():
    model, new, _ = fitted(recent_recruits, COX)
    curves = model.predict_curves(new[:40])
    assert np.array_equal(curves.supported_until, model.supported_until(new[:40]))
    assert np.array_equal(curves[5:9].lower_bound(0.8), model.lower_bound(new[5:9], 0.8))
    assert np.array_equal(curves.given(1.0).upper_bound(0.3), model.upper_bound(new[:40], 0.3, survived=1.0))
    assert ":" in {line.get_linestyle() for line in curves.plot().lines}


def test_few_rows_give_careful_bounds_from_a_model_that_is_too_hopeful():
    rng, times, covered = np.random.default_rng(0), np.geomspace(1e-4, 50, 60), []

    def hopeful(X):
        return times, np.tile(np.exp(-times / 2), (len(X), 1))

    for _ in range(100):
        model = ConformalSurvival(hopeful, prefit=True).fit(np.ones((25, 1)), rng.exponential(size=25), np.ones(25))
        covered.append(np.exp(-model.lower_bound([[1.0]])[0]))
    assert np.mean(covered) >= 0.89
    assert (model.lower_bound([[1.0]], 0.99), model.upper_bound([[1.0]], 0.99)) == (0, np.inf)


def ageing(n, rng):
    X = rng.normal(size=(n, 2))
    return X, np.exp(0.3 * X[:, 0]) * rng.weibull(2, n)


def too_hopeful(X):
    times = np.geomspace(0.01, 8, 100)
    return times, np.exp(-((times / np.exp(0.3 * X[:, :1] + 0.3)) ** 2))


def test_entry_times_reach_the_model():
    X, time = ageing(60, np.random.default_rng(0))
    frame = pd.DataFrame(X, columns=["a", "b"])
    model = ConformalSurvival(CoxPHFitter(), "mondrian_cps").fit(frame, time, time > 0, entry=time / 2)
    train = frame.assign(time=time, entry=time / 2).drop(model.calibration_rows_)
    np.testing.assert_allclose(model.estimator_.params_, CoxPHFitter().fit(train, "time", entry_col="entry").params_)


@pytest.mark.parametrize("method", ["auto", "mondrian_cps"])
def test_late_entry_and_survival_so_far_keep_the_coverage(method):
    rng = np.random.default_rng(0)
    (X, time), entry = ageing(4000, rng), rng.uniform(0.2, 1.2, 4000)
    X, time, entry = (each[time > entry] for each in (X, time, entry))
    data = X, np.minimum(time, entry + 1), time <= entry + 1
    model = ConformalSurvival(too_hopeful, method, prefit=True).fit(*data, entry=entry)
    new, truth = ageing(8000, rng)
    new, truth = new[truth > 0.6], truth[truth > 0.6]
    assert 0.88 <= np.mean(truth >= model.lower_bound(new, survived=0.6)) <= 0.94
    assert np.mean(truth >= model.predict(new, survived=np.full(len(new), 0.6))) == pytest.approx(0.5, abs=0.06)
    # Nobody was seen before 0.2, nor after 2.2.
    for age in (0.0, 5.0):
        assert set(model.lower_bound(new[:9], survived=age)) == set(model.supported_until(new[:9], age)) == {age}
        assert np.isinf(model.upper_bound(new[:9], survived=age)).all()
    ignoring = ConformalSurvival(too_hopeful, "mondrian_cps", prefit=True).fit(*data)
    assert np.mean(truth >= ignoring.lower_bound(new, survived=0.6)) < 0.88


@pytest.mark.parametrize("method", ["auto", "mondrian_cps"])
def test_competing_events_give_the_incidence_and_not_the_net_risk(method):
    rng = np.random.default_rng(0)
    X, (time, other) = rng.normal(size=(4000, 1)), rng.exponential(size=(2, 4000))
    first = np.minimum(time, other)
    model = ConformalSurvival(COX, method).fit(X, first, time == first, competing=other == first)
    curves = model.predict_curves(X[:500])
    assert 1 - curves.survival_at(1.0).mean() == pytest.approx((1 - np.exp(-2)) / 2, abs=0.04)
    assert np.isinf(curves.upper_bound()).all()
    later = model.predict_curves(X[:500], survived=0.5).survival_at(1.0)
    assert 1 - later.mean() == pytest.approx((1 - np.exp(-1)) / 2, abs=0.05)


@pytest.mark.parametrize("extra", [{"entry": np.zeros(3)}, {"competing": [0, 0, 1]}])
def test_a_method_that_would_misread_the_outcomes_refuses_before_any_fit(extra):
    with pytest.raises(InputError, match="'self_consistent_ipot' or 'mondrian_cps'"):
        ConformalSurvival(COX, "csd").fit([["not"], ["a"], ["number"]], [1, 2, 3], [1, 1, 0], **extra)


@pytest.mark.parametrize(("survived", "message"), [(-1, "at least 0"), (np.inf, "finite"), ([1, 2], "Lengths differ")])
def test_a_bad_age_is_refused(survived, message):
    X, time = ageing(50, np.random.default_rng(0))
    with pytest.raises(InputError, match=message):
        ConformalSurvival(COX).fit(X, time, time > 0).lower_bound(X, survived=survived)
