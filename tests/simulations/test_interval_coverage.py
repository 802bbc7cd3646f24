import pytest
from click.testing import CliRunner

from simulations import interval_coverage


@pytest.mark.compiled
def test_the_report_has_every_measure_in_every_setting(tmp_path):
    options = ["--out", str(tmp_path), "--replicates", "2", "--population", "500"]
    assert CliRunner().invoke(interval_coverage.main, options).exit_code == 0
    assert (tmp_path / "summary.md").read_text(encoding="utf-8").count("±") == 1 + 23 * 8
