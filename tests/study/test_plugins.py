import sys

import numpy as np
import pytest

from cpsval import InputError
from cpsval.study import run_study
from cpsval.study.explain import problems, unpromised_lines
from cpsval.study.replay import replay
from tests.study.helpers import CENSORED, SMALL, Fragile, OrderStatistic, TooLate, by_claim, run_one, study

DEPENDENT = {**CENSORED, "name": "dependent", "censoring": "covariate"}
SOURCE = "from tests.study.helpers import OrderStatistic\nclass Mine(OrderStatistic): pass\n"


def variant(**attributes):
    return type("Variant", (OrderStatistic,), attributes)


def test_a_method_with_no_claims_is_held_to_its_outputs_under_independent_censoring_only():
    results = run_one(OrderStatistic, [CENSORED, DEPENDENT])
    easy, hard = by_claim(results, "censored"), by_claim(results, "dependent")
    assert (easy["lower_bound_coverage"].expected, easy["lower_bound_coverage"].verdict) == ("holds", "holds")
    assert (easy["upper_validity"].expected, easy["upper_validity"].verdict) == (None, "not_applicable")
    assert easy["upper_validity"].note == "The method has no p_value."
    assert {check.expected for check in hard.values()} == {None}
    assert results.exit_status == 0


def test_a_wrong_method_fails_and_says_by_how_much():
    results = run_one(TooLate())
    check = by_claim(results)["lower_bound_coverage"]
    assert check.interval[0] < 6 / 21 - 0.1 < check.interval[1]
    assert results.exit_status == 1
    assert "lower_bound_coverage in small: violated. It covers " in problems(results, None)[0]


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (["lower_bound_coverage"], None),
        ({"lower_bound_coverage": "ignorable_censoring"}, "holds"),
        ({"lower_bound_coverage": ["ignorable_censoring", "no_censoring"]}, None),
        ({"lower_bound_coverage": [["ignorable_censoring"], ["no_censoring"]]}, "holds"),
        ({"lower_bound_coverage": [()]}, "holds"),
        ({"lower_bound_coverage": []}, None),
    ],
)
def test_declared_assumptions_decide_what_gates(claims, expected):
    assert (
        by_claim(run_one(variant(claims=claims), [SMALL, DEPENDENT]), "dependent")["lower_bound_coverage"].expected
        == expected
    )


def test_a_declared_claim_without_its_output_fails():
    assert run_one(variant(claims=["upper_bound_coverage"])).exit_status == 1


@pytest.mark.parametrize(
    ("attributes", "message"),
    [({"claims": ["coverage"]}, "Unknown claim"), ({"claims": 3}, "claims is 3"), ({"needs": "luck"}, "Unknown need")],
)
def test_unknown_declarations_are_bad_input(attributes, message):
    with pytest.raises(InputError, match=message):
        run_one(variant(**attributes))


def sorts_in_place(self, train, calibration, *, rng):
    train.time.sort()
    return OrderStatistic.fit(self, train, calibration, rng=rng)


@pytest.mark.parametrize(
    ("attributes", "breach"),
    [
        ({"fit": lambda *_, rng: None}, "fit must return a predictor"),
        ({"fit": lambda *_, rng: object()}, "fit must return a predictor with"),
        (
            {
                "survival": lambda _, X, times: np.ones((len(X), len(times))),
                "survival_at_each": lambda _, X, time: time * 0,
            },
            "survival and survival_at_each disagree",
        ),
        ({"fit": sorts_in_place}, "fit changes its input"),
        ({"upper_bound": lambda _, X, confidence: X.fill(0) or np.ones(len(X))}, "upper_bound changes its input"),
        ({"upper_bound": lambda _, X, confidence: np.ones((len(X), 1))}, "shape (20, 1), where (20,)"),
        ({"upper_bound": lambda _, X, confidence: "late"}, "returned a str"),
        ({"upper_bound": lambda _, X, confidence: np.random.default_rng().random(len(X))}, "not repeatable"),
        ({"p_value": lambda _, X, time, tail: time * 0 + 1.5}, "1.5, which is not between 0 and 1"),
    ],
)
def test_the_contract_is_checked_first(attributes, breach):
    results = run_one(variant(**attributes))
    assert breach in results.methods[0].contract[0]
    assert (results.checks, results.exit_status) == ([], 1)


def test_an_error_is_counted_rules_out_holds_and_can_be_replayed(tmp_path):
    results = run_study(study(["tests.study.helpers:Fragile"], min_replicates=512))
    check = by_claim(results)["lower_bound_coverage"]
    assert (check.verdict, check.outcome) == ("inconclusive", "failed")
    assert 0 < check.failures < check.replicates
    assert check.failure.message.startswith("ZeroDivisionError: <too early> (helpers.py, line")
    assert f"--replicate {check.failure.replicate}" in problems(results, "out")[0]
    reruns = [replay(results, Fragile.__name__, "small", at, isolate=False) for at in range(40)]
    assert [rerun.went_wrong for rerun in reruns] == [rerun.arrays["calibration_time"].min() < 0.02 for rerun in reruns]
    assert sum(rerun.went_wrong for rerun in reruns[: check.replicates]) == check.failures
    assert "Traceback" in "".join(reruns[check.failure.replicate].lines)


