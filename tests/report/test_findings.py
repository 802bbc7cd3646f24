import pytest

from cpsval.report.study.findings.bounds import breaking_point
from cpsval.report.study.page import study_context
from cpsval.study.records import BreakingPoint, MethodInfo, Sweep
from tests.report.examples import everything, raising, rate, results, sample, sharpness


def found(example):
    """Each heading with its sentences, as plain text."""

    def plain(statement):
        return " ".join(
            filter(None, [statement.label and f"{statement.label}:", "".join(statement.parts), statement.why])
        )

    findings = study_context(example)["findings"]
    return {plain(finding.heading): [plain(one) for one in finding.statements] for finding in findings}


def test_a_method_gets_what_holds_and_the_worst_of_each_kind_of_failure():
    example = results(
        rate(scenario="a"),
        rate(scenario="b"),
        sample(scenario="a", why="Always."),
        rate(scenario="c", gap=0.05, expected="violated", why="Known."),
        rate(scenario="d", gap=0.08, expected="violated", why="Known."),
        rate(scenario="d", claim="calibration", gap=-0.2, expected=None, group="bin 3", why="Not claimed."),
    )
    assert found(example) == {
        "good holds in all 3 checks where it should. Violated: 2 as expected and 1 where nothing was promised.": [
            "Holds: “Title of lower_validity” in a and b, with an excess of at most 0.005. Because.",
            "Holds: “Title of monotone_curves” in a, with no counterexample. Always.",
            "Violated, as expected: “Title of lower_validity” in c and d; worst in d. "
            "58% (58% to 58%) of p-values are at most 0.5, where 50% may be. Known.",
            "Violated, where nothing was promised: “Title of calibration” in d. "
            "Where the curves say that 50% survive, 30% (30% to 30%) do, in bin 3. Not claimed.",
        ]
    }


def test_no_sentence_implies_a_check_that_was_not_run():
    example = results(rate(scenario="a"), rate(scenario="b", claim="upper_validity"), rate(scenario="c"))
    [[sentence]] = found(example).values()
    assert "“Title of lower_validity” and “Title of upper_validity”, in 3 checks across 3 scenarios" in sentence


def test_surprises_come_first_and_an_error_is_told_once_with_its_replay_command():
    example = results(
        rate(),
        raising("ValueError: no", scenario="a"),
        raising("ValueError: no", scenario="b"),
        rate(scenario="c", gap=0.1),
        rate(scenario="d", expected="violated"),
        rate(scenario="e", verdict="inconclusive"),
        methods=[MethodInfo(name="other", description="", contract=["fit changes its input."])],
    )
    (heading, sentences), (tally, _) = found(example).items()
    assert heading == "Why the exit status is 1"
    assert sentences[0] == "other breaks the contract: fit changes its input."
    assert ["ValueError: no" in sentence for sentence in sentences] == [False, True, False, False, False]
    command = "cpsval replay DIR --method good --scenario a --claim lower_validity --replicate 7"
    assert study_context(example)["findings"][0].statements[1].commands == [command]
    assert tally == (
        "good is shown to hold in 1 of 5 checks where it should. Violated: 1 unexpectedly. Errors: 2. Undecided: 1. "
        "Expected to fail, yet holding: 1."
    )


def test_the_number_of_leading_sentences_does_not_grow_with_the_checks():
    example = results(*(rate(scenario=f"s{number}", gap=0.1) for number in range(200)))
    findings = study_context(example)["findings"]
    assert sum(not statement.minor for finding in findings for statement in finding.statements) == 5
    assert len(findings[0].statements) == 200


def test_methods_that_never_fail_share_one_finding_and_keep_their_labels():
    needy = MethodInfo(name="b", description="", needs=["needs the true censoring law"])
    assert found(results(rate("a"), rate("b"), methods=[needy])) == {
        "2 methods hold wherever they should, and violate nothing in their scenarios.": [
            "a holds: “Title of lower_validity” in easy.",
            "b (which needs the true censoring law) holds: “Title of lower_validity” in easy.",
        ]
    }


def test_a_sweep_over_methods_is_one_finding():
    sweep = Sweep(name="m", over="method", parameter="n_bins", values=[1, 9], members=["m@1", "m@9"])
    checks = rate("m@1", gap=0.01, expected=None), rate("m@9", gap=0.02, expected=None)
    [(heading, [sentence])] = found(results(*checks, sweeps=[sweep])).items()
    assert heading == "m, over n_bins, has no check here that should hold. Violated: 2 where nothing was promised."
    assert "worst for m@9" in sentence


