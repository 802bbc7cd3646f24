import numpy as np
import pytest
from click.testing import CliRunner

from simulations.dependence.__main__ import main
from simulations.dependence.enumeration import Enumeration

FAILING, LEAVING = np.array([0.05, 0.3]), np.array([0.6, 0.2])


@pytest.mark.parametrize("tied", [[False] * 3, [True] * 3, [False, True, False]])
@pytest.mark.parametrize(("tail", "factor"), [("lower", 4.0), ("upper", 0.25)])
def test_every_sample_together_keeps_the_promise(tail, factor, tied):
    enumeration = Enumeration(5, tied, tail, factor, 4.0)
    assert enumeration.chances(FAILING, LEAVING).sum() == pytest.approx(1)
    assert enumeration.worst(20, np.random.default_rng(0)) <= 1e-12


@pytest.mark.parametrize(("tail", "factor"), [("lower", 4.0), ("upper", 0.25)])
def test_the_enumeration_catches_a_dependence_that_is_understated(tail, factor):
    assert Enumeration(14, [False] * 2, tail, factor, 2.0).worst(60, np.random.default_rng(0)) > 0.01


def test_without_leaving_the_p_value_is_uniform():
    enumeration = Enumeration(4, [False] * 3, "lower", 3.0, 3.0)
    chances = enumeration.chances(FAILING, 0 * LEAVING)[enumeration.order]
    assert chances[enumeration.levels <= 0.4 + 1e-12].sum() == pytest.approx(0.4)


@pytest.mark.compiled
def test_the_report_has_every_table(tmp_path):
    arguments = ["--out", str(tmp_path), "--replicates", "10", "--laws", "2", "--sizes", "1"]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    text = (tmp_path / "summary.md").read_text(encoding="utf-8")
    assert text.count("| --- | --- |\n") == 4
    assert "nan" not in text
