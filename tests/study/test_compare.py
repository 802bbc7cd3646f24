from functools import cache
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from cpsval import InputError
from cpsval.cli import main
from cpsval.report.compare import comparison_markdown
from cpsval.study import compare, load_results, load_study, run_study
from cpsval.study.store.results_file import save_results
from tests.study.helpers import OrderStatistic, study

SCENARIO = {"name": "a|b", "n_calibration": 400, "n_test": 50, "n_train": 30}
RELEASED = Path(__file__).parents[1] / "formats/1/study"


class Scaled(OrderStatistic):
    def __init__(self, factor):
        self.factor = factor

    def lower_bound(self, X, confidence):
        return self.factor * super().lower_bound(X, confidence)


class TrainedOnce(Scaled):
    def prepare(self, setting):
        self.factor *= setting.train.time[0] / (1 + setting.train.time[0])


class Raising(Scaled):
    def lower_bound(self, X, confidence):
        raise RuntimeError


@cache
def run(factor=1.0, seed=0, kind=Scaled):
    keys = {"claims": ["lower_bound_coverage"], "min_replicates": 256, "seed": seed}
    return run_study(study(["mine"], [SCENARIO], **keys), objects={"mine": kind(factor)})


def directions(comparison):
    return {row.measure: row.direction for row in comparison.movements}


def test_two_seeds_of_one_method_pass():
    comparison = compare(run(), run(seed=1))
    assert (comparison.exit_status, set(directions(comparison).values())) == (0, {"same"})
    assert comparison.to_frame().shape == (5, 8)
    assert "Nothing is worse" in repr(comparison)


@pytest.mark.parametrize("seed", [0, 1])
def test_bounds_that_are_a_tenth_shorter_fail(seed):
    comparison = compare(run(), run(0.9, seed))
    assert comparison.exit_status == 1
    assert (directions(comparison)["mean_bound"], directions(comparison)["coverage"]) == ("worse", "changed")
    assert next(row.paired for row in comparison.movements if row.measure == "mean_bound") == (seed == 0)


def test_pairing_shows_what_separate_draws_cannot():
    assert [compare(run(), run(0.99, seed)).exit_status for seed in (0, 1)] == [1, 0]
    assert compare(run(), run(0.99), margin=0.02).exit_status == 0
    assert compare(run(), run(1 - 1e-9)).exit_status == 0


def test_sharpness_counts_only_where_coverage_holds():
    broken, mended = compare(run(), run(4.0)), compare(run(4.0), run())
    assert [(row.old, row.new, row.direction) for row in broken.verdicts] == [("holds", "violated", "worse")]
    assert (directions(broken)["coverage"], directions(broken)["mean_bound"]) == ("worse", "changed")
    assert (mended.exit_status, directions(mended)["coverage"]) == (0, "better")
    assert directions(compare(run(0.9), run()))["mean_bound"] == "better"


def test_a_method_that_is_trained_once_needs_one_seed():
    old = run(kind=TrainedOnce)
    other_seed = compare(old, run(seed=1, kind=TrainedOnce))
    assert (other_seed.exit_status, set(directions(other_seed).values())) == (0, {"unjudged"})
    assert "need the same seed" in other_seed.notes[0]
    assert compare(old, run(0.9, kind=TrainedOnce)).exit_status == 1


def test_new_faults_are_worse():
    assert compare(run(), run(kind=Raising)).exit_status == 1
    old, new = run(), run().model_copy(deep=True)
    new.checks.append(run(4.0).checks[0].model_copy(update={"scenario": "found by the search"}))
    assert [(row.new, row.direction) for row in compare(old, new).verdicts] == [
        ("violated in found by the search", "worse")
    ]
    assert compare(new, old).exit_status == 0
    assert compare(old, old.model_copy(update={"complete": False})).exit_status == 3


def test_a_scenario_that_changed_is_not_compared():
    other = run().model_copy(deep=True)
    other.study["scenarios"][0]["n_calibration"] = 20
    with pytest.raises(InputError, match="share no method"):
        compare(run(), other)
    with pytest.raises(InputError, match="margin"):
        compare(run(), run(), margin=np.nan)


@pytest.mark.compiled
def test_released_results_can_be_the_old_run():
    old = load_results(RELEASED)
    comparison = compare(RELEASED, run_study(load_study(old.study)))
    assert (comparison.exit_status, comparison.checks) == (0, len(old.checks))
    assert comparison.movements
    assert not any(row.paired for row in comparison.movements)


def test_the_command_prints_markdown_with_the_worst_first(tmp_path):
    for name, results in (("old", run()), ("new", run(0.9))):
        save_results(results, tmp_path / name)
    outcome = CliRunner().invoke(main, ["compare", str(tmp_path / "old"), str(tmp_path / "new")])
    assert (outcome.exit_code, outcome.output) == (1, comparison_markdown(compare(run(), run(0.9))))
    first = next(line for line in outcome.output.splitlines() if "mine" in line)
    assert first.startswith(r"| worse | mine | a\|b |")
    assert first.endswith("(−10.0%) | paired |")
    assert CliRunner().invoke(main, ["compare", str(tmp_path), str(tmp_path / "new")]).exit_code == 2
