import pytest

from cpsval.report.study.page import study_context
from cpsval.study.rates import worst_rate
from cpsval.study.records import MethodInfo, Search, WorstCase
from tests.report.examples import raising, rate, results, sharpness

FACTS = {"easy": ["no_censoring"], "by x": ["ignorable_censoring"], "by t": [], "late": ["no_censoring", "late_entry"]}


def context(example):
    for scenario in example.scenarios:
        scenario.facts = FACTS[scenario.name]
    return study_context(example)


def sentences(example):
    return ["".join(statement.parts) for statement in context(example)["headline"]]


def test_the_picture_tells_broken_promises_from_failures_that_nobody_promised():
    example = results(
        rate("a"),
        rate("a", claim="calibration", gap=0.1, expected=None),
        rate("a", "by x", expected=None),
        rate("a", "by t", gap=0.1, expected="violated"),
        rate("b", gap=0.1),
        rate("b", "by x", verdict="inconclusive"),
        rate("b", "late"),
        sharpness=[sharpness("a", coverage=0.898), sharpness("b", "late", coverage=0.78)],
    )
    overview = context(example)["overview"]
    assert [method.name for method in overview.methods] == ["b", "a"]
    assert [(cell.state[1], cell.detail) for method in "ab" for cell in overview.cells[method].values()] == [
        ("✓ Keeps its promises", "covers 89.8%, fails 1 unpromised"),
        ("Promises nothing", ""),
        ("△ Fails", "fails 1 unpromised"),
        ("✗ Breaks a promise", ""),
        ("? Undecided", ""),
        ("△ Falls short", "covers 78.0%"),
    ]
    assert sentences(example)[0] == "Of 2 methods, 1 cannot be trusted: b."
    assert "of b covers as little as 78.0% ± 0.2 where it aims at 90%" in sentences(example)[2]


def test_a_plug_in_leads_with_its_verdict_its_worst_case_and_its_sharpness():
    found = WorstCase(scenario="easy", claim="c", sentence="It fails with ties.", matters=[], file="w.toml", study={})
    search = Search(method="good", claims=[], fits=900, scenarios=80, confirmations=1)
    rows = [sharpness(bound_ratio=0.8), sharpness(scenario="by x", bound_ratio=0.5)]
    failed = rate(claim="lower_bound_coverage", gap=0.12, cause="A rank is off by one.")
    assert sentences(results(failed, searches=[search.model_copy(update={"worst_case": found})])) == [
        "good does not keep its promises.",
        "It fails with ties. It covers 38% (38% to 38%) where it promises 50%. Likely cause: A rank is off by one.",
    ]
    assert sentences(results(rate(), rate(scenario="by x"), searches=[search], sharpness=rows)) == [
        "good keeps its promises in all 2 checks. good is certified to a tolerance of 0.0030.",
        "The search found no fault in good, in 80 scenarios and 900 fits.",
        "Its 90% lower bounds are 50.0% ± 0.2 to 80.0% ± 0.2 as long as those of the true law, by scenario.",
    ]


@pytest.mark.parametrize(
    ("example", "opening"),
    [
        (results(rate(verdict="inconclusive")), "good is neither cleared nor caught: 0 of 1 check"),
        (results(raising("No.")), "good does not keep"),
        (results(methods=[MethodInfo(name="m", description="", contract=["No."])]), "m could not be judged: No."),
        (results(rate("m"), methods=[MethodInfo(name="m", description="", vacuous=["0."])]), "m is valid only because"),
        (results(rate("a"), rate("b", verdict="inconclusive")), "No promise is shown broken, but only 1 of 2"),
        (results(rate("a"), rate("b")), "Where their assumptions are met, all 2 methods keep their promises"),
        (results(rate(expected=None)), "No method promises anything"),
    ],
)
def test_only_what_holds_is_called_kept(example, opening):
    assert sentences(example)[0].startswith(opening)


def test_a_coverage_is_told_where_its_shortfall_is_proven():
    check = rate(claim="lower_bound_coverage", gap=0.02)
    check.band.low[check.band.worst] = -0.1
    check.band.levels[0], check.band.estimate[0], check.band.low[0], check.band.high[0] = 0.05, 0.01, 0.002, 0.2
    assert worst_rate(check) == "It covers 94.0% (75% to 94.8%) where it promises 95%."


def test_a_coverage_is_told_at_90_percent_only_if_it_surely_fails_there():
    check = rate(claim="upper_bound_coverage", gap=0.2)
    assert worst_rate(check).startswith("It covers 30% ")
    check.band.estimate[0], check.band.low[0], check.band.high[0] = 0.12, 0.1, 0.14
    assert worst_rate(check) == "It covers 78% (76% to 80%) where it promises 90%."
    assert worst_rate(rate(claim="pac_coverage", gap=0.001)).startswith("The bound falls short for 50.1% (49.9% to")
