from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cpsval import metrics
from simulations.papers import __main__ as command
from simulations.papers import base_models, cache, comparison, datasets, flc, markdown
from simulations.papers.cache import Job, run_jobs
from simulations.papers.comparison_report import _tallies
from simulations.papers.flc_protocol import flc_split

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


def test_the_tally_knows_which_way_each_metric_points_and_both_readings_of_mae_po():
    index = pd.MultiIndex.from_product([list("abcde"), ["model"], range(3)], names=["data", "model", "split"])
    values = [0.5, 0.51, np.nan, 0.5, 1.4, 0.9, 1.1, 1.11, 1.1, 1.0, 1.0, 1.001, np.nan, np.nan, np.nan]
    ours = pd.DataFrame(dict.fromkeys([*comparison.METRICS, comparison.UNWEIGHTED], values), index)
    theirs = pd.DataFrame(1.0, index, ours.columns).assign(**{comparison.UNWEIGHTED: 2.0})
    tallies = _tallies(pd.concat({"ours": ours, "baseline": theirs}), "ours", "baseline")
    assert tallies == ["1 (1) / 2 (1) / 1", *["2 (1) / 1 (1) / 1"] * 4, "4 (3) / 0 (0) / 0"]


def test_tail_lines_give_the_median_that_the_metrics_extrapolate():
    plain, extended = comparison.read_curves({"grid": np.array([1.0, 2.0]), "survival": np.array([[0.95, 0.8]])})
    assert extended.quantile(0.5)[0] == pytest.approx(5.0)
    assert metrics.finite_median(plain) == pytest.approx(5.0)


@pytest.mark.parametrize(("name", "sizes"), [("GBSG2", [550, 68, 68]), ("nwtco", [1600, 402, 402])])
def test_splits_are_disjoint_capped_and_stratified(name, sizes):
    cohort, parts = base_models.partition(name, 0)
    assert [len(rows) for rows in parts] == sizes
    assert cohort.X.index.is_unique
    for rows in parts:
        assert abs(cohort.event[rows].sum() - len(rows) * datasets.load(name).event.mean()) <= 1


def test_the_quantile_networks_loss_is_least_near_the_true_quantiles_under_censoring():
    pytest.importorskip("pycox")
    from simulations.papers.networks import QUANTILES, portnoy_loss, torch

    truth, end = np.random.default_rng(0).exponential([[1], [3]], (2, 20_000))
    quantiles = torch.tensor(-np.log(1 - QUANTILES), requires_grad=True)
    time, event = torch.tensor(np.minimum(truth, end)), torch.tensor(truth <= end)
    portnoy_loss(quantiles.expand(20_000, -1), time, event, far=20.0).backward()
    assert quantiles.grad.abs().max() < 0.02  # taking censored rows as events gives 0.1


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


@pytest.mark.parametrize("model", base_models.MODELS)
def test_base_models_never_see_the_test_rows(model, monkeypatch):
    if model not in ("Weibull AFT", "Boosted Cox"):
        pytest.importorskip("pycox")
        monkeypatch.setattr("simulations.papers.networks.MOST_EPOCHS", 2)
    cohort = datasets.load("GBSG2")
    used, (train, _, test) = base_models.partition("GBSG2", 0)
    before = base_models.base_curves("GBSG2", model, 0)["survival"]
    shift = np.where(cohort.X.index.isin(used.X.index[test]), 9.0, 0.0)
    changed = datasets.Cohort(cohort.X.add(shift, axis=0), cohort.time + shift, cohort.event)
    monkeypatch.setattr(base_models, "load", lambda name: changed)
    after = base_models.base_curves("GBSG2", model, 0)["survival"]
    assert np.array_equal(after[train], before[train])
    assert not np.array_equal(after[test], before[test])


def test_the_loss_that_chooses_the_best_prefers_an_informed_model():
    train = flc_split("synthetic", 0)[0]
    model = flc.candidates(5, 0)["forest with leaves of 20"]
    informed = flc.pinball_loss(model, train[:4000], train[4000:])
    assert informed < flc.pinball_loss(model.set_params(method_options={"n_bins": 1}), train[:4000], train[4000:])


def test_a_missing_extra_gets_the_install_command(monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    result = CliRunner().invoke(command.main, ["--slice"])
    assert result.exit_code == 2
    assert 'pip install ".[papers,networks]"' in result.output
