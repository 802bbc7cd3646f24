from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from cpsval import CSD, CSDiPOT, InputError, SurvivalCurves, UndefinedError
from cpsval.core.assumptions import FACTS
from cpsval.core.curves.parametric import LogNormalCurves
from cpsval.core.protocols import Sample
from cpsval.methods.csd.ipot import CSDiPOTMethod
from cpsval.methods.csd.shifted_quantiles import CSDMethod

LEVELS = np.arange(1, 20) / 20
BOTH = pytest.mark.parametrize("kind", [CSD, CSDiPOT])


def draw(rng, *shape):
    X = rng.normal(size=(*shape, 1))
    time, end = np.exp(X[..., 0] + 0.7 * rng.normal(size=shape)), np.exp(1 + rng.normal(size=shape))
    return Sample(X, np.minimum(time, end), time <= end)


def model(X):
    return LogNormalCurves(X[..., 0] + 0.5, 0.7)


def line(subjects):
    """S(t) = 1 − t/10 for everyone."""
    return SurvivalCurves([10], np.zeros((subjects, 1)))


def test_ipot_takes_the_scores_of_the_conformal_ranks():
    fitted = CSDiPOT(n_levels=3, repeats=2).fit(line(2), [2, 6], [1, 0])  # the pool is 0, 0.4, 0.8, 0.8
    np.testing.assert_allclose(fitted.knots_[0], [0, 0.4, 0.8, 0.8, 1])


def test_ipot_limit_is_worked_by_hand():
    fitted = CSDiPOT(n_levels=3).fit(line(2), [2, 6], [1, 0])  # H rises to ½ at 0.4, and jumps to 1 at 0.8
    np.testing.assert_allclose(fitted.knots_[0], [0, 0.2, 0.8, 0.8, 1])


def test_a_rank_that_is_whole_is_not_moved_by_rounding():
    time = np.arange(1, 13) / 2  # 0.28 × 25 is 7.000000000000001 in floats, and rank 7 is the fourth score
    fitted = CSDiPOT(n_levels=24, repeats=2).fit(line(12), time, np.ones(12))
    assert fitted.knots_[0, 7] == pytest.approx(1 - time[-4] / 10)


@pytest.mark.parametrize("repeats", [None, 3])
def test_knots_at_0_and_1_leave_a_survival_curve(repeats):
    curves = CSDiPOT(3, repeats).fit(line(5), [0, 0, 10, 10, 10], np.ones(5)).transform(line(1))
    np.testing.assert_allclose(curves.evaluate(np.array([[-1.0, 0, 5, 10]]))[0], [1, 0.75, 0.625, 0])
    np.testing.assert_array_equal(curves.quantile([0.25, 0.5, 0.75])[0], [0, 10, 10])


def test_ipot_keeps_steps_and_the_grid():
    steps = SurvivalCurves([2, 4], [[0.8, 0.4]] * 3, "step")
    curves = CSDiPOT().fit(steps, [1, 2, 5], [1, 1, 0]).transform(steps)
    assert curves.grid.tolist() == [2, 4]
    assert curves.follow_up == 4
    np.testing.assert_array_equal(curves.survival_at([2, 4]), curves.survival_at([3.9, 9]))


def test_csd_shifts_by_the_conformal_residual():
    fitted = CSD(n_levels=1, repeats=2).fit(line(3), [1, 2, 4], [1, 1, 1])  # residuals 4, 3, 1; rank 4 of 6
    curves = fitted.transform(line(1))
    np.testing.assert_allclose(curves.quantile([0.25, 0.5, 0.6])[0], [1, 2, np.inf])
    np.testing.assert_allclose(curves.survival_at([0, 1, 2, np.inf])[0], [1, 0.75, 0.5, 0.5])


def test_csd_copes_with_curves_that_never_fall():
    curves = SurvivalCurves([1], [[1.0], [1.0], [0.5]])
    quantiles = CSD(1).fit(curves, [1, 2, 3], [1, 1, 1]).transform(curves).quantile(0.5)
    assert quantiles[:, 0].tolist() == [np.inf, np.inf, 0]


