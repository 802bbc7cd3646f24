"""From tallies and declarations to verdicts and the exit status."""

import pytest

from cpsval.study import run_study
from cpsval.study.plan import Plan
from cpsval.study.run.observation import Tally
from cpsval.study.run.running_check import RunningCheck
from tests.study.helpers import OrderStatistic, run_one, study


def plan_of(claim, method=OrderStatistic):
    return Plan(study(["mine"], claims=[claim], tolerance=0.01, asymptotic_tolerance=0.03), {"mine": method})


class Asymptotic(OrderStatistic):
    asymptotic = True


@pytest.mark.parametrize(
    ("claim", "method", "allowed", "tolerance"),
    [
        ("lower_bound_coverage", OrderStatistic, 0.0, 0.01),
        ("lower_bound_coverage", Asymptotic, 0.03, 0.03),
        ("calibration", OrderStatistic, 0.03, 0.03),
    ],
)
def test_only_an_asymptotic_claim_is_allowed_any_excess(claim, method, allowed, tolerance):
    plan = plan_of(claim, method)
    standard = plan.standard(plan.checks[0])
    assert (standard.allowed, standard.tolerance) == (allowed, tolerance)


@pytest.mark.parametrize(
    ("seen", "verdict"),
    [
        ({"replicates": 16}, "holds"),
        ({"replicates": 15}, "inconclusive"),
        ({"replicates": 16, "failures": 1}, "inconclusive"),
        ({"replicates": 16, "counterexamples": 1}, "violated"),
    ],
)
def test_an_every_sample_claim_holds_only_with_all_its_replicates_clean(seen, verdict):
    plan = plan_of("monotone_bounds")
    running = RunningCheck(plan, plan.checks[0])
    running.add(Tally(**seen))
    assert running.verdict == verdict


def test_an_expectation_of_the_study_fails_without_its_output():
    expect = {"method": "mine", "scenario": "small", "claims": ["upper_validity"], "verdict": "holds", "why": "Stated."}
    results = run_one(OrderStatistic, claims=["upper_validity"], expect=[expect])
    assert (results.checks[0].verdict, results.exit_status) == ("not_applicable", 1)


@pytest.fixture(scope="module")
def passed():
    return run_study(study(claims=["monotone_bounds"]))


@pytest.mark.parametrize(
    ("changes", "complete", "status"),
    [
        ([{}], True, 0),
        ([{}], False, 3),
        ([{"expected": "violated"}], True, 1),
        ([{"expected": None, "verdict": "violated"}], True, 0),
        ([{"expected": None, "failures": 1}], True, 1),
        ([{"verdict": "inconclusive"}], True, 3),
        ([{"verdict": "inconclusive"}, {"verdict": "violated"}], False, 1),
    ],
)
def test_the_exit_status(passed, changes, complete, status):
    checks = [passed.checks[0].model_copy(update=change) for change in changes]
    assert passed.model_copy(update={"checks": checks, "complete": complete}).exit_status == status
