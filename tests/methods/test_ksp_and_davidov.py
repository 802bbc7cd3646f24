import numpy as np
import pytest
from scipy.special import expit, logit

from cpsval import KSP
from cpsval.core.curves.parametric import LogNormalCurves
from cpsval.kernels.rivals import distance_from_uniform
from cpsval.methods.rivals import ksp
from cpsval.methods.rivals.davidov import DavidovFocused, DavidovFused
from cpsval.methods.rivals.level_search import LADDER
from cpsval.scenarios import ScenarioSpec, build_scenario
from simulations.by_hand import draw_sets, prepared


def slow_distance(values, event):
    points = np.concatenate([values, values - 1e-12])[:, None]
    shares = np.where(event, values <= points, ((points - values) / (1 - values)).clip(0)).mean(axis=1)
    return np.abs(shares - points[:, 0]).max()


@pytest.mark.parametrize(("rows", "slack"), [(40, 1e-9), (1500, 0.002)])
def test_the_distance_equals_its_slow_version(rows, slack):
    rng = np.random.default_rng(0)
    values, event = rng.beta(2, 3, rows).round(2 if rows < 100 else 9), rng.random(rows) < 0.5
    cells = ksp._cells(logit(values), event * 1.0)
    for a, b, c in [(1, 0, 1), (0.6, 0.4, 1.5), (1.4, 1, 0.8)]:
        expected = slow_distance(expit(a * logit(values) + b) ** c, event)
        assert distance_from_uniform(np.array([np.log(a), b, np.log(c)]), *cells) == pytest.approx(expected, abs=slack)


@pytest.mark.compiled
def test_ksp_mends_a_shift_under_censoring():
    rng = np.random.default_rng(1)
    centre = rng.normal(size=4000)
    time, end = np.exp(centre + 0.7 * rng.normal(size=4000)), np.exp(1.2 * rng.normal(size=4000))
    wrong, levels = LogNormalCurves(centre + 0.5, 0.7), np.arange(1, 10) / 10
    calibrated = KSP().fit(wrong, np.minimum(time, end), time <= end).transform(wrong[:1])
    times = calibrated.quantile(levels)
    np.testing.assert_allclose(calibrated.evaluate(times)[0], 1 - levels)
    np.testing.assert_allclose(LogNormalCurves(centre[:1], 0.7).evaluate(times)[0], 1 - levels, atol=0.03)
    assert calibrated.survival_at([0, np.inf]).tolist() == [[1, 0]]


@pytest.mark.parametrize("use", ["davidov_focused", "davidov_fused"])
def test_davidov_stops_at_the_first_crossing_of_its_weighted_error(use):
    rng = np.random.default_rng(2)
    scenario = build_scenario(ScenarioSpec(censoring="covariate", rate=0.3, model="optimistic", n_calibration=300), rng)
    method = prepared(use, {}, scenario, rng)
    calibration, X = draw_sets(scenario, 1, rng)
    bound = method.fit(None, calibration, rng=rng).lower_bound(X, 0.9)[0]
    level = scenario.model.curves(X).survival_at_each(bound)[0]
    rows, time, event = calibration.X[0], calibration.time[0], calibration.event[0]

    def error(survival):
        weights = event / method.event_chance(rows)
        if isinstance(method, DavidovFused):
            if_censored, if_event = method._shortfall_chances(int(np.abs(LADDER - survival).argmin()))
            weights = np.where(if_censored(rows) < if_event(rows), 1, weights)
        return np.average(time < scenario.model.curves(rows).lower_bound(survival), weights=weights)

    assert isinstance(method, DavidovFocused)
    assert error(level + 1e-9) <= 0.1 < error(level - 0.002)
    assert scenario.truth(X).survival_at_each(bound).mean() > 0.9