@BOTH
def test_the_index_and_single_subjects_are_kept(kind):
    curves = SurvivalCurves([1, 2], pd.DataFrame([[0.9, 0.2], [0.5, 0.1], [0.7, 0.6]], index=list("abc")))
    result = kind().fit(curves, [1, 2, 1.5], [1, 0, 1]).transform(curves)
    assert result.to_frame().index.tolist() == list("abc")
    np.testing.assert_array_equal(result[[2, 0]].quantile(LEVELS), result.quantile(LEVELS)[[2, 0]])
    assert result[:0].quantile(LEVELS).shape == (0, 19)


@BOTH
def test_bad_input_is_named(kind):
    assert repr(kind(9, 5)) == f"{kind.__name__}(n_levels=9, repeats=5)"
    for message, call in {
        "n_levels": lambda: kind(n_levels=0),
        "repeats": lambda: kind(repeats=1),
        "not fitted": lambda: kind().transform(line(1)),
        "Wrap it": lambda: kind().fit(np.ones((2, 2)), [1, 2], [1, 1]),
        "Lengths differ": lambda: kind().fit(line(3), [1, 2], [1, 1]),
        "transposed": lambda: kind().fit(SurvivalCurves([1, 2], np.ones((3, 2))), [1, 4], [1, 1]),
        "row 1": lambda: kind().fit(line(3), [4, -3, 7], [1, 1, 0]),
    }.items():
        with pytest.raises(InputError, match=message):
            call()


def test_csd_needs_an_event_for_its_marginal_curve():
    with pytest.raises(UndefinedError, match="no event"):
        CSD().fit(line(2), [1, 2], [0, 0])
    with pytest.raises(InputError, match="pair"):
        CSD().fit(line(2), [1, 2], [1, 0], train=[1, 2, 3])


@pytest.mark.parametrize("repeats", [5, None])
def test_the_batched_methods_give_the_public_classes_curves(repeats):
    rng = np.random.default_rng(0)
    train, calibration, test = draw(rng, 40), draw(rng, 3, 30), draw(rng, 3, 4)
    method = CSDiPOTMethod(9) if repeats is None else CSDMethod(9, repeats)
    method.prepare(SimpleNamespace(train=train, model=SimpleNamespace(curves=model)))
    predictor = method.fit(train, calibration, rng=rng)
    for at in range(3):
        outcomes = model(calibration.X[at]), calibration.time[at], calibration.event[at]
        public = CSD(9, repeats).fit(*outcomes, (train.time, train.event)) if repeats else CSDiPOT(9).fit(*outcomes)
        curves = public.transform(model(test.X[at]))
        np.testing.assert_allclose(predictor.survival(test.X, LEVELS)[at], curves.survival_at(LEVELS))
        bounds = predictor.upper_bound(test.X, np.arange(1, 10) / 10)[at]
        np.testing.assert_allclose(np.sort(bounds), curves.quantile(np.arange(1, 10) / 10))
    assert {fact for ways in method.claims.values() for way in ways for fact in way} <= set(FACTS)


def test_csd_bounds_show_crossings_and_keep_the_order_of_medians():
    rng = np.random.default_rng(0)
    calibration, test = draw(rng, 1, 60), draw(rng, 1, 50)
    method = CSDMethod(repeats=4)
    method.prepare(SimpleNamespace(train=draw(rng, 40), model=SimpleNamespace(curves=model)))
    predictor = method.fit(None, calibration, rng=rng)
    assert (np.diff(predictor.lower_bound(test.X, LEVELS)) > 0).any()
    assert (np.diff(predictor.survival(test.X, LEVELS)) <= 0).all()
    assert (np.diff(predictor.lower_bound(test.X, 0.5)[0, np.argsort(test.X[0, :, 0])]) >= 0).all()
