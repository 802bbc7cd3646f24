import csv
import io
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from cpsval.report.formats.escaping import latex_text
from cpsval.report.study.exports import export_files
from cpsval.study.records import Sweep
from tests.report.examples import everything, rate, results, sharpness

AWKWARD = r"=$x^$\input{a}%&<b>_[1"


def test_tables_put_methods_side_by_side_and_mark_a_clear_shortfall():
    rows = [sharpness("a", coverage=0.899, mean_bound=2), sharpness("b", coverage=0.8), sharpness("b", "s", coverage=1)]
    files = export_files(results(sharpness=rows))
    table = list(csv.DictReader(io.StringIO(files["comparison.csv"].decode())))
    assert [(row["method"], row["coverage"], row["coverage_error"], row["mean_bound"]) for row in table] == [
        ("a", "0.899", "0.002", "2.0"),
        ("b", "0.8", "0.002", ""),
        ("b", "1.0", "0.002", ""),
    ]
    lines = files["comparison.tex"].decode().splitlines()
    assert r" & \multicolumn{2}{c}{a} & \multicolumn{2}{c}{b} \\" in lines
    assert r"easy & 0.899 $\pm$ 0.002 & 2.000 $\pm$ 0.002 & $\dagger$ 0.800 $\pm$ 0.002 & -- \\" in lines
    assert r"s & -- & -- & 1.000 $\pm$ 0.002 & -- \\" in lines
    assert r"\label{tab:lower-bounds}" in lines


def test_a_column_has_one_number_of_decimals_and_a_sweeps_members_have_plain_labels():
    rows = [sharpness(scenario=f"wear@{n}", coverage=0.9) for n in (50, 100, 200)]
    rows[0].measures["coverage"].error = 0.03
    members = [row.scenario for row in rows]
    sweep = Sweep(name="wear", over="scenario", parameter="n_calibration", values=[50, 100, 200], members=members)
    files = export_files(results(sharpness=rows, sweeps=[sweep]))
    assert r"wear (calibration rows: 50) & 0.900 $\pm$ 0.030 \\" in files["comparison.tex"].decode().splitlines()
    assert "calibration rows (log scale)" in files["sweep-1.svg"].decode()


def test_users_words_stay_text_in_every_file():
    files = export_files(everything(AWKWARD))
    for name in ("comparison.svg", "sweep-1.svg"):
        assert AWKWARD in set(ElementTree.fromstring(files[name]).itertext())
    assert files["comparison.pdf"].startswith(b"%PDF")
    assert f"'{AWKWARD}," in files["comparison.csv"].decode()
    assert latex_text(r"\a{b} 5%_[") == r"\textbackslash{}a\{b\} 5\%\_{[}"


@pytest.mark.parametrize(
    ("engine", "name"), [("pdflatex", AWKWARD), ("pdflatex", "Γ-μέθοδος ω é"), ("xelatex", "生存模型 Γ-μέθοδος")]
)
def test_tex_sets_every_letter_of_the_tables(engine, name, tmp_path):
    if not shutil.which(engine):
        pytest.skip(f"no {engine} on PATH")
    body = export_files(everything(name))["comparison.tex"].decode()
    [packages] = set(re.findall(r"^% Needs (\S+)", body, re.MULTILINE))
    paper = f"\\documentclass{{article}}{packages}\\begin{{document}}\n{body}\\ref{{tab:lower-bounds}}\\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
    assert subprocess.run([engine, "-halt-on-error", "paper"], cwd=tmp_path, input=b"").returncode == 0
    assert b"Missing character" not in (tmp_path / "paper.log").read_bytes()


def test_a_study_without_sharpness_exports_an_empty_table():
    assert export_files(results(rate())) == {"comparison.csv": b"method,scenario,replicates\n"}
