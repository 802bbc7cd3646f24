"""Consoles that lack characters, and input that cannot be read."""

import pytest
from click.testing import CliRunner

from cpsval.cli import main


def test_a_cp1252_console_gets_symbols_spelt_out():
    done = CliRunner(charset="cp1252").invoke(main, "list", catch_exceptions=False)
    assert (done.exit_code, "<= alpha" in done.stdout, "Kaplan–Meier" in done.stdout) == (0, True, True)
    assert "é S⁺ 中 \udcff".encode("ascii", "cpsval") == rb"e S+ \u4e2d \udcff"


@pytest.mark.parametrize("name", ["absent", "folder", "binary.toml", "nested.toml", "x" * 300])
@pytest.mark.parametrize(
    "line",
    [
        "validate {}",
        "validate --method {}.R",
        "audit {}",
        "report {}",
        "replay {} --method a --scenario b --replicate 0",
    ],
)
def test_unreadable_input_exits_2(tmp_path, monkeypatch, line, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder").mkdir()
    (tmp_path / "binary.toml").write_bytes(bytes(range(256)))
    (tmp_path / "nested.toml").write_text("a = " + "[" * 5000)
    done = CliRunner().invoke(main, line.format(name), catch_exceptions=False)
    assert (done.exit_code, done.stderr.startswith("Error: ")) == (2, True)


def test_a_file_without_permission_exits_2(monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied", "locked/study.toml")

    monkeypatch.setattr("pathlib.Path.is_file", refuse)
    done = CliRunner().invoke(main, "validate locked/study.toml", catch_exceptions=False)
    assert (done.exit_code, "locked/study.toml cannot be used: Permission denied" in done.stderr) == (2, True)
