import csv
import io
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from cpsval.report.formats.escaping import latex_text
from cpsval.report.study.exports import export_files
from tests.report.examples import everything, rate, results, sharpness

AWKWARD = r"=$x^$ \input{a} 50% & <b>_[1]"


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
    assert r"easy & 0.899 $\pm$ 0.002 & 0.800 $\pm$ 0.002 $\dagger$ \\" in lines
    assert r"s & -- & 1.000 $\pm$ 0.002 \\" in lines
    assert r"easy & 2.000 $\pm$ 0.002 \\" in lines


def test_users_words_stay_text_in_every_file(tmp_path):
    files = export_files(everything(AWKWARD))
    for name in ("comparison.svg", "sweep-1.svg"):
        assert AWKWARD in set(ElementTree.fromstring(files[name]).itertext())
    assert files["comparison.pdf"].startswith(b"%PDF")
    assert f"'{AWKWARD}," in files["comparison.csv"].decode()
    assert latex_text(r"\a{b} 5%_[") == r"\textbackslash{}a\{b\} 5\%\_{[}"
    if not shutil.which("pdflatex"):
        pytest.skip("no pdflatex on PATH")
    body = files["comparison.tex"].decode()
    start = r"\documentclass{article}\usepackage{booktabs,adjustbox}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{start}\n{body}\\end{{document}}", encoding="utf-8")
    assert subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, input=b"").returncode == 0


def test_a_study_without_sharpness_exports_an_empty_table():
    assert export_files(results(rate())) == {"comparison.csv": b"method,scenario,replicates\n"}
