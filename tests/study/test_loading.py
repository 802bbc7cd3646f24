import pytest

from cpsval import InputError
from cpsval.study import load_study
from cpsval.study.loading import BUILT_IN
from cpsval.study.plan import Plan, with_methods
from cpsval.study.records import Measured, Sharpness
from cpsval.study.sweeps import summarise_sweeps
from tests.study.helpers import SMALL, study

EXPECT = {"method": "*", "scenario": "*", "claims": ["keeps_harrell_c"], "verdict": "holds", "why": ""}
TAU = {**SMALL, "censoring": "clayton", "sweep": {"parameter": "censoring.tau", "values": [0, 0.2, 0.4]}}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tolerence": 0.1}, "Did you mean 'tolerance'"),
        ({"scenarios": [{**SMALL, "n_calib": 5}]}, "scenarios #1 n_calib: .*Did you mean 'n_calibration'"),
        ({"scenarios": [{**SMALL, "censoring": "exponental"}]}, "Did you mean 'exponential'"),
        ({"scenarios": [{**SMALL, "sweep": {"parameter": "rate"}}]}, "values: Field required"),
        ({"scenarios": [{**SMALL, "sweep": {"parameter": "rte", "values": [0.1]}}]}, "Did you mean 'rate'"),
        ({"scenarios": [{**SMALL, "censoring": "permutation", "rate": 0.9}]}, "Scenario 'small': rate is 0.9"),
        ({"scenarios": [SMALL, SMALL]}, "2 scenarios are named 'small'"),
        ({"scenarios": []}, "at least 1 item"),
        ({"methods": []}, "no methods"),
        ({"methods": [3]}, "methods #1"),
        ({"methods": ["mondrian"]}, "Did you mean 'mondrian_cps'"),
        ({"methods": ["missing.py:Name"]}, "cannot be read"),
        ({"methods": ["missing.py"]}, "names no class"),
        ({"methods": ["missing:Name"]}, "No module named 'missing'"),
        ({"methods": ["fractions:Fraction"]}, "has no fit"),
        ({"methods": [{"name": "mondrian_cps", "options": {"bins": 3}}]}, "unexpected keyword argument 'bins'"),
        ({"methods": [{"name": "mondrian_cps", "scenarios": "smal"}]}, "Did you mean 'small'"),
        ({"claims": ["validity"]}, "Unknown claim"),
        ({"baseline": "nobody"}, "Unknown baseline"),
        ({"tolerance": 5}, "less than 1, not 5"),
        ({"max_replicates": 10**11}, "max_replicates"),
        ({"extends": "standart"}, "Did you mean 'standard'"),
        ({"methods": ["censored_dropped"]}, "would check nothing"),
        ({"expect": [EXPECT]}, "does not check"),
    ],
)
def test_a_bad_study_names_its_fault(keys, message):
    with pytest.raises(InputError, match=message):
        Plan(study(**keys))


def test_files_are_read_with_a_byte_order_mark_and_find_plugins_beside_them(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('extends = "quick"\r\nexpect = []\r\nmethods = ["plugin.py:Mine"]', encoding="utf-8-sig")
    loaded = load_study(path, seed=7)
    assert (loaded.name, loaded.seed, loaded.tolerance) == ("mine", 7, 0.02)
    assert (loaded.methods[0].name, loaded.methods[0].use) == ("Mine", f"{tmp_path / 'plugin.py'}:Mine")
    path.write_text("methods = [")
    with pytest.raises(InputError, match="cannot be read as TOML"):
        load_study(path)
    with pytest.raises(InputError, match=r"no file quik.*Did you mean 'quick'"):
        load_study("quik")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_study_has_controls_and_survives_storage(name):
    loaded = load_study(name)
    assert len(with_methods(loaded, ["kaplan_meier"]).methods) >= 4
    assert load_study(loaded.model_dump(mode="json")) == loaded


def test_full_is_standard_at_a_tighter_tolerance():
    full, standard = load_study("full"), load_study("standard")
    assert (full.tolerance, standard.tolerance) == (0.001, 0.005)
    assert (full.scenarios, full.methods) == (standard.scenarios, standard.methods)


def test_two_methods_of_one_name_are_refused():
    with pytest.raises(InputError, match="same class name"):
        with_methods(study(), ["a.py:Mine", "b.py:Mine"])


def test_sweeps_expand_and_give_a_breaking_point():
    swept = study([{"name": "mondrian_cps", "sweep": {"parameter": "n_bins", "values": [1, 2]}}], [TAU])
    assert [(entry.name, entry.options) for entry in swept.methods][1] == ("mondrian_cps@2", {"n_bins": 2})
    assert [entry.censoring.tau for entry in swept.scenarios] == [0, 0.2, 0.4]
    rows = [
        Sharpness(
            method="mondrian_cps@1",
            scenario=entry.name,
            replicates=9,
            measures={"coverage": Measured(mean=mean, error=0.001), "upper_coverage": Measured(mean=0.95, error=0.001)},
            seconds_per_replicate=1,
        )
        for entry, mean in zip(swept.scenarios, [0.91, 0.9, 0.86], strict=True)
    ]
    over_tau, over_bins = summarise_sweeps(swept, rows)
    lower, upper = over_tau.breaking_points
    assert (lower.earliest, lower.value, lower.latest) == pytest.approx((0.24, 0.25, 0.26))
    assert upper.value is None
    assert (over_bins.over, over_bins.values) == ("method", [1, 2])
