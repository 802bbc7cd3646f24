"""Methods whose calls are dear: how few they get, and what a run that stops early says."""

import time
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner

from cpsval.cli import main
from cpsval.study import load_results, run_study
from cpsval.study.explain import pace_lines
from cpsval.study.plan import Plan
from cpsval.study.replay import replay
from cpsval.study.run import session
from tests.study.helpers import CENSORED, SMALL, OrderStatistic, study

LARGER = {"name": "larger", "n_calibration": 200, "n_test": 20, "n_train": 30}


@pytest.fixture
def dear(monkeypatch):
    """A method whose bounds each move the clocks on by half a second."""
    now = [time.time()]
    for clock in ("time", "perf_counter"):
        monkeypatch.setattr(time, clock, lambda: now[0])

    class Dear(OrderStatistic):
        def lower_bound(self, X, confidence):
            now[0] += 0.5
            self.asked[confidence] += 1
            return super().lower_bound(X, self.really(confidence))

        def really(self, confidence):
            return confidence

    Dear.asked = Counter()
    return Dear


def run(method, time_budget=None, out=None, **keys):
    spec = study(
        ["mine"], [LARGER, SMALL, CENSORED], **{"min_replicates": 64, "keep_going": False, "slow": None} | keys
    )
    return run_study(spec, objects={"mine": method}, time_budget=time_budget, out=out)


def test_under_a_minute_gives_a_right_method_an_estimate_at_90_percent_and_no_certificate(dear):
    results = run(dear, time_budget=45, tolerance=0.005)
    assert (results.exit_status, results.study["slow"], results.certified_tolerance("mine")) == (3, True, None)
    assert dear.asked.keys() == {0.9}
    assert results.methods[0].calls == dear.asked[0.9] <= 91
    band = next(check.band for check in results.checks if check.scenario == "larger" and check.band)
    assert abs(band.estimate[0]) < 3 * band.error[0] < band.high[0] - band.low[0]
    assert all(said in results.summary() for said in ("approximate", "exact interval", "±", "not certified"))
    assert "take 0.5 s" in pace_lines(results)[0]


def test_a_minute_condemns_a_method_that_covers_75_percent(dear):
    dear.really = lambda self, confidence: confidence - 0.15
    results = run(dear, time_budget=60, search=True, tolerance=0.005)
    assert (results.exit_status, results.complete) == (1, True)


def test_a_fault_at_another_level_is_found_after_the_90_percent_level_has_passed(dear):
    dear.really = lambda self, confidence: confidence if confidence > 0.6 else 0.2
    results = run(dear)
    failed = next(check for check in results.checks if check.outcome == "failed")
    assert (failed.band.levels[failed.band.worst], dear.asked[0.9] > dear.asked[0.5]) == (0.5, True)


def test_a_method_whose_fits_alone_are_dear_is_asked_at_every_level_from_the_start(dear):
    class DearFit(OrderStatistic):
        def fit(self, train, calibration, *, rng):
            dear().fit(train, calibration, rng=rng).lower_bound([0], 0.9)
            return super().fit(train, calibration, rng=rng)

    results = run(DearFit, time_budget=10)
    assert {len(check.band.levels) for check in results.checks if check.band} == {2}


def test_a_slow_run_goes_on_where_it_stopped_and_passes(dear, tmp_path, monkeypatch):
    monkeypatch.setattr(session, "fingerprint", lambda method: "the same, although it counts its calls")
    whole = run(dear)
    calls = dear.asked.total()
    assert (whole.exit_status, whole.methods[0].calls) == (0, calls)
    assert run(dear, time_budget=30, out=tmp_path).exit_status == 3
    assert run(dear, out=tmp_path).checks == whole.checks
    assert dear.asked.total() <= 2 * calls + 1


def test_a_slow_studys_failure_replays():
    spec = study(["tests.study.helpers:Fragile"], slow=True, min_replicates=64)
    results = run_study(spec, isolate=False)
    failure = next(check.failure for check in results.checks if check.failure)
    assert replay(results, "Fragile", "small", failure.replicate, isolate=False).went_wrong


def test_one_level_leaves_out_the_check_that_bounds_never_cross_and_any_expectation_of_it():
    crossing = {"method": "*", "scenario": "*", "claims": ["monotone_bounds"], "verdict": "violated", "why": ""}
    plan = Plan(study(levels=[0.1], expect=[crossing]))
    assert "monotone_bounds" not in {check.claim.name for check in plan.checks}


class OnlyAt80(OrderStatistic):
    def lower_bound(self, X, confidence):
        return super().lower_bound(X, confidence) if confidence in (0.8, 0.9) else np.full(len(X), np.nan)


def test_a_confidence_is_the_only_one_judged_and_controls_keep_theirs(tmp_path):
    (tmp_path / "study.toml").write_text(
        'methods = [{name = "no_plus_one", claims = ["upper_validity"]}]\ntolerance = 0.1\n'
        'scenarios = [{name = "small", n_calibration = 20, n_test = 20}]'
    )
    line = ["validate", str(tmp_path / "study.toml"), "--method", f"{__name__}:OnlyAt80", "--out", str(tmp_path)]
    done = CliRunner().invoke(main, [*line, "--confidence", "0.8", "--jobs", "1"], catch_exceptions=False)
    assert (done.exit_code, "Coverage of the 80% lower bound of OnlyAt80" in done.stdout) == (0, True)
    levels = {check.method: check.band.levels for check in load_results(tmp_path).checks if check.band}
    assert (levels["OnlyAt80"], len(levels["no_plus_one"])) == ([0.2], 20)
