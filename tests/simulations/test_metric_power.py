import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from simulations import metric_power


@pytest.mark.parametrize("share", metric_power.CENSORED)
def test_censoring_reaches_its_share(share):
    rates, censoring = np.exp(np.random.default_rng(0).standard_normal(100_000) / 2), metric_power.censoring_rate(share)
    assert np.mean(censoring / (censoring + rates)) == pytest.approx(share, abs=0.002)


def test_the_exact_curves_invert():
    curves = metric_power.Weibull(np.array([1.0, 2.0]), 1.2)[1]
    assert curves.survival_at(curves.quantile(0.3)[0]) == pytest.approx(np.array([[0.7]]))


@pytest.mark.compiled
def test_the_report_has_every_model_at_every_rate(tmp_path):
    assert CliRunner().invoke(metric_power.main, ["--out", str(tmp_path), "--replicates", "3"]).exit_code == 0
    rates = pd.read_csv(tmp_path / "rates.csv")
    assert len(rates) == 4 * 4 * 5
    assert rates.notna().all(axis=None)
    assert "| wrong in a subgroup | 80% |" in (tmp_path / "summary.md").read_text(encoding="utf-8")
