from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from cpsval import CSDiPOT, InputError, SelfConsistentIPOT, SurvivalCurves
from cpsval.core.assumptions import FACTS
from cpsval.core.curves.parametric import LogNormalCurves, ProportionalHazardsCurves
from cpsval.core.protocols import Sample
from cpsval.methods.self_consistent.plugin import FixedStrataMethod, SelfConsistentMethod

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
LEVELS = np.arange(1, 20) / 20


def truth(X):
    return LogNormalCurves(X @ [0.8, 0.5], 0.7)


def optimistic(X):
    return LogNormalCurves(X @ [0.8, 0.5] + 0.5, 0.7)


def blind(X):
    return LogNormalCurves(0.8 * X[..., 0], 0.7)


def draw(*shape, seed=0, scale=lambda X: 0.7, record=np.asarray):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(*shape, 2))
    time = record(np.exp(X @ [0.8, 0.5] + scale(X) * rng.normal(size=shape)))
    end = record(np.exp(1.2 * rng.normal(size=shape)))
    return Sample(X, np.minimum(time, end), time <= end)


def error(curves, law, rows=slice(None)):
    """The largest error in coverage over the levels, judged where the curves end if that is sooner."""
    times = np.minimum(curves.quantile(LEVELS), curves.follow_up)
    return np.abs((law.evaluate(times) - curves.evaluate(times))[rows].mean(axis=0)).max()


def calibrate(model, data, features=lambda X: X):
    fitted = SelfConsistentIPOT().fit(model(data.X), data.time, data.event, features(data.X))
    return fitted.transform(model(NEW), features(NEW))


DATA, NEW = draw(2000), draw(300, seed=1).X


def test_it_removes_the_bias_that_csd_ipot_leaves():
    rival = CSDiPOT().fit(optimistic(DATA.X), DATA.time, DATA.event).transform(optimistic(NEW))
    assert error(calibrate(optimistic, DATA, lambda X: None), truth(NEW)) < 0.04 < 0.08 < error(rival, truth(NEW))


@pytest.mark.parametrize(
    "features",
    [
        lambda X: X,
        lambda X: pd.DataFrame(X, columns=["age", "dose"]),
        lambda X: np.column_stack([X, 3 * X, 1e200 * X, np.full(len(X), 0.1), np.zeros(len(X))]),
        pytest.param(
            lambda X: np.column_stack([X, np.random.default_rng(len(X)).normal(size=(len(X), 2500))]),
            marks=pytest.mark.compiled,
        ),
        lambda X: X[:, 1] > 0,
    ],
    ids=["plain", "frame", "collinear and constant", "more columns than rows", "binary"],
)
def test_covariates_mend_a_subgroup(features):
    high = NEW[:, 1] > 0
    assert error(calibrate(blind, DATA, features), truth(NEW), high) < 0.06
    assert error(calibrate(blind, DATA, lambda X: None), truth(NEW), high) > 0.12


def test_a_spread_that_differs_between_subjects_is_mended():
    def scale(X):
        return 0.7 * np.exp(0.5 * X[:, 1])

    law, narrow = LogNormalCurves(NEW @ [0.8, 0.5], scale(NEW)), NEW[:, 1] < -0.4
    assert error(calibrate(truth, draw(2000, scale=scale)), law, narrow) < error(truth(NEW), law, narrow) / 2


def test_one_stratum_keeps_the_order_at_each_time():
    before, after = optimistic(NEW).survival_at(1)[:, 0], calibrate(optimistic, DATA).survival_at(1)[:, 0]
    np.testing.assert_array_equal(np.argsort(before), np.argsort(after))


def test_a_right_model_is_changed_far_less_than_by_csd_ipot():
    ours, rival = [], []
    for data in (draw(200, seed=seed) for seed in range(9)):
        ours.append(error(calibrate(truth, data), truth(NEW)))
        rival.append(error(CSDiPOT().fit(truth(data.X), data.time, data.event).transform(truth(NEW)), truth(NEW)))
    assert np.mean(ours) < np.mean(rival) / 2


def test_the_columns_that_became_predictors_are_named():
    assert SelfConsistentIPOT().fit(blind(DATA.X), DATA.time, DATA.event, DATA.X).used_columns_ == [1]


@pytest.mark.compiled
def test_bounds_allow_for_a_fault_that_few_rows_cannot_show():
    fits = [calibrate(optimistic, draw(30, seed=seed)) for seed in range(150)]
    bounds, quantiles = (
        np.mean([truth(NEW).survival_at_each(read(fit)) for fit in fits])
        for read in (lambda fit: fit.lower_bound(0.9), lambda fit: fit.quantile(0.1)[:, 0])
    )
    assert quantiles < 0.87 < bounds


