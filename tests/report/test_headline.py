import pytest

from cpsval.report.study.overview import COVERS, ELSEWHERE, MEASURED, PROMISED, SHORT, UNDECIDED
from cpsval.report.study.page import render_html, render_markdown, study_context
from cpsval.study.rates import worst_rate
from cpsval.study.records import MethodInfo, Search, WorstCase
from tests.report.examples import raising, rate, results, sample, sharpness


def sentences(example):
    return ["".join(statement.parts) for statement in study_context(example)["headline"]]


def covers(method, scenario, **fields):
    return rate(method, scenario, "lower_bound_coverage", **fields)


def test_a_cell_of_the_grid_is_coloured_by_its_verdict_and_never_green_where_it_falls_short():
    coverages = {"a": [0.9, 0.95, 0.9], "b": [0.9, 0.78, 0.9], "c": [0.9, 0.91, 0.92], "seldom": [0.9]}
    example = results(
        covers("a", "x"),
        covers("a", "y", expected=None),
        covers("a", "z", gap=0.1, expected=None),
        covers("b", "x", verdict="inconclusive"),
        covers("b", "y"),
        *(covers("c", scenario) for scenario in "xyz"),
        sharpness=[
            sharpness(method, scenario, coverage=coverage, bound_ratio=coverage)
            for method, own in coverages.items()
            for scenario, coverage in zip("xyz", own, strict=False)
        ],
    )
    grid = study_context(example)["overview"]
    assert {method.name: [cell.state for cell in grid.column(method)] for method in grid.methods} == {
        "a": [PROMISED, COVERS, ELSEWHERE],
        "b": [UNDECIDED, SHORT, MEASURED],
        "c": [PROMISED] * 3,
    }
    assert grid.length(grid.methods[2]) == 0.91
    assert sentences(example)[-1].endswith("falls short in 1 for b. It covers in all of them for c.")


def test_titles_choose_the_grids_rows_and_name_its_columns():
    example = results(covers("a", "x"), sharpness=[sharpness("a", scenario, coverage=0.9) for scenario in "xy"])
    example.scenarios[0].title, example.methods[0].title = "No censoring", "Method A"
    assert "| Censoring | Method A |\n|---|---|\n| No censoring | 90.0% ± 0.2 ✓ |\n\n" in render_markdown(example)


def test_the_four_pictures_count_their_checks():
    line = [1.0, 0.5]
    example = results(
        sample(claim="product_dominance", example={"ordinary": line, "censored": line}),
        sample(example={"time": line, "subject 1": line}),
        sample(scenario="hard", counterexample="It rises."),
        sample(claim="km_agreement", example={"time": line, "ours": line, "lifelines": line}),
        rate("other", claim="subgroup_calibration", gap=0.2),
        rate(claim="subgroup_calibration", gap=0.01),
    )
    bound, monotone, subgroups, lifelines = (picture.sentence for picture in study_context(example)["pictures"])
    assert "no point lies below the dashed line, in 1 check." in bound
    assert "rises with time, in only 1 of 2 checks." in monotone
    assert "0.010 for good and 0.200 for other" in subgroups
    assert lifelines.startswith("The two curves agree")
    assert render_html(example).count("<figure><h3>") == 4


def test_a_plug_ins_pictures_are_its_coverage_and_its_worst_case():
    example = results(covers("good", "x"), covers("good", "y", gap=0.1), covers("good", "z", gap=0.3, expected=None))
    coverage, worst = study_context(example)["pictures"]
    assert coverage.plot.series[0].y == [90, 40, pytest.approx(10)]
    assert coverage.anchor == worst.anchor == "check-2"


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