@pytest.mark.parametrize(
    "attributes",
    [
        {"lower_bound": lambda _, X, confidence: np.where(X[:, 0] > 2, np.nan, 0)},
        {"lower_bound": lambda _, X, confidence: sys.exit(0)},
        {"prepare": lambda _, setting: 1 / 0},
        {"fit": lambda _, train, calibration, rng: train.true_time},
    ],
)
def test_nan_and_every_kind_of_error_are_failures(attributes):
    results = run_one(variant(**attributes))
    assert by_claim(results)["lower_bound_coverage"].failures
    assert results.exit_status == 1


class Unlucky(OrderStatistic):
    def fit(self, train, calibration, *, rng):
        self.rng = rng
        return self

    def lower_bound(self, X, confidence):
        return np.full(len(X), np.nan if self.rng.random() < 0.05 else 0.0)


def test_a_random_failure_replays_although_other_questions_were_asked():
    results = run_study(study([f"{__file__}:Unlucky"], claims=["lower_bound_coverage"], min_replicates=64))
    [check] = results.checks
    wrong = [at for at in range(check.replicates) if replay(results, "Unlucky", "small", at, isolate=False).went_wrong]
    assert (len(wrong), wrong[0]) == (check.failures, check.failure.replicate)


def test_a_method_sees_fresh_training_rows_and_only_what_it_declares():
    seen = []

    class Spy(OrderStatistic):
        def prepare(self, setting):
            self.extras = [setting.train.censoring_time, setting.true_censoring]

        def fit(self, train, calibration, *, rng):
            extras = [*self.extras, train.censoring_time, calibration.censoring_time]
            seen.append((train.time[0], rng.random(), {extra is None for extra in extras}))
            return super().fit(train, calibration, rng=rng)

    run_one(Spy, [CENSORED], max_replicates=16)
    times, draws, hidden = zip(*seen[4:], strict=True)
    assert len(set(times)) == len(set(draws)) == 16
    assert hidden[0] == {True}
    Spy.needs = ("censoring_times", "true_censoring")
    assert len(run_one(Spy, [CENSORED], max_replicates=16).methods[0].needs) == 2
    assert seen[-1][2] == {False}
    results = run_one(Spy, [{**CENSORED, "censoring": "type_ii"}])
    assert "true censoring law" in by_claim(results)["lower_bound_coverage"].note


def declines(self, X, confidence):
    if confidence > 0.8:
        raise NotImplementedError
    return np.zeros(len(X))


def sometimes_lacks_outputs(self, train, calibration, *, rng):
    return OrderStatistic.fit(self, train, calibration, rng=rng) if calibration.time[0] < 2 else object()


@pytest.mark.parametrize("attributes", [{"lower_bound": declines}, {"fit": sometimes_lacks_outputs}])
def test_declining_some_calls_is_a_failure_and_not_a_missing_output(attributes):
    assert by_claim(run_one(variant(**attributes)))["lower_bound_coverage"].outcome == "failed"


def test_a_randomised_p_value_is_not_asked_to_be_monotone():
    class Coin:
        def fit(self, train, calibration, *, rng):
            self.rng = rng
            return self

        def p_value(self, X, time, tail):
            return self.rng.random(len(X))

    results = run_one(Coin)
    assert (by_claim(results)["monotone_p_values"].verdict, results.exit_status) == ("not_applicable", 0)


def test_an_asymptotic_method_is_not_held_to_small_samples():
    results = run_one(variant(asymptotic=True, shift=6))
    assert (by_claim(results)["lower_bound_coverage"].verdict, results.exit_status) == ("violated", 0)
    assert unpromised_lines(results) == ["Not promised, and violated: lower_bound_coverage of mine in small."]


def test_a_method_whose_assumptions_no_scenario_meets_is_refused():
    with pytest.raises(InputError, match="would check nothing that 'mine' claims"):
        run_one(variant(claims={"lower_bound_coverage": "tied_times"}))


def test_a_blunt_method_passes_and_shows_it():
    results = run_one(variant(lower_bound=lambda _, X, confidence: np.full(len(X), -np.inf)))
    measures = results.sharpness[0].measures
    assert (results.exit_status, measures["trivial_bounds"].mean, measures["bound_ratio"].mean) == (0, 1, 0)


def test_methods_load_from_files_modules_and_entry_points(tmp_path, monkeypatch):
    (tmp_path / "their_module.py").write_text(SOURCE)
    (tmp_path / "theirs-1.dist-info").mkdir()
    (tmp_path / "theirs-1.dist-info" / "entry_points.txt").write_text("[cpsval.methods]\ntheirs = their_module:Mine")
    (tmp_path / "theirs-1.dist-info" / "METADATA").write_text("Name: theirs")
    monkeypatch.syspath_prepend(tmp_path)
    uses = [f"{tmp_path / 'their_module.py'}:Mine", "their_module:Mine", "theirs"]
    results = run_study(study([{"name": f"m{k}", "use": use} for k, use in enumerate(uses)], [SMALL]))
    assert len({check.estimate for check in results.checks if check.claim == "lower_bound_coverage"}) == 1
    with pytest.raises(InputError, match="Did you mean 'Mine'"):
        run_study(study([f"{tmp_path / 'their_module.py'}:Mien"]))
