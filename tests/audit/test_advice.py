import pytest

from cpsval.audit.advice import recommend
from cpsval.audit.results import HeldOut, TwinScore
from cpsval.metrics.common.estimate import Interval
from cpsval.study.records import Measured


def held_out(method, gain=0.0, reach=0.002, faults=(), added=()):
    interval = Interval(estimate=gain, low=gain - reach, high=gain + reach)
    return HeldOut.model_construct(method=method, brier=[0.2 - gain], gain=interval, faults=faults, added=added)


@pytest.mark.parametrize(
    ("faults", "candidate", "changes"),
    [
        ([], {"gain": 0.0015}, False),  # within its noise
        ([], {"gain": 0.0005, "reach": 0.0001}, False),  # clear, but tiny
        ([], {"gain": 0.005}, True),
        (["total"], {"gain": 0.0015}, True),  # mends the fault
        (["total"], {"gain": 0.0005}, False),  # mends it, but hardly scores better
        (["total"], {"gain": 0.0015, "faults": ["total"]}, False),
        (["total"], {"gain": 0.005, "faults": ["total"]}, True),
    ],
)
def test_a_change_needs_a_shown_gain(faults, candidate, changes):
    advice = recommend([held_out("uncalibrated", faults=faults), held_out("csd", **candidate)], [], {})
    assert advice.method == ("csd" if changes else "uncalibrated")
    remains = candidate.get("faults") if changes else faults
    assert ("better model" in advice.reasons[-1]) == bool(remains)


def test_the_plainer_of_two_equal_methods_wins_and_added_columns_are_named():
    given, added = held_out("uncalibrated"), held_out("self_consistent_ipot", 0.0105, added=["pgr"])
    assert recommend([given, held_out("baseline_and_slope", 0.01), added], [], {}).method == "baseline_and_slope"
    advice = recommend([given, held_out("baseline_and_slope", 0.005), added], [], {})
    assert advice.method == "self_consistent_ipot"
    assert "adds pgr" in advice.reasons[-1]


def test_poor_coverage_on_the_twin_and_methods_that_did_not_run_are_stated():
    twin = TwinScore.model_construct(method="csd", coverage={"overconfident": Measured(mean=0.8, error=0.01)})
    limits = recommend([held_out("uncalibrated"), held_out("csd", 0.01)], [twin], {"Too few rows.": ["ksp"]}).limits
    assert limits[0] == "Not tried: KSP. Too few rows."
    assert "covers 80.0 ± 1.0%" in limits[-1]
