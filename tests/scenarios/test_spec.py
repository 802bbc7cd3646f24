import json
import pickle
import subprocess
import sys

import pytest
from pydantic import ValidationError

from cpsval import InputError
from cpsval.scenarios import CENSORING_MODELS, LAWS, MECHANISMS, MODELS, ScenarioSpec


def test_specs_round_trip_through_json(twin):
    for keys in ({}, {"law": "gui_3"}, {"censoring": {"name": "clayton", "tau": 0.3}, "rate": 0.2}, {"law": twin[0]}):
        spec = ScenarioSpec(**keys)
        assert ScenarioSpec(**json.loads(json.dumps(spec.model_dump(mode="json")))) == spec
        assert ScenarioSpec(**dict(spec)) == pickle.loads(pickle.dumps(spec))


def test_twins_that_have_been_drawn_from_still_compare(build, twin):
    assert build(law=twin[0], censoring=twin[1]).spec == build(law=twin[0], censoring=twin[1]).spec


def test_a_published_setting_brings_its_censoring_unless_another_is_named():
    assert ScenarioSpec(law={"name": "gui_3"}).censoring.name == "published"
    assert ScenarioSpec(law="gui_3", censoring="none").censoring.name == "none"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"law": "weibul"}, "Did you mean 'weibull'"),
        ({"censoring": {"name": "clayton", "tua": 0.3}}, "Did you mean 'tau'"),
        ({"censoring": {"name": "uniform", "tau": 0.3}}, "takes no options"),
        ({"censoring": {"name": "clayton", "tau": -1.0}}, "censoring.tau"),
        ({"censoring": {"tau": 0.3}}, "as a name, or as a table"),
        ({"model": 3}, "as a name, or as a table"),
        ({"law": {"name": "lognormal", "sigma": float("nan")}}, "finite"),
        ({"rate": float("nan")}, "finite"),
        ({"rate": 0.995}, "0.99"),
        ({"ties": 0.01}, "at least 0.05"),
        ({"zeros": 0.5, "cured": 0.5}, "too few other times"),
        ({"n_train": 10**6, "n_covariates": 1000}, "past the limit"),
        ({"n_test": 10**9}, "1000000"),
        ({"n_train": True}, "integer"),
        ({"rows": 3}, "Extra inputs"),
    ],
)
def test_bad_keys_are_named(keys, message):
    with pytest.raises(ValidationError, match=message):
        ScenarioSpec(**keys)


def test_only_a_table_is_a_spec():
    with pytest.raises(ValidationError, match="dictionary"):
        ScenarioSpec.model_validate("weibull")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"times": [1, 2]}, "differ in length"),
        ({"times": [1, 1, 2]}, "rise strictly"),
        ({"cumulative_hazard": [1, 0.5, 2]}, "never fall"),
        ({"rows": [[0, 1], [1]]}, "2 entries"),
        ({"names": ["age"]}, "2 entries"),
    ],
)
def test_bad_twins_are_refused(twin, change, message):
    with pytest.raises(ValidationError, match=message):
        ScenarioSpec(law=twin[0] | change)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rate": 0.3}, "nearest.*0.00"),
        ({"censoring": "permutation", "rate": 0.2}, "nearest.*0.50"),
        ({"law": "cure"}, "never has the event"),
        ({"law": "cure", "censoring": "uniform", "rate": 0.2}, "never has the event"),
        ({"law": "cure", "censoring": "uniform", "rate": 0}, "never has the event"),
        ({"law": "discrete", "censoring": "administrative", "rate": 0.9}, "nearest"),
        ({"law": "cohort"}, "model 'true' needs the true law, which does not exist"),
        ({"law": "cohort", "model": "cox", "censoring": "clayton"}, "'clayton' needs the true law"),
        ({"cured": 0.3, "censoring": "uniform", "rate": 0.3}, "never has the event"),
        ({"zeros": 0.3, "censoring": "uniform", "rate": 0.72}, "Lower rate or zeros"),
        ({"law": "discrete", "tail": 2}, "has ties already"),
        ({"law": "gui_1", "n_covariates": 2}, "Use noise_covariates"),
        ({"law": "cohort", "covariate_levels": 2}, "cannot be replaced"),
        ({"law": {"name": "weibull", "coefficients": [3] * 400}, "tail": 5}, "overflow"),
        ({"late_entry": 0.3, "censoring": "type_ii"}, "takes no late_entry"),
        ({"late_entry": 0.9, "zeros": 0.5, "ties": 10, "censoring": "uniform", "round_censoring": True}, "rate"),
        ({"censoring": "published"}, "no published censoring"),
        ({"censoring": {"name": "covariate", "column": 2}}, "from 0 to 1"),
        ({"model": {"name": "omits", "column": "age"}}, "Unknown covariate 'age'"),
    ],
)
def test_impossible_scenarios_are_refused(build, keys, message):
    with pytest.raises(InputError, match=message):
        build(**keys)


def test_impossible_twins_are_refused(build, twin):
    law, censoring = twin
    with pytest.raises(InputError, match="Give 2"):
        build(law=law, censoring=censoring | {"coefficients": [1]})
    with pytest.raises(InputError, match="nobody has the event"):
        build(law=law | {"cumulative_hazard": [0, 0, 0]}, censoring=censoring)
    with pytest.raises(InputError, match="nearest"):
        build(law=law, censoring=censoring | {"times": [0], "cumulative_hazard": [0]}, rate=0.5)


def test_every_part_describes_itself():
    for registry in (LAWS, MECHANISMS, MODELS, CENSORING_MODELS):
        assert all(part.__doc__.splitlines()[0].endswith(".") for part in registry.values())


@pytest.mark.compiled
def test_the_real_cohort_is_read_without_heavy_imports():
    code = (
        "import sys, numpy, cpsval.scenarios as s;"
        "s.build_scenario(s.ScenarioSpec(law='cohort', model='cox'), numpy.random.default_rng(0));"
        "print({'lifelines', 'pandas', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
