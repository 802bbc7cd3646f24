import numpy as np
import pytest
from click.testing import CliRunner

pytest.importorskip("SurvSet")

from simulations.known_times import __main__ as command
from simulations.known_times import trials


def test_a_gap_is_measured_without_the_rows_own_noise():
    alive = np.random.default_rng(0).random((50, 4000)) < 0.6
    assert trials.squared_gap(0.6 - alive) == pytest.approx(0, abs=5e-4)
    assert trials.squared_gap(0.7 - alive) == pytest.approx(0.01, abs=1e-3)


@pytest.mark.compiled
def test_every_method_is_judged_on_outcomes_that_are_all_known(tmp_path, monkeypatch):
    known = trials.known_outcomes("colon")
    assert len(known.time) >= 0.99 * 929
    assert known.time[np.isfinite(known.time)].max() < known.horizon
    monkeypatch.setattr(command, "COHORTS", ["colon"])
    monkeypatch.setattr(command, "CENSORINGS", ["by a covariate"])
    CliRunner().invoke(command.main, ["--out", str(tmp_path), "--splits", "2"], catch_exceptions=False)
    summary = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert summary.count("| Davidov, fused |") == summary.count("| KSP | 0.") == 4