def test_controls_that_are_missed_undecided_or_never_tested_are_not_counted_as_caught():
    example = results(
        rate("control_gross", gap=0.3, expected="violated"),
        rate("control_subtle", gap=0.01, expected="violated"),
        rate("control_missed", expected="violated"),
        rate("control_open", expected="violated", verdict="inconclusive"),
        methods=[MethodInfo(name="control_idle", description="", control=True)],
    )
    tally, smallest, *rest = found(example)["Negative controls: 2 of 5 are caught."]
    assert "2 of the 4 checks" in tally
    assert "control_subtle" in smallest
    assert rest == ["Missed: control_missed.", "Undecided: control_open.", "Not tested by any check: control_idle."]


def test_exact_checks():
    example = results(
        sample(claim="exact_validity", note="All 461 samples."),
        sample(claim="exact_p_values", counterexample="It is 0.5, not 1.", expected=None),
        sample("control", claim="exact_validity", counterexample="Wrong.", expected="violated"),
    )
    assert found(example)["Exact checks, with no Monte Carlo error: 1 of 2 hold."] == [
        "Holds: “Title of exact_validity”, for good. All 461 samples.",
        "Refuted: “Title of exact_p_values”, for good. It is 0.5, not 1.",
        "Negative controls that they refute: control.",
    ]


@pytest.mark.parametrize(
    ("values", "crossings", "words"),
    [
        ([0, 0.2, 0.4], (0.251, 0.19, 0.3), "between 0.2 and 0.4, at 0.25 by linear interpolation (0.19 to 0.3 for"),
        ([0, -0.2, -0.4], (-0.39, -0.35, None), "−0.2 and −0.4, at −0.39 by linear interpolation (−0.35 to beyond the"),
        ([0, 0.4], (None, None, None), "at or above 89% at every value from 0 to 0.4."),
        ([0, 0.4], (None, 0.39, None), "from 0 to 0.4, though within two standard errors"),
        ([0.1, 0.4], (0.1, 0.1, 0.1), "already at the first value, 0.1."),
        ([0.1, 0.4], (0.1, 0.1, 0.2), "already at the first value, 0.1, though within two standard errors"),
    ],
)
def test_a_breaking_point_names_the_values_that_were_simulated(values, crossings, words):
    sweep = Sweep(name="s", over="scenario", parameter="censoring.tau", values=values, members=list(map(str, values)))
    point = BreakingPoint(
        method="m", bound="lower", **dict(zip(("value", "earliest", "latest"), crossings, strict=True))
    )
    assert words in f"{breaking_point(point, sweep)}."


def test_breaking_points_are_a_finding():
    [sentence] = found(everything())["Breaking points: 1 of 1 bounds at 90% fall below 89% coverage along a sweep."]
    assert "the lower bound of good falls below 89% between 0 and 0.5, at 0.1" in sentence


def test_bluntness_is_shown_for_a_method_that_passes():
    rows = [
        sharpness(scenario="a", bound_ratio=0.9, trivial_bounds=0.01),
        sharpness(scenario="b", bound_ratio=0.5, trivial_bounds=0.01, versus={"bound_ratio": -0.4}),
        sharpness(scenario="c", bound_ratio=0.1, trivial_bounds=0.7),
        sharpness("p_values", mean_p_value=0.8),
        sharpness("upper_only", trivial_upper_bounds=1.0),
    ]
    example = results(rate(), sharpness=rows, baseline="base")
    assert example.exit_status == 0
    assert found(example)["Sharpness: a valid method can still be blunt."] == [
        "good: the ratio of its 90% lower bound to the oracle's is 0.500 ± 0.002 in b (−0.400 ± 0.001 against base), "
        "its median scenario, and 0.100 ± 0.002 in c at its bluntest. "
        "The share of its lower bounds that are 0 reaches 0.700 ± 0.002 in c.",
        "p_values: the mean p-value of the true time (0.5 is sharp, 1 says nothing) is 0.800 ± 0.002 in easy.",
        "upper_only: The share of its upper bounds that are ∞ reaches 1.000 ± 0.002 in easy.",
    ]
