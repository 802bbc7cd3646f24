import tomllib

import numpy as np
import pytest
from click.testing import CliRunner

from cpsval.cli import main
from cpsval.core.errors import InputError
from cpsval.study import load_results, load_study, run_study
from cpsval.study.explain import problems, search_lines
from cpsval.study.plan import search_alone
from cpsval.study.replay import replay
from cpsval.study.search.dimensions import DIMENSIONS, scenario_keys, tidy
from cpsval.study.search.space import Space
from cpsval.study.search.worst_case import worst_case_files
from cpsval.study.spec import ScenarioEntry
from tests.study.helpers import SMALL, OrderStatistic, study

pytestmark = pytest.mark.compiled

PLAIN = {
    name: [one.plain] if isinstance(one.plain, str) else [one.plain] * 2
    for name, one in DIMENSIONS.items()
    if name not in ("late_entry", "competing")
}


def only(*names):
    """Limits that leave these dimensions free, which keeps a search quick."""
    return {name: limit for name, limit in PLAIN.items() if name not in names}


def hunt(method, *free, search_fits=100, certify=False, **keys):
    search = {"fits": search_fits, "limits": only(*free), "certify": certify}
    return run_study(study(["mine"], search=search, tolerance=0.005, **keys), objects={"mine": method})


class Inflated(OrderStatistic):
    fitted = 0

    def fit(self, train, calibration, *, rng):
        Inflated.fitted += 1
        return super().fit(train, calibration, rng=rng)

    def lower_bound(self, X, confidence):
        return super().lower_bound(X, 1 - 1.2 * (1 - confidence))


class TrustsTheModel(OrderStatistic):
    def prepare(self, setting):
        self.model = setting.model

    def fit(self, train, calibration, *, rng):
        self.trusts = calibration.event.mean() < 0.14
        return super().fit(train, calibration, rng=rng)

    def lower_bound(self, X, confidence):
        return self.model.curves(X).lower_bound(confidence) if self.trusts else super().lower_bound(X, confidence)


class NeedsPositiveTimes(OrderStatistic):
    def fit(self, train, calibration, *, rng):
        if calibration.time.min() == 0:
            raise ValueError("a time is 0")
        return super().fit(train, calibration, rng=rng)


def test_a_fault_that_needs_two_conditions_is_found_shrunk_and_rerun():
    results = hunt(TrustsTheModel, "rate", "model", "time_unit", "n_train", search_fits=300)
    worst = results.searches[0].worst_case
    assert worst.matters[0] == "90% censoring"
    assert worst.sentence == (
        "mine fails lower_bound_coverage: it does not cover. "
        f"The simplest failing case found has 90% censoring and {worst.matters[1]}."
    )
    assert "base model" in worst.matters[1]
    written = tomllib.loads(worst_case_files(results)["worst-case.toml"])
    assert "time_unit" not in written["scenarios"][0]
    rerun = run_study(load_study(written), objects={"mine": TrustsTheModel})
    assert (results.exit_status, rerun.exit_status, rerun.searches) == (1, 1, [])
    assert run_study(load_study(written, tolerance=0.05), objects={"mine": OrderStatistic}).exit_status == 0


def test_erring_at_1_2_times_the_level_fails_within_2000_fits_which_are_all_counted():
    Inflated.fitted = 0
    results = run_study(load_study("plugin", methods=["mine"], baseline=None), objects={"mine": Inflated})
    [method], [check] = results.methods, results.checks
    assert (check.verdict, method.stopped) == ("violated", "first_violation")
    assert method.fits == Inflated.fitted <= 2000
    assert "even in the plainest scenario" in problems(results, "DIR")[0]
    assert "1.2 times its level" in check.cause


def test_keep_going_certifies_after_a_find():
    results = hunt(Inflated, certify=True, keep_going=True, max_replicates=512)
    assert {check.scenario for check in results.checks} == {"worst-case", "small"}
    assert results.methods[0].stopped is None