@pytest.mark.compiled
@pytest.mark.parametrize("extras", [["entry"], ["competing"], ["entry", "competing"]])
def test_late_entry_and_competing_events_are_allowed_for(extras):
    rng, grid = np.random.default_rng(0), np.linspace(0.1, 10, 100)
    rate, other = 0.15 * np.exp(rng.normal(size=12_000) / 2), 0.2 if "competing" in extras else 1e-9
    entry = rng.uniform(0, 3, len(rate)) * ("entry" in extras)
    ends = np.stack(
        [rng.exponential(1 / rate), rng.exponential(1 / other, len(rate)), entry + rng.uniform(1, 9, len(rate))]
    )
    seen = ends.min(axis=0) > entry
    time, cause, rate = ends.min(axis=0)[seen], ends.argmin(axis=0)[seen], rate[seen]
    options = {name: {"entry": entry[seen], "competing": cause == 1}[name] for name in extras}
    right, wrong = (
        SurvivalCurves(grid, 1 + (own / (own + other))[:, None] * np.expm1(-np.outer(own + other, grid)))
        for own in (rate, 1.5 * rate)
    )

    def gap(curves, **options):
        mended = SelfConsistentIPOT().fit(curves, time, cause == 0, **options).transform(curves)
        return np.abs(mended.survival_at([2, 6]) - right.survival_at([2, 6])).mean()

    assert max(gap(right, **options), gap(wrong, **options)) < 0.015 < 0.04 < gap(right)


def test_a_model_far_off_in_scale_is_not_held_back_by_the_smoothing():
    assert error(calibrate(lambda X: LogNormalCurves(X @ [0.8, 0.5] + 3, 0.7), DATA), truth(NEW)) < 0.06


def test_curves_with_flat_stretches_are_mended():
    grid = np.geomspace(0.02, 10, 25)

    def forest(X):  # each curve stops falling at a time of its own
        stop = np.exp(np.sin(1000 * X[:, :1]) - 0.5)
        return SurvivalCurves(grid, truth(X).evaluate(np.minimum(grid, stop)), "step")

    rival = CSDiPOT().fit(forest(DATA.X), DATA.time, DATA.event).transform(forest(NEW))
    assert error(calibrate(forest, DATA), truth(NEW)) < 0.05 < 0.1 < error(rival, truth(NEW))


def test_times_in_whole_years_leave_a_right_model_right():
    years = np.arange(1.0, 9)
    curves = calibrate(
        lambda X: SurvivalCurves(years, truth(X).survival_at(years), "step"),
        draw(2000, record=np.ceil),
    )
    assert np.abs(curves.survival_at(years[:3]) - truth(NEW).survival_at(years[:3])).mean() < 0.02
    np.testing.assert_array_equal(curves.survival_at([1.9]), curves[:].survival_at([1]))
    assert set(curves.lower_bound(0.8)) <= set(curves.grid)
    at_two = np.full(len(NEW), 2.0)
    np.testing.assert_array_equal(curves.p_value(at_two, "upper"), curves.survival_at(1)[:, 0])
    np.testing.assert_array_equal(curves.p_value(at_two, "lower"), 1 - curves.survival_at(2)[:, 0])


@pytest.mark.parametrize("fixed", [False, True])
def test_rows_past_the_end_of_the_curves_are_censored_there(fixed):
    curves = ProportionalHazardsCurves(np.array([1.0, 2.0]), np.array([0.1, 0.2]), np.linspace(1, 2, 20))
    options = {"strata": np.zeros(20)} if fixed else {}
    time = np.append([0.5, 1.5], np.arange(3.0, 21))
    late = SelfConsistentIPOT().fit(curves, time, np.ones(20), **options)
    censored = SelfConsistentIPOT().fit(curves, np.minimum(time, 2), time < 2, **options)
    np.testing.assert_allclose(*(fit.p_value(curves, 1.8, **options) for fit in (late, censored)))
    np.testing.assert_allclose(late.lower_bound(curves, 0.3, **options), 2)
    assert np.isinf(late.upper_bound(curves, 0.9, **options)).all()
    assert (late.p_value(curves, 5, tail="lower", **options) == 1).all()


def test_fixed_strata_use_the_conformal_ranks_and_know_nothing_of_a_new_label():
    line = SurvivalCurves([20], np.zeros((4, 1)))
    fitted = SelfConsistentIPOT().fit(line, [3, 5, 8, 13], [1, 1, 1, 1], strata=list("aaaa"))
    new = {"curves": line[:2], "strata": ["a", "b"]}
    np.testing.assert_allclose(fitted.transform(**new).quantile([0.5, 0.8, 0.9]), [[8, 13, np.inf], [np.inf] * 3])
    np.testing.assert_allclose(fitted.lower_bound(confidence=0.8, **new), [3, 0])
    np.testing.assert_allclose(fitted.p_value(time=[6, 6], **new), [0.6, 1])
    first, second = (fitted.p_value(time=6, smooth=True, **new)[0] for _ in range(2))
    assert 0.4 < min(first, second) < max(first, second) < 0.6


