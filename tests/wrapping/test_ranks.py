"""The default's bounds where plain ranks fail: censoring that follows a missed risk, dependence, and inspections."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from cpsval import ConformalSurvival, InputError
from cpsval.kernels.histogram_tree import BINS
from cpsval.wrapping.smooth_index import SmoothIndex
from simulations.default_bounds import beyond
from simulations.worst_bounds.__main__ import measure
from simulations.worst_bounds.models import Cox
from simulations.worst_bounds.populations import Population

compiled = pytest.mark.compiled
X = np.random.default_rng(0).normal(size=(200, 2))
TIME = np.random.default_rng(1).exponential(size=200) + 0.1
EVENT = X[:, 0] < 0.5


@pytest.mark.parametrize(
    "effect",
    [lambda u: np.sin(12 * u[:, 3]), lambda u: 12 * (u[:, 0] - 0.5) * (u[:, 7] - 0.5), lambda u: u.sum(axis=1)],
    ids=["wave", "product", "sum"],
)
def test_the_smooth_index_finds_an_effect_and_leaves_noise_alone(effect):
    rng = np.random.default_rng(0)
    codes, new = rng.integers(BINS, size=(2, 300, 15), dtype=np.uint8)
    noise = rng.normal(size=300)
    found = SmoothIndex.fit(codes, effect(codes / BINS) + noise)(new)
    assert np.corrcoef(found, effect(new / BINS))[0, 1] > 0.85
    assert SmoothIndex.fit(codes, noise)(new).std() < 0.05


@compiled
def test_heavy_censoring_that_follows_a_wave_in_the_risk_is_covered():
    rng = np.random.default_rng(12)
    rows = rng.normal(size=(3800, 20))
    effect = 0.7 * np.sin(2.5 * rows[:, 1])
    time = np.exp(effect + 0.4 * rng.normal(size=3800))
    end = np.exp(effect - 0.7 + 0.45 * rng.normal(size=3800))
    model = ConformalSurvival(Cox()).fit(rows[:800], np.minimum(time, end)[:800], (time <= end)[:800])
    assert np.mean(time[800:] >= model.lower_bound(rows[800:])) >= 0.89


@compiled
@pytest.mark.parametrize("number", [529, 250], ids=["competing", "competing and late"])
def test_competing_events_and_entry_that_follow_the_risk_are_covered(number):
    """Plain ranks cover these two about 0.8. The mean of eight cohorts has a standard error near 0.015."""
    assert np.nanmean([measure(Population(number, 1), "Regressor", cohort)[0] for cohort in range(8)]) >= 0.86


@compiled
def test_a_regressors_riskiest_tenth_is_covered():
    assert np.mean([beyond.riskiest_tenth("log-normal", 300, replicate)[0] for replicate in range(10)]) >= 0.86


@compiled
@pytest.mark.parametrize("method", ["auto", "mondrian_cps"])
def test_the_stated_dependence_restores_the_coverage(method):
    ignored, stated, _, naive = np.mean([beyond.dependent(method, 5.0, replicate) for replicate in range(3)], axis=0)
    assert ignored < 0.87 < 0.885 < stated < naive


@compiled
@pytest.mark.parametrize("schedule", ["fixed", "random"])
def test_inspections_keep_both_bounds(schedule):
    found = beyond.inspected("auto", schedule, 0.1, 0)
    assert 0.89 <= found[0] <= 0.96
    assert found[1] >= 0.89
    lower, _, ignoring = beyond.inspected("auto", schedule, 0.5, 0)
    assert ignoring < 0.85 < 0.89 < lower < 0.998  # a fifth fail before their first visit, yet not every bound is 0


def test_bounds_widen_with_dependence_and_the_plot_shows_them():
    model = ConformalSurvival(Ridge()).fit(X, TIME, EVENT)
    lower = np.array([model.lower_bound(X, 0.6, dependence=factor) for factor in (1, 2, 5, np.inf)])
    upper = np.array([model.upper_bound(X, 0.3, dependence=factor) for factor in (1, 2, 5, np.inf)])
    assert (lower[1:] <= lower[:-1]).all()
    assert (upper[1:] >= upper[:-1]).all()
    line, _, floor, _ = model.plot_dependence(X, 0.6, up_to=5, max_curves=2).lines
    np.testing.assert_allclose([*line.get_ydata()[[0, -1]], floor.get_ydata()[0]], lower[[0, 2, 3], 0])
    with pytest.raises(InputError, match="finite factor above 1"):
        model.plot_dependence(X, up_to=1)


@pytest.mark.parametrize(
    ("method", "fit", "ask", "message"),
    [
        ("auto", {}, {"dependence": 0.5}, "at least 1"),
        ("csd_ipot", {}, {"dependence": 2}, "needs the method"),
        ("auto", {}, {"dependence": 2, "survived": 0.1}, "cannot go with"),
        ("mondrian_cps", {}, {"dependence": 2, "survived": 0.1}, "no survived"),
        ("auto", {"entry": TIME / 2}, {"dependence": 2}, "cannot go with"),
        ("auto", {"competing": X[:, 0] > 1}, {"dependence": 2}, "cannot go with"),
        ("auto", {"last_ok": TIME / 2}, {"survived": 0.1}, "cannot go with"),
        ("auto", {"last_ok": TIME + 1}, {}, "last_ok"),
        ("csd_ipot", {"last_ok": TIME / 2}, {}, "cannot take inspections"),
    ],
)
def test_what_cannot_be_allowed_for_is_refused(method, fit, ask, message):
    with pytest.raises(InputError, match=message):
        ConformalSurvival(Ridge(), method).fit(X, TIME, EVENT, **fit).lower_bound(X, **ask)


@compiled
def test_a_median_past_the_data_is_not_reached_unless_asked_for():
    times = np.geomspace(0.01, 200, 100)
    model = ConformalSurvival(lambda X: (times, np.tile(np.exp(-times / 25), (len(X), 1))), prefit=True)
    model.fit(X, np.minimum(25 * (TIME - 0.1), 1), 25 * (TIME - 0.1) < 1)
    assert np.isinf(model.predict(X)).all()
    assert ((model.predict(X, extrapolate=True) > 1) & (model.predict(X, extrapolate=True) < 200)).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_tiny_tied_and_constant_cohorts_get_ordered_bounds(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([1, 2, 5, 40])
    table = rng.normal(size=(rows, 2)).round() * rng.choice([0, 1, 1e-100, 1e100])
    time = rng.exponential(size=rows).round(rng.choice([0, 9])) * rng.choice([0, 1, 1, 1e-9, 1e9])
    event = rng.random(rows) < rng.choice([0, 0.5, 1])
    late = {"entry": time / 2} if time.all() else {}
    extras = [{}, {"last_ok": time / 2}, {"competing": ~event & (rng.random(rows) < 0.5), **late}][seed % 3]
    score = SimpleNamespace(predict=lambda X: X[:, 0])
    model = ConformalSurvival(score, prefit=True).fit(table, time, event, **extras)
    lower = model.lower_bound(table)
    assert ((lower >= 0) & (lower <= time.max()) & (lower <= model.upper_bound(table))).all()


def test_mondrian_leaves_no_subject_of_a_discrete_score_in_a_bin_of_its_own():
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 5, (1500, 3)).astype(float)
    time = np.exp(rows @ [0.3, 0.2, 0.1]) * rng.weibull(2, 1500)
    assert (ConformalSurvival(Ridge(), "mondrian_cps").fit(rows, time, time > 0).lower_bound(rows) > 0).all()
