import pytest
from click.testing import CliRunner

from simulations.audit_rates import __main__ as command


def test_a_share_counts_rejections_and_carries_its_error():
    assert command.share([0.01, 0.05, 0.5, 1.0]) == "25.0 ± 21.7"


@pytest.mark.compiled
def test_the_report_has_every_row_and_sees_a_wrong_hazard(tmp_path):
    CliRunner().invoke(command.main, ["--out", str(tmp_path), "--replicates", "1"], catch_exceptions=False)
    text = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert all(f"| {name} | " in text for name, *_ in (*command.PREDICTIONS, *command.CENSORING))
    assert "| Hazard 25% too high | 100.0 ± 0.0 |" in text
