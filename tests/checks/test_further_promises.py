"""Late entry, competing events, survival so far, intervals and PAC coverage, as a plug-in meets them."""

import numpy as np
import pytest
from scipy.stats import beta

import cpsval
from cpsval.checks import CLAIMS
from cpsval.methods.rivals.cqr import PacCQR
from cpsval.study import load_study, run_study
from cpsval.study.plan import Plan
from tests.study.helpers import CENSORED, SMALL, OrderStatistic, by_claim, run_one, study

BOTH = {**CENSORED, "name": "both", "rate": 0.2, "late_entry": 0.2, "competing": 0.2, "n_calibration": 60}


class Public:
    needs = ("entry", "competing", "survived")

    def prepare(self, setting):
        self.score = setting.model.score

    def fit(self, train, calibration, *, rng):
        rows = calibration.time, calibration.event, calibration.entry, calibration.competing
        self.cps = cpsval.MondrianCPS().fit(self.score(calibration.X), *rows)
        return self

    def p_value(self, X, time, tail, survived=None):
        return self.cps.p_value(self.score(X), time, tail, survived=survived)

    def lower_bound(self, X, confidence, survived=None):
        return self.cps.lower_bound(self.score(X), confidence, survived)

    def upper_bound(self, X, confidence, survived=None):
        return self.cps.upper_bound(self.score(X), confidence, survived)

    def interval(self, X, confidence):
        return self.cps.interval(self.score(X), confidence)


def test_the_batched_path_gives_what_the_public_class_gives():
    promises = ["upper_validity", "lower_validity", "lower_bound_coverage", "upper_bound_coverage"]
    claims = [*promises, *(f"survivor_{name}" for name in promises), "interval_coverage"]
    keys = {"scenarios": [BOTH], "claims": claims, "max_replicates": 16}
    ours, batched = run_one(Public, **keys).checks, run_study(study(**keys)).checks
    assert [(check.band, check.expected) for check in ours] == [(check.band, "holds") for check in batched]


@pytest.mark.parametrize("needs", [(), ("entry",), ("competing",)])
def test_a_plugin_sees_only_what_it_asks_for(needs):
    class Spy(OrderStatistic):
        def prepare(self, setting):
            assert setting.train.outcomes.extras == needs

        def fit(self, train, calibration, *, rng):
            assert train.outcomes.extras == calibration.outcomes.extras == needs
            return super().fit(train, calibration, rng=rng)

    Spy.needs = needs
    claims = ["lower_bound_coverage", "survivor_lower_bound_coverage"]
    plain, given = run_one(Spy, [SMALL, BOTH], claims=claims, max_replicates=16).checks[-2:]
    assert (plain.failures, plain.replicates, plain.expected) == (0, 16, None)
    assert (given.verdict, '"survived" is in its needs' in given.note) == ("not_applicable", True)


@pytest.mark.parametrize(
    ("method", "changes", "expected"),
    [
        ("mondrian_cps", {}, "holds"),
        ("mondrian_cps", {"entry_tau": 0.5}, None),
        ("mondrian_cps", {"zeros": 0.02}, None),
        ("naive_cqr", {}, None),
        ("naive_cqr", {"late_entry": 0}, None),
        ("naive_cqr", {"late_entry": 0, "competing": 0}, "holds"),
    ],
)
def test_a_claim_reaches_late_entry_and_competing_events_only_by_naming_them(method, changes, expected):
    [check] = Plan(study([method], [BOTH | changes], claims=["lower_bound_coverage"])).checks
    assert check.expected == expected


def test_every_claim_of_mondrian_can_be_asked_with_both():
    claims = [name for name in CLAIMS if not name.startswith("exact_")]
    results = run_study(study(scenarios=[BOTH], claims=claims, max_replicates=16))
    assert not [check for check in results.checks if check.failures or (check.expected and check.verdict == "violated")]


@pytest.mark.compiled
def test_dependent_entry_breaks_the_bound_that_its_sign_says():
    standard = load_study("standard")
    scenarios = tuple(scenario for scenario in standard.scenarios if scenario.matches(("entry-dependent*",)))
    checks = run_study(
        standard.model_copy(update={"methods": standard.methods[:1], "scenarios": scenarios, "expect": ()})
    ).checks
    assert {(check.scenario, check.claim) for check in checks if check.verdict != "holds"} == {
        ("entry-dependent@-0.6", "survivor_lower_bound_coverage"),
        ("entry-dependent@0.6", "survivor_upper_bound_coverage"),
    }


@pytest.mark.parametrize(("ends", "missed"), [((2.0, 1.0), 1.0), ((0.0, np.inf), 0.0), ((np.inf, np.inf), 1.0)])
def test_an_empty_interval_misses_always_and_a_whole_one_never(ends, missed):
    class Fixed(OrderStatistic):
        def interval(self, X, confidence):
            return np.full(len(X), ends[0]), np.full(len(X), ends[1])

    [check] = run_one(Fixed, claims=["interval_coverage"], max_replicates=16).checks
    assert check.estimate == pytest.approx(missed - 0.1)


def test_the_pac_rank_is_the_last_whose_beta_law_allows_it():
    deltas = np.array([0.001, 0.05, 0.2])
    for rows in (10, 60, 500):
        too_often = beta.sf(0.1, np.arange(1, rows + 1), np.arange(rows, 0, -1))
        assert PacCQR().rank(rows, 0.9, deltas).tolist() == [(too_often <= delta).sum() for delta in deltas]


@pytest.mark.parametrize(("extra", "verdict"), [(0, "holds"), (2, "violated")])
def test_pac_coverage_of_an_unbatched_method(extra, verdict):
    class Wilks(OrderStatistic):
        claims = ("pac_coverage",)

        def pac_lower_bound(self, X, confidence, delta):
            return np.full(len(X), self.times[PacCQR().rank(len(self.times) - 1, confidence, delta) + extra])

    results = run_one(Wilks, [{**SMALL, "n_calibration": 40}], claims=["pac_coverage"])
    assert by_claim(results)["pac_coverage"].verdict == verdict


@pytest.mark.parametrize(
    ("needs", "added"),
    [((), set()), (("entry",), {"late-entry"}), (Public.needs, {"late-entry", "competing", "late-competing-ties"})],
)
def test_the_plugin_study_certifies_with_what_a_method_asks_for(needs, added):
    method = type("Mine", (OrderStatistic,), {"needs": needs})
    plugin = load_study("plugin")
    mine = plugin.methods[0].model_copy(update={"name": "mine", "claims": None})
    plan = Plan(plugin.model_copy(update={"methods": (mine, *plugin.methods)}), {"mine": method})
    assert {name for name, scenario in plan.scenarios.items() if scenario.spec.extras} == added
    assert added <= {check.scenario for check in plan.checks if (check.method, check.expected) == ("mine", "holds")}
