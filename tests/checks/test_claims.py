"""Each check passes a right method and catches a wrong one."""

import numpy as np
import pytest

import cpsval
from cpsval.checks import CLAIMS
from cpsval.checks.claims.enumeration import LAWS, rational_p_values, samples
from cpsval.methods.calibrator_plugin import method_class
from cpsval.methods.registry import method_names
from cpsval.study import load_study, run_study
from cpsval.study.plan import Plan, with_methods
from tests.naive import product_limit as naive
from tests.study.helpers import CENSORED, SMALL, by_claim, run_one, study

CONTROLS = [name for name in method_names() if hasattr(method_class(name), "breaks")]
MENDED = {
    "censorings_first": "kaplan_meier",
    "symmetric_limits": "kaplan_meier",
    "average_as_pac": "pac_cqr",
    "misaligned_rows": "uncalibrated",
}
TIED = {**CENSORED, "law": "discrete", "censoring": "permutation", "rate": None}
CURED = {**CENSORED, "law": "cure"}


def test_the_standard_study_runs_every_control_and_has_one_for_every_claim():
    plan = Plan(load_study("standard"))
    caught = [check for check in plan.checks if check.method in CONTROLS]
    assert {check.expected for check in caught} == {"violated"}
    assert {check.method for check in caught} == set(CONTROLS)
    assert {check.claim.name for check in caught} == set(CLAIMS)
    assert {check.claim.name for check in plan.checks if check.expected == "holds"} == set(CLAIMS)
    assert len(CONTROLS) >= 10
    assert len(plan.scenarios) >= 20


@pytest.mark.compiled
def test_every_control_is_caught():
    standard = load_study("standard")
    controls = tuple(entry for entry in with_methods(standard, []).methods if entry.name in CONTROLS)
    results = run_study(standard.model_copy(update={"methods": controls, "expect": (), "baseline": None}))
    assert {check.verdict for check in results.checks} == {"violated"}


def unexposed(control, use):
    """The control's claims on which `use` does no worse than the right method, on the same first replicates."""
    standard = load_study("standard", max_replicates=8)
    [entry] = [entry for entry in standard.methods if entry.name == control]
    scenarios = tuple(scenario for scenario in standard.scenarios if scenario.matches(entry.scenarios))
    scenarios = tuple(scenario.model_copy(update={"claims": None}) for scenario in scenarios)
    changes = {"methods": (entry,), "scenarios": scenarios, "expect": (), "baseline": None, "only_in": {}}
    planned = [(check.scenario, check.claim.name) for check in Plan(standard.model_copy(update=changes)).checks]
    claims = tuple(dict.fromkeys(claim for _, claim in planned))
    uses = {"suspect": use, "right": MENDED.get(control, "mondrian_cps")}
    methods = tuple(entry.model_copy(update={"name": name, "use": uses[name], "claims": claims}) for name in uses)
    checks = run_study(standard.model_copy(update=changes | {"methods": methods})).checks
    assert claims
    assert not any(check.failures for check in checks)
    suspect, right = ({(c.scenario, c.claim): c.estimate for c in checks if c.method == name} for name in uses)
    return [pair[1] for pair in planned if suspect[pair] <= max(right[pair], 0)]


@pytest.mark.parametrize("control", CONTROLS)
def test_a_control_errs_more_than_the_right_method_from_its_first_replicates(control):
    assert unexposed(control, control) == []


def test_a_control_that_was_mended_would_fail_that_test():
    assert unexposed("lower_from_upper_curve", "mondrian_cps") == ["lower_validity", "lower_bound_coverage"]


@pytest.mark.parametrize("scenario", [SMALL, TIED, CURED], ids=["uncensored", "tied", "cured"])
def test_mondrian_meets_every_claim_that_it_makes(scenario):
    confined = dict.fromkeys(["exact_p_values", "exact_validity", "exact_uniformity"], "censored")
    results = run_study(
        study(
            scenarios=[scenario],
            **(
                {"only_in": confined}
                if scenario is TIED
                else {
                    "claims": [
                        name
                        for name in CLAIMS
                        if name not in confined and name not in ("slab_calibration", "subgroup_calibration")
                    ]
                }
            ),
        )
    )
    assert results.exit_status == 0
    assert sum(check.outcome == "met" for check in results.checks) >= 13


@pytest.mark.parametrize("scenario", [SMALL, TIED, CURED], ids=["continuous", "tied", "cured"])
def test_the_true_curves_are_calibrated_everywhere(scenario):
    claims = [
        "calibration",
        "bin_calibration",
        "subgroup_calibration",
        "slab_calibration",
        "keeps_harrell_c",
        "keeps_antolini_c",
    ]
    results = run_study(
        study(["uncalibrated"], [{**scenario, "n_test": 60}], claims=claims, max_replicates=200, min_replicates=200)
    )
    for check in results.checks:
        assert check.verdict == "holds" if check.kind == "every_sample" else check.interval[0] == 0, check
    assert by_claim(results)["calibration"].estimate < 0.02


