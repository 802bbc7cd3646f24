"""Caps on fits, and verdicts that are fair both to right methods and to their users."""

import numpy as np
import pytest

from cpsval.checks.claims.coverage import miss_rates
from cpsval.core.errors import InputError
from cpsval.kernels.rates import shares_missed
from cpsval.study.causes import likely_cause
from cpsval.study.explain import certificate_lines, problems, unpromised_lines
from cpsval.study.plan import Plan
from cpsval.study.records import Band
from cpsval.study.spec import DEFAULT_LEVELS
from tests.study.helpers import CENSORED, SMALL, OrderStatistic, TooLate, by_claim, run_one, study

AMPLE = {**SMALL, "n_calibration": 100}


def test_a_cap_on_fits_is_kept_and_the_run_says_what_it_certified():
    results = run_one(OrderStatistic, [SMALL, CENSORED], fits=400, tolerance=0.005)
    certified = results.certified_tolerance("mine")
    assert (results.exit_status, results.methods[0].stopped) == (3, "fits")
    assert 320 < results.methods[0].fits <= 400
    assert "ran out of fits" in problems(results, None)[0]
    assert f"{certified:.2f}"[:3] in certificate_lines(results)[0]
    assert run_one(OrderStatistic, [SMALL, CENSORED], fits=400, tolerance=certified + 1e-9).exit_status == 0
    hasty = run_one(OrderStatistic, [SMALL, CENSORED], fits=50, tolerance=0.005)
    assert (hasty.certified_tolerance("mine"), "too little" in certificate_lines(hasty)[0]) == (None, True)


def test_a_method_stops_at_its_first_failure_unless_told_to_keep_going():
    stopped, whole = (
        run_one(TooLate, [SMALL, AMPLE | {"name": "b"}], keep_going=go, tolerance=0.02) for go in (False, True)
    )
    assert stopped.methods[0].fits < whole.methods[0].fits
    assert [len(problems(results, None)) for results in (stopped, whole)] == [1, 2]
    assert "--keep-going" in stopped.summary()
    assert list(stopped.to_frame()["outcome"]).count("failed") == 1
    assert repr(stopped).endswith("exit status 1>")
    assert stopped.certified_tolerance("mine") is None


@pytest.mark.parametrize(
    "outputs",
    [
        {"lower_bound": lambda self, X, confidence: np.full(len(X), 1e-300)},
        {"upper_bound": lambda self, X, confidence: np.full(len(X), np.inf)},
        {"p_value": lambda self, X, time, tail: np.ones(len(X))},
    ],
)
def test_an_output_that_says_nothing_fails_but_only_where_it_could_say_more(outputs):
    method = type("Empty", (OrderStatistic,), outputs)
    results = run_one(method, [AMPLE])
    assert (results.exit_status, "is vacuous" in problems(results, None)[0]) == (1, True)
    assert run_one(method, [SMALL]).exit_status == 0


def test_a_misspelt_output_is_bad_input_but_a_helper_beside_the_output_is_not():
    with pytest.raises(InputError, match=r"upperBound.*Did you mean upper_bound"):
        run_one(type("Typo", (OrderStatistic,), {"upperBound": lambda *_: 0}))
    assert run_one(type("Helped", (OrderStatistic,), {"lower_bounds": lambda *_: 0})).exit_status == 0


def test_a_method_may_refuse_what_it_never_promised():
    class Guarded(OrderStatistic):
        claims = {"lower_bound_coverage": "no_censoring", "monotone_bounds": "no_censoring"}  # noqa: RUF012

        def fit(self, train, calibration, *, rng):
            if not calibration.event.all():
                raise ValueError("censored")
            return super().fit(train, calibration, rng=rng)

        def lower_bound(self, X, confidence):
            assert confidence >= 0.5
            return super().lower_bound(X, confidence)

    results = run_one(Guarded, [SMALL, CENSORED], levels=[0.1, 0.5, 0.9])
    assert results.exit_status == 0
    assert "failed with ValueError: censored" in unpromised_lines(results)[0]


def test_crossing_bounds_fail_only_if_the_method_declares_that_they_never_cross():
    class Crossing(OrderStatistic):
        def lower_bound(self, X, confidence):
            return super().lower_bound(X, confidence) * (confidence != 0.6)

    results = run_one(Crossing, levels=DEFAULT_LEVELS)
    assert (by_claim(results)["monotone_bounds"].verdict, results.exit_status) == ("violated", 0)
    assert run_one(type("Declared", (Crossing,), {"claims": ["monotone_bounds"]}), levels=[0.4, 0.3]).exit_status == 1


@pytest.mark.parametrize("keys", [{}, {"ties": 0.5, "zeros": 0.2, "cured": 0.2, "censoring": "exponential"}])
@pytest.mark.parametrize("side", [1.0, -1.0])
def test_exact_miss_rates_agree_with_drawn_times(keys, side):
    batch = Plan(study(scenarios=[{**SMALL, "n_test": 10_000, **keys}])).handles["small"].batch(0, 1)
    bounds = np.tile(np.r_[-1.0, 0.0, batch.calibration.true_time[0, :5], np.inf], (1, 10_000, 1))
    assert miss_rates(batch, bounds, side) == pytest.approx(shares_missed(bounds, batch.true_time, side), abs=0.02)


LEVELS = np.array([0.001, 0.005, 0.01, 0.05, 0.1, 0.3, 0.5])


@pytest.mark.parametrize(
    ("rates", "words"),
    [
        (1 - LEVELS, "wrong tail"),
        (LEVELS**0, "direction and the unit"),
        (2 * LEVELS, "not halved"),
        (LEVELS + 1 / 500, "off by one"),
        (np.maximum(LEVELS, 0.02), "clamped"),
        (np.maximum(LEVELS, 0.006), "clamped"),
        (LEVELS + 0.2 * (LEVELS == 0.1), ""),
        (LEVELS / 2, ""),
    ],
)
def test_a_cause_is_named_only_where_the_rates_point_to_one(rates, words):
    excess = (rates - LEVELS).tolist()
    cause = likely_cause(Band(worst=np.argmax(excess), levels=LEVELS, estimate=excess, low=excess, high=excess), 499)
    assert words in cause
    assert bool(words) == bool(cause)
