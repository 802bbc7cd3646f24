import pytest
from click.testing import CliRunner

from simulations.audit_rates import __main__ as command


def test_a_share_counts_hits_and_carries_its_error():
    assert command.percent([True, False, False, False]) == "25.0 ± 21.7"


@pytest.mark.compiled
def test_the_report_has_every_row(tmp_path):
    CliRunner().invoke(command.main, ["--out", str(tmp_path), "--replicates", "1"], catch_exceptions=False)
    text = (tmp_path / "summary.md").read_text(encoding="utf-8")
    cases = (*command.WHOLE_CURVES, *command.FEW_TIMES, *command.CENSORING, *command.ADVICE)
    assert all(f"| {case.name} | " in text for case in cases)
    assert "| All designs | 2 | 0 |" in text
    assert "| τ = 0.4 |" in text


@pytest.mark.compiled
def test_the_rates_tell_true_predictions_from_wrong_ones():
    true = command.Case("true", {}, grid=[10, 25])
    wrong = true._replace(change=command.too_high(1.6))
    alarms, catches = (sum(own.finding == "miscalibrated" for own in case.judge(30)) for case in (true, wrong))
    # At a size of 5% and a power of 95%, either bound fails with a chance of 0.3%.
    assert alarms <= 5
    assert catches >= 25