@pytest.mark.parametrize("batched", [False, True])
def test_curves_given_only_as_a_matrix_are_read_at_each_subjects_own_time(batched):
    class Truth:
        def prepare(self, setting):
            self.model = setting.model

        def fit(self, train, calibration, *, rng):
            return self

        def survival(self, X, times):
            return self.model.curves(X).survival_at(times).reshape(*X.shape[:-1], -1)

        def groups(self, X):
            return np.where(X[..., 0] > 0, "high", "low")

    Truth.batched = batched
    keys = {"scenarios": [{**SMALL, "n_test": 270}], "claims": ["calibration", "bin_calibration"], "max_replicates": 2}
    ours, theirs = by_claim(run_one(Truth, **keys)), by_claim(run_study(study(["uncalibrated"], **keys)))
    assert ours["calibration"].band == theirs["calibration"].band
    assert ours["bin_calibration"].band.group in ("bin 0", "bin 1")


def test_the_batched_path_gives_what_the_public_class_gives():
    class Public:
        def prepare(self, setting):
            self.score = setting.model.score

        def fit(self, train, calibration, *, rng):
            self.cps = cpsval.MondrianCPS(3).fit(self.score(calibration.X), calibration.time, calibration.event)
            return self

        def p_value(self, X, time, tail):
            return self.cps.p_value(self.score(X), time, tail)

        def lower_bound(self, X, confidence):
            return self.cps.lower_bound(self.score(X), confidence)

        def upper_bound(self, X, confidence):
            return self.cps.upper_bound(self.score(X), confidence)

    claims = ["upper_validity", "lower_validity", "lower_bound_coverage", "upper_bound_coverage"]
    keys = {"scenarios": [{**CENSORED, "n_calibration": 60}], "claims": claims, "max_replicates": 16}
    batched = run_study(study([{"name": "mondrian_cps", "options": {"n_bins": 3}}], **keys))
    assert [check.band for check in run_one(Public, **keys).checks] == [check.band for check in batched.checks]


@pytest.mark.parametrize(
    ("options", "scenario", "expected"),
    [
        ({}, {"model": "overconfident"}, None),
        ({"n_levels": 99}, {"model": "overconfident"}, "holds"),
        ({"repeats": 10}, {"censoring": "exponential"}, None),
        ({"repeats": 100}, {"censoring": "exponential"}, "holds"),
    ],
)
def test_what_csd_ipot_promises_depends_on_its_options(options, scenario, expected):
    planned = study([{"name": "csd_ipot", "options": options}], [{"name": "large", **scenario}], claims=["calibration"])
    assert Plan(planned).checks[0].expected == expected


def test_the_plugin_study_holds_curves_to_calibration_under_censoring_and_ties():
    plan = Plan(with_methods(load_study("plugin"), ["tests.study.helpers:OrderStatistic"]))
    gated = {check.scenario for check in plan.checks if (check.claim.name, check.expected) == ("calibration", "holds")}
    assert gated == {"large-45", "large-ties"}


def test_groups_that_are_too_small_to_judge_say_so():
    [check] = run_study(study(scenarios=[{**SMALL, "n_test": 3}], claims=["bin_uniformity"])).checks
    assert (check.verdict, check.note) == ("inconclusive", "No group has enough test rows. Raise n_test.")


def test_sharpness_of_the_true_model_is_the_oracles():
    [row] = run_study(study(["uncalibrated"], claims=[])).sharpness
    means = {name: measured.mean for name, measured in row.measures.items()}
    assert [means[name] for name in ("coverage", "upper_coverage", "bound_ratio")] == pytest.approx([0.9, 0.9, 1])
    assert (row.coverage_spread.p05, row.coverage_spread.exact) == (pytest.approx(0.9), True)


def test_enumerated_samples_are_exhaustive_and_match_the_naive_p_values():
    for laws in LAWS.values():
        one_row = sum(laws.event_weights.values()) * sum(laws.censoring_weights.values())
        assert sum(laws.weights(3)) == one_row**3
        assert sum(laws.weights(3, ("entry", "competing"))) == sum(laws.weights(1, ("entry", "competing"))) ** 3
    for sample in samples(3):
        time, event, *_ = zip(*sample, strict=True)
        assert rational_p_values(sample, 2) == (naive.upper_p(time, event, 2), naive.lower_p(time, event, 2))
