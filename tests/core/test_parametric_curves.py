import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cpsval.core.curves.parametric import (
    CureCurves,
    LogNormalCurves,
    ProportionalHazardsCurves,
    RescaledCurves,
    RoundedCurves,
    TruncatedCurves,
    WeibullCurves,
)
from tests.naive import parametric_curves as naive

LOCATION, SCALE = np.array([-1.0, 0.0, 2.0]), np.array([0.5, 1.0, 2.0])
BASE = LogNormalCurves(LOCATION, SCALE)
TABLE = np.array([1.0, 2.0, 4.0]), np.array([0.5, 0.5, 3.0]), np.exp(LOCATION)
ALL = [
    BASE,
    WeibullCurves(LOCATION, 0.7),
    ProportionalHazardsCurves(*TABLE),
    ProportionalHazardsCurves(*TABLE, linear=True),
    RescaledCurves(BASE, 3.0),
    CureCurves(BASE, 0.25),
    RoundedCurves(BASE, 0.1),
    TruncatedCurves(BASE, 1.5),
]


@pytest.mark.parametrize("scale", [0.7, SCALE])
def test_the_two_families_match_scipy(scale):
    times, levels, spread = np.array([0, 0.3, 1, 9, np.inf]), np.array([0, 0.1, 0.5, 1]), np.reshape(scale, (-1, 1))
    median = np.exp(LOCATION)[:, None]
    for ours, law in (
        (LogNormalCurves(LOCATION, scale), stats.lognorm(spread, scale=median)),
        (WeibullCurves(LOCATION, scale), stats.weibull_min(1 / spread, scale=median)),
    ):
        np.testing.assert_allclose(ours.survival_at(times), law.sf(times), rtol=1e-12)
        np.testing.assert_allclose(ours.quantile(levels), law.ppf(levels), rtol=1e-12)


@pytest.mark.parametrize("curves", ALL, ids=lambda curves: type(curves).__name__)
def test_invert_gives_the_first_time_at_or_below_the_target(curves):
    targets = np.random.default_rng(0).random((3, 40))
    times = curves.invert(targets)
    reached = np.isfinite(times)
    assert (curves.evaluate(times * (1 + 1e-12))[reached] <= targets[reached] + 1e-12).all()
    assert (curves.evaluate(times * (1 - 1e-9)) > targets).all()
    assert (curves.invert(np.ones((1, 1))) == 0).all()
    assert (curves.evaluate(np.array([[-1.0]])) == 1).all()
    np.testing.assert_array_equal(curves[[2, 0]].invert(targets[[2, 0]]), times[[2, 0]])
    assert len(curves[1:]) == 2


def test_rounded_curves_drop_exactly_at_their_own_times():
    curves, times = RoundedCurves(BASE, 0.1), np.arange(1, 200) * 0.1
    np.testing.assert_array_equal(curves.survival_at(times), BASE.survival_at(times))
    np.testing.assert_array_equal(curves.survival_at(np.nextafter(times[1:], 0)), BASE.survival_at(times[:-1]))


def test_a_cure_plateau_is_never_crossed():
    curves = CureCurves(BASE, 0.25)
    assert curves.survival_at(np.inf).ravel().tolist() == [0.25] * 3
    assert np.isinf(curves.quantile([0.75, 0.9])).all()


@given(
    knots=st.dictionaries(st.integers(0, 12), st.integers(0, 3), min_size=1, max_size=6),
    linear=st.booleans(),
    time=st.integers(-2, 30),
)
def test_tabulated_hazards_match_their_slow_version(knots, linear, time):
    grid, hazard = np.array(sorted(knots), float), np.cumsum(list(knots.values())) / 4
    curves = ProportionalHazardsCurves(grid, hazard, np.array([2.0]), linear)
    expected = np.exp(-2 * naive.hazard_at(grid, hazard, linear, time / 2))
    assert curves.evaluate(np.array([[time / 2]]))[0, 0] == pytest.approx(expected)
    first = curves.invert(np.array([[expected]]))[0, 0]
    assert first <= max(time / 2, 0) + 1e-9
    assert np.exp(-2 * naive.hazard_at(grid, hazard, linear, first)) <= expected + 1e-9
    assert (curves.follow_up, curves.grid.tolist()) == (grid[-1], grid.tolist())
