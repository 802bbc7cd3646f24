import pytest
from click.testing import CliRunner

from cpsval import InputError
from cpsval.cli import main
from cpsval.study import load_results, load_study, run_study
from cpsval.study.replay import replay
from tests.study.helpers import SMALL, study

PARTS = """
import numpy as np
from cpsval.scenarios import LAWS

class Frail:
    def __init__(self, shape=2.0):
        self.shape = shape

    def sample(self, n, rng):
        X = rng.random((n, 2))
        return X, rng.gamma(self.shape, 1 + X[:, 0])

class Dropout:
    facts = ["independent_censoring"]

    def sample(self, X, time, rng):
        return rng.exponential(4.0, len(X))

class Later(LAWS["weibull"]):
    def location(self, X):
        return super().location(X) + 5
"""
STUDY = """
methods = ["mondrian_cps"]
claims = ["lower_bound_coverage"]
levels = [0.1]
tolerance = 0.1
min_replicates = 16

[[scenarios]]
name = "mine"
law = "parts.py:Frail"
censoring = "parts.py:Dropout"
n_calibration = 30
n_test = 20
sweep = { parameter = "law.shape", values = [1, 8] }

[[scenarios]]
name = "later"
law = "parts.py:Later"
n_calibration = 30
n_test = 20
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "parts.py").write_text(PARTS)
    (tmp_path / "study.toml").write_text(STUDY)
    return tmp_path / "study.toml"


def command(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def test_a_study_of_own_parts_runs_reports_and_replays(path):
    out = path.parent / "out"
    assert command("validate", path, "--out", out, "--jobs", 1).exit_code == 0
    results = load_results(out)
    assert results.scenarios[0].declared_facts == ["ignorable_censoring", "independent_censoring"]
    assert {check.outcome for check in results.checks} == {"met"}
    small, large, later = (row.measures["mean_bound"].mean for row in results.sharpness)
    assert 10 * small < large < later
    assert "Frail (shape = 8)" in (out / "report.html").read_text(encoding="utf-8")
    replayed = command("replay", out, "--method", "mondrian_cps", "--scenario", "mine@8", "--replicate", 3)
    assert (replayed.exit_code, "30 calibration rows" in replayed.output) == (0, True)


@pytest.mark.compiled
def test_workers_get_files_and_objects_alike(path):
    class Local:
        def sample(self, n, rng):
            return rng.random((n, 1)), rng.random(n)

    loaded = load_study(path)
    mixed = study(scenarios=[*loaded.scenarios, SMALL | {"law": Local()}], claims=["lower_bound_coverage"])
    (path.parent / "parts.py").unlink()
    results = run_study(mixed, jobs=2)
    assert results.checks == run_study(mixed).checks
    with pytest.raises(InputError, match="Pass the study itself"):
        replay(results, "mondrian_cps", "small", 0)
    assert replay(results, "mondrian_cps", "small", 0, study=mixed).arrays["calibration_time"].max() < 1


def test_a_resumed_run_notices_an_edit(path):
    def interrupt(progress):
        raise KeyboardInterrupt

    out = path.parent / "out"
    with pytest.raises(KeyboardInterrupt):
        run_study(load_study(path), out=out, on_progress=interrupt)
    (path.parent / "parts.py").write_text(PARTS.replace("4.0", "5.0"))
    with pytest.raises(InputError, match="the code of the scenario"):
        run_study(load_study(path), out=out)
    (path.parent / "parts.py").write_text(PARTS)
    assert run_study(load_study(path), out=out).checks == run_study(load_study(path)).checks


@pytest.mark.parametrize(
    ("law", "message"),
    [("parts.py:Fral", "Did you mean 'Frail'"), ("parts.py", "names no class"), ("gone.py:Frail", "cannot be read")],
)
def test_a_part_that_is_not_there_is_bad_input(path, law, message):
    path.write_text(STUDY.replace("parts.py:Frail", law))
    with pytest.raises(InputError, match=message):
        load_study(path)


def test_sweeps_are_counted_before_they_are_expanded():
    swept = {"name": "wide", "sweep": {"parameter": "n_test", "values": list(range(1, 2001))}}
    with pytest.raises(InputError, match="more than 2,000 scenarios"):
        study(scenarios=[swept] * 2000)
