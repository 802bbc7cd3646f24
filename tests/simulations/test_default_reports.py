import re

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from lifelines import WeibullAFTFitter

from simulations import default_calibration
from simulations.default_bounds import __main__ as default_bounds
from simulations.default_bounds import beyond, measure
from simulations.default_bounds.models import WeibullRegression
from simulations.worst_bounds import __main__ as worst_bounds


def test_the_quick_weibull_model_is_that_of_lifelines():
    rng = np.random.default_rng(0)
    X, event = rng.normal(size=(200, 2)), rng.random(200) < 0.7
    time = np.exp(X[:, 0]) * rng.weibull(2, 200)
    theirs = WeibullAFTFitter().fit(pd.DataFrame(X, columns=["a", "b"]).assign(t=time, e=event), "t", "e")
    np.testing.assert_allclose(WeibullRegression().fit(X, time, event).parameters_, theirs.params_, atol=2e-3)


@pytest.mark.compiled
def test_the_report_on_bounds_has_every_section(tmp_path, monkeypatch):
    monkeypatch.setattr(measure, "ROWS", 200)
    monkeypatch.setattr(measure, "NEW_ROWS", 200)
    drives = measure.drives()
    monkeypatch.setattr(measure, "patients", lambda: (drives[0], drives[1] / 12, drives[2]))
    monkeypatch.setattr(beyond, "ROWS", 100)
    monkeypatch.setattr(beyond, "NEW_ROWS", 100)
    monkeypatch.setattr(default_bounds, "MODELS", ["Weibull"])
    assert CliRunner().invoke(default_bounds.main, f"--out {tmp_path} --first 1 --replicates 2").exit_code == 0
    text = (tmp_path / "default_bounds.md").read_text(encoding="utf-8")
    assert text.count("\n## ") == 7
    assert [float(least) > 0.85 for least in re.findall(r"lowest coverage is ([\d.]+)", text)] == [True, True]


@pytest.mark.compiled
def test_the_hunt_confirms_a_suspect_for_every_model_and_bound(tmp_path):
    assert CliRunner().invoke(worst_bounds.main, f"--out {tmp_path} --populations 2 --seed 3").exit_code == 0
    text = (tmp_path / "worst_bounds.md").read_text(encoding="utf-8")
    confirmed = re.findall(r"the risk[^|]*\| ([\d.]+) ±", text)
    assert [float(coverage) > 0.85 for coverage in confirmed] == [True] * 6


@pytest.mark.compiled
def test_calibration_hardly_moves_a_good_models_brier_score(tmp_path, monkeypatch):
    monkeypatch.setattr(default_calibration, "MODELS", {"Cox": (default_calibration.MODELS["Cox"][0], 3)})
    assert CliRunner().invoke(default_calibration.main, f"--out {tmp_path} --dataset GBSG2").exit_code == 0
    text = (tmp_path / "default_calibration.md").read_text(encoding="utf-8")
    assert 0 < abs(float(re.search(r"mean change is (\S+)", text)[1])) < 2
