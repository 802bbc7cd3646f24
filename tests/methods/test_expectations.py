import pytest

from cpsval.study import load_study, run_study
from cpsval.study.plan import Plan


def test_censorings_first_is_expected_to_fail_exactly_where_it_does():
    scenarios = [
        {"name": f"{law}-{censoring}", "law": law, "censoring": censoring, "n_calibration": 100}
        for law in ("weibull", "discrete")
        for censoring in ("none", "exponential", "permutation", "type_ii")
        if (law, censoring) != ("discrete", "type_ii")
    ]
    control = {"name": "censorings_first", "claims": ["km_agreement"]}
    checks = run_study(load_study({"methods": [control], "scenarios": scenarios, "min_replicates": 16})).checks
    tied = {"weibull-type_ii", "discrete-permutation"}
    assert len(checks) == len(scenarios)
    assert {check.scenario for check in checks if check.expected == "violated"} == tied
    assert {check.scenario for check in checks if check.verdict == "violated"} == tied


@pytest.mark.parametrize(("censoring", "expected"), [("exponential", "holds"), ("type_ii", None)])
@pytest.mark.parametrize("censoring_model", ["true", "optimistic"])
def test_fixed_strata_need_separate_censoring_and_no_censoring_model(censoring, censoring_model, expected):
    scenario = {"name": "one", "censoring": censoring, "censoring_model": censoring_model}
    study = load_study({"methods": ["fixed_strata_ipot"], "scenarios": [scenario], "claims": ["uniformity"]})
    assert [check.expected for check in Plan(study).checks] == [expected]
