import pytest
from click.testing import CliRunner

from simulations import dependence_search, worst_cases
from simulations.corner_faults import __main__ as corner_faults
from simulations.corner_faults.wrong_designs import LevelTable


@pytest.mark.compiled
def test_a_corner_fault_is_caught_and_counted():
    results = corner_faults.judge(LevelTable, 0)
    text = corner_faults.report(corner_faults.COLLECTIONS["realistic-bugs"], [results], [results])
    assert "| Wrong methods that fail | 1 of 1" in text
    assert "LevelTable fails lower_bound_coverage" in text


@pytest.mark.compiled
def test_a_built_in_method_gets_its_row(tmp_path):
    CliRunner().invoke(worst_cases.main, ["--fits", "50", "--out", tmp_path, "naive_cqr"], catch_exceptions=False)
    assert "| `naive_cqr` | 1 |" in (tmp_path / "worst-cases.md").read_text(encoding="utf-8")


@pytest.mark.compiled
@pytest.mark.parametrize(
    ("control", "assumed", "mechanism"),
    [
        ("dependence_ignored", dependence_search.JUMP, "jump"),
        ("found_as_event_time", dependence_search.INSPECTIONS, "inspections"),
    ],
)
def test_the_search_draws_the_mechanism_that_a_claim_names(control, assumed, mechanism):
    worst = dependence_search.search(control, assumed, 500).searches[0].worst_case
    assert worst.study["scenarios"][0]["censoring"]["name"] == mechanism