def test_a_right_method_is_left_alone_and_the_seed_alone_decides():
    first, again = (hunt(OrderStatistic, "rate", "ties", "n_calibration") for _ in range(2))
    assert (first.exit_status, first.checks, first.searches) == (0, [], again.searches)
    assert first.searches[0].claims == ["lower_bound_coverage"]
    assert search_lines(first)[0].startswith("The search found no fault in mine")


def test_only_what_the_assumptions_allow_is_tried():
    class Narrowed(NeedsPositiveTimes):
        claims = {"lower_bound_coverage": "continuous_times"}  # noqa: RUF012

    assert hunt(Narrowed, "zeros").exit_status == 0


def test_an_error_in_a_corner_is_shrunk_and_replays():
    search = {"fits": 200, "limits": only("zeros", "tail")}
    results = run_study(search_alone(study([f"{__name__}:NeedsPositiveTimes"], search=search)), isolate=False)
    [check] = results.checks
    worst = results.searches[0].worst_case
    assert (worst.matters, worst.kind) == (["2% of events at time 0"], "error")
    assert "raised an error" in worst.sentence
    assert replay(results, check.method, check.scenario, check.failure.replicate, isolate=False).went_wrong


def test_nan_from_a_model_with_infinite_quantiles_is_set_aside():
    class Subtracts(TrustsTheModel):
        def lower_bound(self, X, confidence):
            with np.errstate(invalid="ignore"):
                return 0 * self.model.curves(X).quantile([0.95])[:, 0]

    search = {"fits": 100, "limits": only() | {"rate": [0.5, 0.9], "cured": [0.1, 0.3]}, "certify": False}
    results = run_study(study(["mine"], search=search), objects={"mine": Subtracts})
    assert (results.exit_status, results.searches[0].set_aside > 0) == (0, True)
    assert "set aside" in search_lines(results)[1]


def test_entry_is_drawn_only_for_a_claim_that_names_it():
    rng, space = np.random.default_rng(0), Space({})
    assert not any({"late_entry", "competing"} & space.draw((), 1.4, rng).keys() for _ in range(50))
    points = [space.draw(("independent_entry", "competing_events"), 1.0, rng) for _ in range(50)]
    assert all(point["late_entry"] and point["competing"] and "entry_tau" not in point for point in points)


def test_every_value_of_every_dimension_is_a_scenario_key_and_has_a_phrase():
    for name, dimension in DIMENSIONS.items():
        for value in dimension.values:
            ScenarioEntry(name="a", **scenario_keys(tidy({"rate": 0.5, name: value})))
            assert dimension.phrase(value)


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"rat": [0, 1]}, "Did you mean 'rate'"),
        ({"rate": [0.5]}, r"Give \[least, most\]"),
        ({"rate": [2, 3]}, "leaves none"),
        ({"model": ["coxx"]}, "Did you mean 'cox'"),
    ],
)
def test_bad_limits_are_refused(limits, message):
    with pytest.raises(InputError, match=message):
        Space(limits)


def test_a_search_with_nothing_to_search_is_refused():
    with pytest.raises(InputError, match="can be searched"):
        run_study(search_alone(study(["no_plus_one"], [SMALL])))


def test_a_crash_in_the_search_is_contained_and_names_a_replicate_that_replays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.py").write_text(
        "import os\nfrom tests.study.helpers import OrderStatistic\n"
        "class Exits(OrderStatistic):\n"
        "    def fit(self, train, calibration, *, rng):\n"
        "        return os._exit(0) if len(calibration.time) < 20 else super().fit(train, calibration, rng=rng)\n"
    )
    done = CliRunner().invoke(main, "search --method m.py:Exits --fits 150 --jobs 1 --out out")
    assert done.exit_code == 1, done.output
    results = load_results("out")
    [check] = results.checks
    assert check.failure.fatal
    assert f"--scenario {check.scenario}" in done.output
    assert load_study("out/worst-case.toml").scenarios[0].n_calibration < 20
    assert replay(results, "Exits", check.scenario, check.failure.replicate).went_wrong
