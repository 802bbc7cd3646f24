"""The forms of users' data: what a method sees, which faults they show, and what may be refused."""

import numpy as np
import pytest

from cpsval.core.errors import InputError
from cpsval.scenarios import ScenarioSpec, build_scenario
from cpsval.study import load_study, run_study
from cpsval.study.explain import search_lines
from cpsval.study.plugins.source_code import numbers_in
from cpsval.study.search.tour import hinted
from tests.study.helpers import OrderStatistic, study
from tests.study.test_search import hunt

pytestmark = pytest.mark.compiled


class CompleteCases(OrderStatistic):
    def fit(self, train, calibration, *, rng):
        self.times = np.sort(calibration.time[~np.isnan(calibration.X).any(axis=1)])
        return self

    def lower_bound(self, X, confidence):
        return np.full(len(X), np.append(0.0, self.times)[int((1 - confidence) * (len(self.times) + 1))])


class Refuses(CompleteCases):
    def fit(self, train, calibration, *, rng):
        if np.isnan(calibration.X).any():
            raise ValueError("X has NaN")
        if len(calibration.time) < 0:
            raise AssertionError
        return super().fit(train, calibration, rng=rng)


class RefusesRows(CompleteCases):
    def lower_bound(self, X, confidence):
        return super().lower_bound(X, confidence) + 0 * X.sum(axis=1)


class Scaled(CompleteCases):
    def scale(self, X):
        return np.exp(0.8 * X[:, 0])

    def fit(self, train, calibration, *, rng):
        self.times = np.sort(calibration.time / self.scale(calibration.X))
        return self

    def lower_bound(self, X, confidence):
        return super().lower_bound(X, confidence) * self.scale(X)


class CentresEachBatch(Scaled):
    def scale(self, X):
        return super().scale(X - X.mean(axis=0))


class CachesByShape(Scaled):
    def fit(self, train, calibration, *, rng):
        self.seen = {}
        return super().fit(train, calibration, rng=rng)

    def lower_bound(self, X, confidence):
        return self.seen.setdefault((X.shape, confidence), super().lower_bound(X, confidence))


class LeansOnTheLastFit(CompleteCases):
    last = 0.0

    def fit(self, train, calibration, *, rng):
        super().fit(train, calibration, rng=rng)
        last, self.last = self.last, np.median(self.times)
        self.times *= max(1, last / self.last / 2.5)
        return self


class RoundsUpIntegers(CompleteCases):
    def lower_bound(self, X, confidence):
        return super().lower_bound(X, confidence) + (self.times.dtype.kind == "i")


class ThinsPastAThreshold(CompleteCases):
    def lower_bound(self, X, confidence):
        return super().lower_bound(X, confidence) * (2 if len(X) == 777 else 1)


def run(method, **keys):
    scenario = {"name": "s", "n_train": 20, "n_calibration": 99, "n_test": 40, **keys}
    return run_study(study(["mine"], [scenario], tolerance=0.05), objects={"mine": method})


@pytest.mark.parametrize(
    ("method", "free", "trigger"),
    [
        (CompleteCases, ["missing"], None),
        (CentresEachBatch, ["batches", "sorted_rows"], "batch"),
        (CachesByShape, ["history", "untidy_rows"], "earlier_call"),
        (LeansOnTheLastFit, ["history", "untidy_rows"], "reused_instance"),
        (RoundsUpIntegers, ["time_type", "whole_times"], "dtype"),
    ],
)
def test_a_fault_on_untidy_data_is_found_and_only_its_own_trigger_is_named(method, free, trigger):
    results = hunt(method, *free)
    worst = results.searches[0].worst_case
    assert (results.exit_status, worst.kind, worst.triggers) == (1, "rate", [trigger] if trigger else [])
    assert bool(results.checks[0].cause) == bool(trigger)
    assert "it does not cover" in worst.sentence


@pytest.mark.parametrize(("method", "how"), [(Refuses, "ValueError: X has NaN"), (RefusesRows, "NaN for some rows")])
def test_a_refusal_is_listed_and_mends_the_worst_case(method, how):
    results = hunt(method, "missing")
    [refusal] = results.searches[0].refusals
    assert (results.exit_status, refusal.form) == (0, "missing values in 20% of rows")
    assert how in refusal.how
    worst = hunt(CompleteCases, "missing").searches[0].worst_case
    assert run_study(load_study(worst.study, tolerance=0.05), objects={"mine": method}).exit_status == 0
    assert run(method, missing=0.2).exit_status == 1  # only `may_refuse` excuses it


def test_a_pass_says_what_was_never_tried_and_which_lines_never_ran():
    never_tried, never_ran = search_lines(hunt(Refuses, "missing"))[-2:]
    assert "late entry" in never_tried
    assert "missing values" not in never_tried
    assert f"test_forms.py that never ran in the search: {Refuses.fit.__code__.co_firstlineno + 4}." in never_ran


def test_a_number_in_the_source_is_tried_as_a_size():
    assert hunt(ThinsPastAThreshold, "n_test", "n_calibration").searches[0].worst_case.matters == ["777 test rows"]


def test_numbers_are_read_from_r_too(tmp_path):
    (tmp_path / "m.R").write_text("if (nrow(x1) > 2^15) x[x == -999] <- 1e-8  # 77")
    assert numbers_in([str(tmp_path / "m.R")], ()) == [32768, -999, 1e-8]
    assert {"n_test": 65537} in hinted([32768.0])


@pytest.mark.parametrize("method", [Scaled, "mondrian_cps"])
def test_calls_in_pieces_and_in_another_order_change_no_right_answer(method):
    def estimate(**keys):
        scenario = {"name": "s", "n_train": 20, "n_calibration": 99, "n_test": 41, **keys}
        spec = study(
            [method if isinstance(method, str) else "mine"],
            [scenario],
            max_replicates=8,
            claims=["lower_bound_coverage"],
        )
        checks = run_study(spec, objects={"mine": method}).checks
        return next(check.band.estimate for check in checks if check.claim == "lower_bound_coverage")

    assert estimate(batches=4, sorted_rows=True, history="earlier_call") == estimate(history="other_instance")
    assert estimate(history="earlier_fit") == estimate()


def test_what_a_method_sees_and_what_its_base_model_gets_back():
    rng = np.random.default_rng(0)
    keys = {"whole_times": True, "round_censoring": True, "time_unit": 365.0, "censoring": "exponential"}
    scenario = build_scenario(ScenarioSpec(**keys, time_type="int32", codes=100, covariate_type="int64"), rng)
    shown = scenario.presentation.sample(scenario.train)
    assert (shown.time.dtype, shown.X.dtype) == (np.int32, np.int64)
    assert np.array_equal(shown.time, scenario.train.time)
    assert np.bincount(shown.X[:, 0]).max() > 10 * np.median(np.bincount(shown.X[:, 0]))
    assert np.corrcoef(scenario.presentation.restored(shown.X)[:, 0], scenario.train.X[:, 0])[0, 1] > 0.95
    assert "true_model" not in scenario.facts
    with pytest.raises(InputError, match="whole_times"):
        run(Scaled, time_type="int32")
