"""CSD, CSD-iPOT and both forms of self-consistent iPOT, on small samples full of ties, zeros and ones."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cpsval import CSD, CSDiPOT, SelfConsistentIPOT, SurvivalCurves
from cpsval.core.pooled_scores import pooled_quantiles
from tests.naive import csd, self_consistent

LEVELS = np.arange(1, 8) / 8
TIMES = np.array([0, 0.3, 1, 1.5, 2, 3.1, 4, 7, 9, np.inf])
pytestmark = pytest.mark.filterwarnings("error:invalid value", "error:divide by zero")


@dataclass
class Case:
    grid: np.ndarray
    survival: np.ndarray
    interpolation: str
    time: np.ndarray
    event: np.ndarray
    label: np.ndarray

    @property
    def curves(self):
        return SurvivalCurves(self.grid, self.survival, self.interpolation)

    @property
    def outcomes(self):
        return self.curves, self.time, self.event

    def rows(self, order):
        return replace(self, **{name: getattr(self, name)[order] for name in ("survival", "time", "event", "label")})


@st.composite
def cases(draw, interpolations=("linear", "step"), ties=(True, False)):
    rng, rows = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(1, 12))
    tied = draw(st.sampled_from(ties))
    survival = rng.integers(0, 5, (rows, 4)) / 4 if tied else rng.random((rows, 4))
    time = rng.integers(0, 9, rows).astype(float) if tied else rng.uniform(0, 9, rows)
    event = rng.random(rows) < draw(st.sampled_from([0.6, 1, 0.1]))
    grid = np.array([draw(st.sampled_from([1.0, 0.0])), 2, 4, 7])
    return Case(grid, -np.sort(-survival), draw(st.sampled_from(interpolations)), time, event, rng.integers(0, 2, rows))


def with_csd(case, new):
    assume(case.event.any())
    return CSD(7, 3).fit(*case.outcomes).transform(new.curves)


EACH = pytest.mark.parametrize(
    "calibrate",
    [
        with_csd,
        lambda case, new: CSDiPOT(7).fit(*case.outcomes).transform(new.curves),
        lambda case, new: CSDiPOT(7, 3).fit(*case.outcomes).transform(new.curves),
        lambda case, new: SelfConsistentIPOT().fit(*case.outcomes, case.label).transform(new.curves, new.label),
        lambda case, new: (
            SelfConsistentIPOT().fit(*case.outcomes, strata=case.label).transform(new.curves, strata=new.label)
        ),
    ],
    ids=["csd", "ipot limit", "ipot", "self-consistent", "fixed strata"],
)


@EACH
@given(case=cases())
def test_curves_fall_from_1_and_agree_with_their_quantiles(calibrate, case):
    curves = calibrate(case, case)
    survival = curves.evaluate(np.append(-1.0, TIMES)[None])
    assert (survival[:, 0] == 1).all()
    assert (np.diff(survival) <= 0).all()
    assert (survival >= 0).all()
    times = curves.quantile(LEVELS)
    assert (times[:, 1:] >= times[:, :-1]).all()
    assert ((curves.evaluate(times * (1 + 1e-9)) <= 1 - LEVELS + 1e-9) | np.isinf(times)).all()
    assert ((curves.evaluate(times - 1e-6) >= 1 - LEVELS - 1e-9) | np.isinf(times)).all()


@EACH
@settings(max_examples=30)
@given(case=cases())
def test_row_order_and_the_unit_of_time_do_not_matter(calibrate, case):
    expected = calibrate(case, case).survival_at(TIMES)
    np.testing.assert_allclose(
        calibrate(case.rows(slice(None, None, -1)), case).survival_at(TIMES), expected, atol=1e-7
    )
    scaled = replace(case, grid=case.grid * 1024, time=case.time * 1024)
    np.testing.assert_allclose(calibrate(scaled, scaled).survival_at(TIMES * 1024), expected, atol=1e-7)


@given(cases(["linear"]), st.integers(2, 40))
def test_ipot_agrees_with_its_slow_version(case, repeats):
    score = case.curves.survival_at_each(case.time)
    fitted = CSDiPOT(7, repeats).fit(*case.outcomes)
    np.testing.assert_allclose(fitted.knots_[0, 1:-1], csd.ipot_percentiles(score, case.event, 7, repeats), atol=1e-14)
    plain = csd.plain_csd_ipot(case.grid, case.survival, case.time, case.event, case.survival, 7, repeats)
    np.testing.assert_allclose(fitted.transform(case.curves).quantile(1 - LEVELS), plain, atol=1e-9)


@given(cases())
def test_the_limit_is_the_first_score_past_each_level_of_h(case):
    score = case.curves.survival_at_each(case.time)
    for level, value in zip(LEVELS, pooled_quantiles(score[None], case.event[None], LEVELS, None)[0], strict=True):
        assert csd.pooled_share(score, case.event, value + 1e-9) > level
        assert value < 1e-9 or csd.pooled_share(score, case.event, value - 1e-9) <= level + 1e-12


@given(cases(["linear"]), cases(), st.integers(2, 40))
def test_csd_agrees_with_its_slow_version(case, other, repeats):
    assume(other.event.any() and other.time.any())
    train = other.time, other.event
    plain = csd.plain_csd(case.grid, case.survival, case.time, case.event, case.survival, 7, repeats, train)
    curves = CSD(7, repeats).fit(*case.outcomes, train).transform(case.curves)
    np.testing.assert_allclose(curves.quantile(1 - LEVELS), plain, atol=1e-9)


@given(cases())
def test_ipot_never_reverses_two_subjects(case):
    before, after = (
        case.curves.survival_at(TIMES),
        CSDiPOT().fit(*case.outcomes).transform(case.curves).survival_at(TIMES),
    )
    assert ((before[:, None] - before) * (after[:, None] - after) >= 0).all()


@given(cases(["linear"]), st.sampled_from(TIMES[TIMES <= 7].tolist()))
def test_fixed_strata_agree_with_their_twin_and_bounds_with_p_values(case, time):
    fitted, new = SelfConsistentIPOT().fit(*case.outcomes, strata=case.label), {"strata": case.label}
    scores, own = -case.curves.survival_at_each(case.time), -case.curves.survival_at(time)[:, 0]
    seen = case.event & (case.time <= 7)
    plain = [
        self_consistent.p_values(scores[case.label == label], seen[case.label == label], score)
        for label, score in zip(case.label, own, strict=True)
    ]
    upper, lower = (fitted.p_value(case.curves, time, tail=tail, **new) for tail in ("upper", "lower"))
    np.testing.assert_allclose(np.column_stack([upper, lower]), plain)
    assert (lower[time < fitted.lower_bound(case.curves, 0.7, **new)] <= 0.3 + 1e-12).all()
