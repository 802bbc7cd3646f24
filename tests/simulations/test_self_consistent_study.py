import numpy as np
import pytest
from click.testing import CliRunner

from cpsval.scenarios import build_scenario
from simulations.self_consistent import __main__ as command
from simulations.self_consistent import measure
from simulations.self_consistent.grids import GRIDS, cells

LAWS = GRIDS["fresh"] | GRIDS["design"]
CELLS = [cell for cell in cells() if cell.labels["censoring"] == "uniform"]


@pytest.mark.parametrize("law", LAWS.values(), ids=LAWS)
def test_each_law_draws_from_its_own_curves(law):
    X, time = law.sample(2000, np.random.default_rng(0))
    # By the DKW inequality, 2,000 uniform values pass 0.05 once in 10,000 tries.
    assert np.abs(np.sort(law.curves(X).survival_at_each(time)) - np.linspace(0, 1, 2000)).max() < 0.05


@pytest.mark.compiled
def test_the_error_is_0_for_the_truth_alone():
    rng = np.random.default_rng(0)
    for cell in CELLS:
        if cell.labels["law"] == "Gompertz" and cell.labels["models"] in ("true", "wrong"):
            scenario = build_scenario(cell.spec, rng)
            X = scenario.draw(1, 90, rng).X[0]
            worst = max(measure.errors(scenario.model.curves(X), scenario.truth(X), measure.group_weights(scenario, X)))
            assert worst < 1e-9 if cell.labels["model"] == "true" else worst > 0.05


@pytest.mark.compiled
def test_the_command_writes_every_table(tmp_path, monkeypatch):
    chosen = [
        cell for cell in CELLS if cell.labels["law"] in ("Gompertz", "Fatigue") and cell.labels["model"] == "omits"
    ]
    monkeypatch.setattr(command, "cells", lambda: chosen)
    monkeypatch.setattr(measure, "SIZES", (200, 2000))
    CliRunner().invoke(command.main, ["--out", str(tmp_path), "--replicates", "2"], catch_exceptions=False)
    rows = [
        line.split(" | ") for line in (tmp_path / "summary.md").read_text("utf-8").splitlines() if "subgroup |" in line
    ]
    assert len(rows) == 6
    assert all(float(row[-1].split()[0]) > 1.5 for row in rows)
