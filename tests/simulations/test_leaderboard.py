from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner

from cpsval.study import load_results, load_study
from cpsval.study.records import Measured
from simulations.leaderboard import __main__ as leaderboard
from simulations.leaderboard import timing
from simulations.leaderboard.standings import DEPENDENT, Standings
from simulations.rivals import __main__ as rivals

STUDY = """
levels = [0.1]
claims = ["lower_bound_coverage"]
baseline = "naive_cqr"
min_replicates = 256
max_replicates = 256
methods = ["naive_cqr", "uncalibrated", "candes"]
scenarios = [
    { name = "right@a", censoring = "exponential" },
    { name = "wrong@a", censoring = "exponential", model = "optimistic" },
    { name = "wrong@b", censoring = "clayton" },
]
"""


def test_the_leaderboard_has_every_published_setting_and_rival():
    study = load_study(leaderboard.STUDY)
    assert sum(entry.censoring.name == "published" for entry in study.scenarios) == 10
    published = {
        "naive_cqr",
        "candes",
        "gui",
        "sesia_svetnik",
        "ipcw",
        "aipcw",
        "ksp",
        "davidov_focused",
        "davidov_fused",
    }
    assert published <= {method.name for method in study.methods}


@pytest.mark.compiled
def test_a_small_leaderboard_puts_validity_before_sharpness(tmp_path, monkeypatch):
    monkeypatch.setattr(timing, "_ROWS_PER_ROUND", 10_000)
    (tmp_path / "study.toml").write_text(STUDY)
    options = [
        "--study",
        tmp_path / "study.toml",
        "--out",
        tmp_path / "out",
        "--cache",
        tmp_path / "run",
        "--jobs",
        "1",
    ]
    assert CliRunner().invoke(leaderboard.main, list(map(str, options))).exit_code == 0
    standings = Standings(load_results(tmp_path / "run"))
    assert standings.blocks == {"right": ["right@a"], "wrong": ["wrong@a"], DEPENDENT: ["wrong@b"]}
    assert standings.ranked() == ["candes", "naive_cqr", "uncalibrated"]
    # A method gets no credit for sharpness where it does not cover.
    assert standings.difference("uncalibrated", ["wrong@a"], "mean_bound") is None
    assert [(loss.scenario, loss.rival) for loss in standings.losses(0.5)] == [
        ("right@a", "uncalibrated"),
        ("wrong@a", "candes"),
    ]
    assert "candes (needs everyone's censoring time)" in (tmp_path / "out/leaderboard.md").read_text(encoding="utf-8")
    assert "Uncalibrated" in "".join(ElementTree.parse(tmp_path / "out/comparison.svg").getroot().itertext())


@pytest.mark.parametrize(("coverage", "counts"), [(0.88, (1, 0)), (0.885, (0, 1)), (0.895, (0, 1)), (0.9, (0, 0))])
def test_only_a_whole_interval_condemns_or_clears(coverage, counts):
    measures = {"coverage": Measured(mean=coverage, error=0.004)}
    row = SimpleNamespace(method="ours", scenario="a", replicates=48, measures=measures)
    standings = Standings(SimpleNamespace(baseline="ours", methods=[], scenarios=[], sharpness=[row]))
    assert (standings.shortfalls("ours", ["a"]), standings.undecided("ours", ["a"])) == counts
    assert standings.covers("ours", "a") == (counts == (0, 0))


def test_differences_from_a_reference_count_both_errors():
    ours = {("ipcw", 0.2): Measured(mean=0.92, error=0.003)}
    assert rivals.compare(ours, {"ipcw": ((0.9, 0.004),)}, "Censored", (0.2,))[1] == pytest.approx([4])


@pytest.mark.compiled
def test_the_rivals_match_the_first_table():
    _, gaps = rivals.compare(rivals.shifted_model(64), rivals.PROTOTYPE, "Shift", rivals.SHIFTS)
    assert np.abs(gaps).max() < rivals.LARGEST_GAP