def test_the_index_is_kept():
    curves = SurvivalCurves([1, 2], pd.DataFrame([[0.9, 0.9], [0.5, 0.1], [0.7, 0.6]], index=list("abc")))
    for options in ({}, {"strata": [0, 0, 1]}):
        fitted = SelfConsistentIPOT().fit(curves, [1, 2, 1.5], [1, 0, 1], **options)
        assert fitted.transform(curves, **options).to_frame().index.tolist() == list("abc")


def test_bad_input_is_named():
    curves, frame = truth(NEW[:3]), pd.DataFrame(NEW[:3], columns=["age", "dose"])
    outcomes = curves, pd.Series([1, 2, 3]), [1, 0, 1]
    fresh, fitted = SelfConsistentIPOT(), SelfConsistentIPOT().fit(*outcomes, frame)
    assert repr(fresh) == "SelfConsistentIPOT(random_state=0)"
    for message, call in {
        "not fitted": lambda: fresh.transform(curves),
        "Both X and strata": lambda: fresh.fit(*outcomes, frame, strata=[1, 1, 1]),
        "Both entry and strata": lambda: fresh.fit(*outcomes, strata=[1, 1, 1], entry=[0, 0, 0]),
        "row 1, column 0": lambda: fresh.fit(*outcomes, [1, np.nan, 2]),
        "different pandas indexes": lambda: fresh.fit(*outcomes, frame[::-1]),
        "strata is nan at row 2": lambda: fresh.fit(*outcomes, strata=[1, 1, np.nan]),
        "mixes kinds": lambda: fresh.fit(*outcomes, strata=["a", None, "b"]),
        "0 columns, but fit had 2": lambda: fitted.transform(curves),
        "'dose' where fit had 'age'": lambda: fitted.transform(curves, frame[["dose", "age"]]),
        "both to fit and here": lambda: fitted.transform(curves, frame, strata=[1, 1, 1]),
        "X has 2 rows": lambda: fitted.transform(curves, frame[:2]),
        "time has 2 rows": lambda: fitted.p_value(curves, [1, 2], frame),
        "Unknown tail": lambda: fitted.p_value(curves, 1, frame, tail="left"),
        "confidence": lambda: fitted.lower_bound(curves, 90, frame),
    }.items():
        with pytest.raises(InputError, match=message):
            call()


def fit_batch(method, calibration):
    model = SimpleNamespace(curves=optimistic, score=lambda X: X[..., 0])
    method.prepare(SimpleNamespace(train=DATA, model=model))
    return method.fit(None, calibration, rng=np.random.default_rng(0))


@pytest.mark.parametrize("method", [SelfConsistentMethod(), FixedStrataMethod(2)])
def test_the_batched_methods_give_the_public_classes_answers(method):
    calibration, test = draw(2, 80), draw(2, 5, seed=2)
    predictor = fit_batch(method, calibration)
    for at in range(2):
        old, new = (
            {"strata": predictor.groups(X)[at]} if hasattr(predictor, "groups") else {"X": X[at]}
            for X in (calibration.X, test.X)
        )
        fitted = SelfConsistentIPOT().fit(
            optimistic(calibration.X[at]), calibration.time[at], calibration.event[at], **old
        )
        curves = fitted.transform(optimistic(test.X[at]), **new)
        end = fitted.followed_until_  # a study judges the method without its guard
        upper = predictor.upper_bound(test.X, LEVELS)[..., 9]
        for batched, public in (
            (predictor.survival(test.X, LEVELS), curves.survival_at(LEVELS)),
            (predictor.survival_at_each(test.X, test.time), curves.survival_at_each(test.time[at])),
            (predictor.p_value(test.X, test.time, "lower"), curves.p_value(test.time[at], "lower")),
            (predictor.lower_bound(test.X, LEVELS)[..., 17].clip(max=end), curves.lower_bound(0.9)),
            (np.where(upper > end, np.inf, upper), curves.upper_bound(0.5)),
        ):
            np.testing.assert_allclose(batched[at], public)
    assert {fact for ways in method.claims.values() for way in ways for fact in way} <= set(FACTS)


def test_fixed_strata_give_uniform_p_values_on_few_rows_with_a_wrong_model():
    predictor, X = fit_batch(FixedStrataMethod(2), draw(3000, 6)), draw(3000, 1, seed=3).X
    time = np.exp(X @ [0.8, 0.5] + 0.7 * np.random.default_rng(4).normal(size=(3000, 1)))
    # By the DKW inequality, 3,000 independent uniform values pass 0.04 once in 7,000 tries.
    assert np.abs((predictor.smoothed_p_value(X, time) <= LEVELS).mean(axis=0) - LEVELS).max() < 0.04
