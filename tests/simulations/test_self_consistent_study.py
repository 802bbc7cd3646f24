from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

pytest.importorskip("sksurv")

from simulations.self_consistent import __main__ as command
from simulations.self_consistent import measure
from simulations.self_consistent.grids import FIRST, GRIDS


@pytest.mark.parametrize("grid", GRIDS)
def test_the_error_is_0_for_the_truth_alone(grid):
    X = grid.covariates(np.random.default_rng(0), 90)
    truth, weights = grid.truth(X), measure.group_weights(grid, X)
    for name, distort in grid.models.items():
        assert (max(measure.errors(distort(truth, X), truth, weights)) < 1e-9) == (name == "true")


@pytest.mark.compiled
def test_the_command_reports_every_design(tmp_path, monkeypatch):
    small = replace(
        FIRST,
        models={name: FIRST.models[name] for name in ("true", "omits a covariate")},
        censorings={"medium": FIRST.censorings["medium"]},
    )
    monkeypatch.setattr(command, "GRIDS", [small])
    for name, value in {"POPULATION": 100, "TRAINING": 60, "SIZES": [measure.USUAL_SIZE]}.items():
        monkeypatch.setattr(measure, name, value)
    result = CliRunner().invoke(command.main, ["--out", str(tmp_path), "--replicates", "4"], catch_exceptions=False)
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert result.exit_code == 0
    assert "nan" not in summary
    assert all(f"| {name} |" in summary for name in measure.ABLATIONS | measure.STEP_ABLATIONS)
