import json
import runpy
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from cpsval.cli import console, main
from cpsval.study.store.folder import REPORT_NAMES
from cpsval.testing import assert_valid
from tests.study.helpers import LOOSE, SMALL, OrderStatistic, TooLate

STUDY = """
methods = ["mondrian_cps"]
scenarios = [{name = "small", n_calibration = 20, n_test = 20}]
claims = ["lower_bound_coverage", "monotone_bounds", "upper_validity"]
tolerance = 0.1
min_replicates = 16
"""


@pytest.fixture
def cpsval(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.toml").write_text(STUDY)
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


def test_validate_writes_every_file_and_report_writes_them_again(cpsval, tmp_path):
    done = cpsval("validate study.toml --jobs 1 --seed 3 --out out")
    assert done.exit_code == 0
    assert "3 met, 0 failed" in done.stdout
    assert "3 of 3 checks settled" in done.stderr
    assert "\x1b" not in done.stderr
    assert json.loads((tmp_path / "out" / "results.json").read_text(encoding="utf-8"))["seed"] == 3
    written = {name: (tmp_path / "out" / name).read_bytes() for name in REPORT_NAMES}
    (tmp_path / "out" / "report.html").unlink()
    assert cpsval("report out").exit_code == 0
    assert written == {name: (tmp_path / "out" / name).read_bytes() for name in REPORT_NAMES}


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ("--method tests.study.helpers:OrderStatistic", 0, "Sharpness of OrderStatistic"),
        ("--method tests.study.helpers:TooLate", 1, "TooLate, lower_bound_coverage in small: violated"),
        ("--time-budget 1e-9", 3, "incomplete"),
        ("--method nowhere.py:Name", 2, "Error: The method"),
        ("--method nowhere:Name", 2, "'nowhere'. Name a file"),
        ("--seed -1", 2, "seed"),
    ],
)
def test_exit_status(cpsval, options, status, said):
    done = cpsval(f"validate study.toml --jobs 1 {options}")
    assert (done.exit_code, said in done.output) == (status, True)


def test_the_printed_replay_command_shows_the_traceback(cpsval, tmp_path):
    done = cpsval("validate study.toml --jobs 1 --method tests.study.helpers:Fragile")
    [command] = [line.strip().removeprefix("cpsval ") for line in done.stdout.splitlines() if "cpsval replay" in line]
    again = cpsval(f"{command} --save rows.npz")
    assert (again.exit_code, 'raise ZeroDivisionError("<too early>")' in again.stdout) == (1, True)
    assert np.load(tmp_path / "rows.npz")["calibration_time"].min() < 0.02
    assert cpsval(f"{command} --save rows.npz").exit_code == 2
    assert cpsval("replay nowhere --method a --scenario b --replicate 0").exit_code == 2


@pytest.mark.parametrize(("error", "said"), [(KeyboardInterrupt, "Interrupted"), (OSError("No space"), "No space")])
def test_an_interruption_says_how_to_go_on(cpsval, monkeypatch, error, said):
    def stop(*_):
        raise error

    monkeypatch.setattr("cpsval.report.write_report", stop)
    done = cpsval("validate study.toml --jobs 1")
    assert (done.exit_code, f"{said}. Run the same command" in done.stderr) == (3, True)


def test_list_names_everything_that_a_study_can_use(cpsval):
    listed = cpsval("list").stdout
    assert all(
        name in listed for name in ("standard", "csd_ipot", "no_plus_one", "upper_validity", "clayton", "forest")
    )


def test_init_never_overwrites(cpsval, tmp_path):
    assert cpsval("init").exit_code == 2
    assert (tmp_path / "study.toml").read_text() == STUDY
    assert cpsval("init study.toml/below").exit_code == 2
    assert cpsval("init start").exit_code == 0
    assert_valid(runpy.run_path("start/my_method.py")["MyMethod"], {"scenarios": [SMALL], **LOOSE})


@pytest.mark.compiled
def test_the_files_from_init_work_as_they_are(cpsval):
    cpsval("init start")
    assert cpsval("validate start/study.toml --jobs 1").exit_code == 0
    subprocess.run([sys.executable, "-m", "pytest", "-q", "start"], check=True)


@pytest.mark.compiled
def test_quick_has_claims_that_hold_and_controls_that_are_caught(cpsval, tmp_path):
    assert cpsval("validate quick --jobs 1").exit_code == 0
    checks = json.loads((tmp_path / "cpsval-report" / "results.json").read_text(encoding="utf-8"))["checks"]
    assert {check["verdict"] for check in checks} == {"holds", "violated"}


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with console.progress_display() as show:
        show("[bold]half", 0.5)
    assert "[bold]half" in capsys.readouterr().err


def test_help_loads_no_numerical_library():
    code = "import sys, cpsval.cli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_assert_valid_explains_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    small = {"scenarios": [SMALL], **LOOSE}
    assert assert_valid(OrderStatistic(), small).exit_status == 0
    with pytest.raises(
        AssertionError,
        match=r"(?s)TooLate does not keep.*covers [\d.]+% ± [\d.]+ \(.*\) where it promises.*cpsval report",
    ):
        assert_valid(TooLate, small)
    with pytest.raises(AssertionError, match="could not be shown"):
        assert_valid("mondrian_cps", small, claims=["uniformity"], max_replicates=4)


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
@pytest.mark.parametrize(
    "line",
    ["audit loop.py", "audit study.toml --out loop.py", "validate study.toml --method loop.py:A", "validate own.toml"],
)
def test_a_link_to_itself_is_bad_input(cpsval, tmp_path, line):
    (tmp_path / "loop.py").symlink_to("loop.py")
    (tmp_path / "own.toml").write_text(STUDY.replace('"small",', '"small", law = "loop.py:A",'))
    done = cpsval(line)
    assert done.exit_code == 2
    assert "loop.py" in done.stderr
