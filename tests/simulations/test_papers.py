from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from simulations.papers import __main__ as command
from simulations.papers import base_models, cache, datasets, flc, markdown
from simulations.papers.cache import Job, run_jobs
from simulations.papers.comparison_report import tally
from simulations.papers.flc_protocol import flc_split
from simulations.papers.paired import corrected_p_value

CALLS = []


def double(value):
    CALLS.append(value)
    return {"twice": 2 / (1 / value)}


def add_one(earlier):
    return {"sum": earlier["twice"] + 1}


def test_the_cache_resumes_but_never_serves_other_code_or_settings(tmp_path):
    source = tmp_path / "code.py"
    source.write_text("first")
    first = Job(("a",), (source,), double, (1,))
    second = Job(("b",), (), add_one, (), first)
    CALLS.clear()
    assert [second.result(tmp_path)["sum"], first.result(tmp_path)["twice"], CALLS] == [3, 2, [1]]
    assert replace(second, source=replace(first, arguments=(2,))).result(tmp_path)["sum"] == 5
    source.write_text("second")
    cache._digest.cache_clear()
    second.result(tmp_path)
    assert CALLS == [1, 2, 1]


def test_a_failed_fit_is_listed_and_not_cached(tmp_path):
    results = run_jobs("test", [Job((value,), (), double, (value,)) for value in (0, 1)], tmp_path)
    assert "1 of 2 runs failed.\n\n- (0,): `ZeroDivisionError" in markdown.failures(results)
    assert len(list(tmp_path.iterdir())) == 1


def test_the_corrected_test_keeps_its_size_where_the_plain_one_does_not():
    # Differences that correlate by 1/10, as Nadeau and Bengio take those of 90/10 splits to do.
    rng = np.random.default_rng(0)
    draws = rng.normal(size=(2000, 1)) + 3 * rng.normal(size=(2000, 10))
    corrected, plain = (np.mean([corrected_p_value(row, ratio) < 0.05 for row in draws]) for ratio in (1 / 9, 0))
    assert corrected == pytest.approx(0.05, abs=0.015)
    assert plain > 0.12


def test_the_tally_knows_which_way_each_metric_points():
    index = pd.MultiIndex.from_product([list("abcde"), ["model"], range(3)], names=["data", "model", "split"])
    values = [0.5, 0.51, np.nan, 0.5, 1.4, 0.9, 1.1, 1.1, 1.1, 1.0, 1.0, 1.001, np.nan, np.nan, np.nan]
    ours = pd.DataFrame({"IBS": values, "C-index": values}, index)
    theirs = pd.DataFrame(1.0, index, ours.columns)
    assert tally(ours, theirs, "IBS") == "2 (1) / 1 (1) / 1"
    assert tally(ours, theirs, "C-index") == "1 (1) / 2 (1) / 1"


def test_every_listed_leak_is_a_column_and_is_dropped():
    for name, leaks in datasets.LEAKS.items():
        if leaks:
            assert set(leaks) <= {column[4:] for column in datasets.SurvLoader().load_dataset(name)["df"]}
            assert not any(column.startswith(leaks) for column in datasets.load(name).X)


def test_synthetic_censoring_hides_about_half_of_the_true_times():
    train, test, truth = flc_split("synthetic", 0)
    assert (len(train), len(test), train.X.shape[1]) == (5906, 1968, 8)
    assert train.X.index.intersection(test.X.index).empty
    assert np.array_equal(test.event, test.time == truth)
    assert test.event.mean() == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("model", ["Cox", "Boosted hazards"])
def test_base_models_see_the_training_rows_alone(model, monkeypatch):
    cohort = datasets.load("GBSG2")
    train = base_models.partition("GBSG2", 0)[1][0]
    before = base_models.base_curves("GBSG2", model, 0)["survival"]
    shift = np.where(np.isin(np.arange(len(cohort)), train), 0.0, 9.0)
    changed = datasets.Cohort(cohort.X.add(shift, axis=0), cohort.time + shift, cohort.event | (shift > 0))
    monkeypatch.setattr(base_models, "load", lambda name: changed)
    assert np.array_equal(base_models.base_curves("GBSG2", model, 0)["survival"][train], before[train])


def test_the_loss_that_chooses_the_best_prefers_an_informed_model():
    train = flc_split("synthetic", 0)[0]
    model = flc.candidates(5, 0)["forest with leaves of 20"]
    informed = flc.pinball_loss(model, train[:4000], train[4000:])
    assert informed < flc.pinball_loss(model.set_params(method_options={"n_bins": 1}), train[:4000], train[4000:])


def test_a_missing_extra_gets_the_install_command(monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    result = CliRunner().invoke(command.main, ["--slice"])
    assert result.exit_code == 2
    assert 'pip install ".[papers]"' in result.output
