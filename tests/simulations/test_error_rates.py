import numpy as np
import pytest
from click.testing import CliRunner

from simulations import error_rates
from tests.study.helpers import SMALL, run_one


@pytest.mark.compiled
def test_the_planted_excess_is_what_it_says_at_one_level_only():
    keys = {"claims": ["lower_validity"], "levels": [0.4, 0.5, 0.6], "min_replicates": 20_000}
    [check] = run_one(error_rates.Planted(0.05), [SMALL], **keys).checks
    assert np.all((np.array(check.band.low) < [0, 0.05, 0]) & (np.array(check.band.high) > [0, 0.05, 0]))
    assert check.band.low[1] > 0.04


@pytest.mark.compiled
def test_a_slice_of_the_study_catches_the_larger_excesses(tmp_path):
    CliRunner().invoke(error_rates.main, ["--seeds", "2", "--jobs", "1", "--out", tmp_path], catch_exceptions=False)
    text = (tmp_path / "error-rates.md").read_text(encoding="utf-8")
    assert all(f"| {excess} | 2 of 2" in text for excess in (0.01, 0.02, 0.05))
