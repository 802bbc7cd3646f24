import csv
import io
import json
import re
from typing import ClassVar
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from cpsval.core.errors import InputError
from cpsval.report import rewrite_report, write_report
from cpsval.report.formats.checks_csv import render_csv
from cpsval.report.formats.escaping import markdown_code, markdown_text
from cpsval.report.formats.junit import render_junit
from cpsval.report.formats.redaction import without_paths
from cpsval.report.study.page import render_html, render_markdown
from cpsval.study import load_study, run_study
from cpsval.study.records import MethodInfo
from cpsval.study.results import Results
from cpsval.study.store.folder import REPORT_NAMES, claim_folder
from cpsval.study.store.results_file import save_results
from tests.report.examples import everything, lacking, raising, rate, results, sample

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
BREACH = MethodInfo(name="broken", description="", contract=["It changes its input."])
ENDINGS = [
    (results(rate(), rate(scenario="hard", gap=0.2, expected=None), lacking("calibration")), 0, "All as expected."),
    (results(rate(verdict="inconclusive", expected=None)), 0, "No check has an expectation."),
    (results(), 0, "No check has an expectation."),
    (results(rate(gap=0.2)), 1, "An expectation failed."),
    (results(rate(expected="violated")), 1, "An expectation failed."),
    (results(raising("\x1b[31m\x00\ufffe]]>", expected=None)), 1, "An expectation failed."),
    (results(lacking("calibration", expected="holds")), 1, "An expectation failed."),
    (results(rate(), methods=[BREACH]), 1, "A method breaks the plug-in contract."),
    (
        results(rate(gap=0.2), complete=False),
        1,
        "An expectation failed. The run is also incomplete. The time budget stopped the run.",
    ),
    (results(rate(verdict="inconclusive")), 3, "Inconclusive."),
    (results(rate(), complete=False), 3, "Incomplete. The time budget stopped the run."),
    (results(rate(), complete=False, halted="It hung in replicate 3."), 3, "Incomplete. It hung in replicate 3."),
    (results(rate(), methods=[MethodInfo(name="good", description="", vacuous=["All 0."])]), 1, "A method is vacuous."),
]


def written(folder):
    return {name: (folder / name).read_text(encoding="utf-8") for name in REPORT_NAMES}


@pytest.mark.parametrize(("example", "status", "conclusion"), ENDINGS)
def test_every_format_agrees_with_the_exit_status(example, status, conclusion):
    assert example.exit_status == status
    root = ElementTree.fromstring(render_junit(example).encode())
    assert int(root.get("failures")) == len(root.findall(".//failure"))
    assert "skipped" not in root.attrib
    assert (root.get("failures") != "0") == (status != 0)
    for page, heading in ((render_html(example), "<strong>{}</strong>"), (render_markdown(example), "**{}**")):
        assert heading.format(conclusion) in page
        assert f"Exit status {status}." in page


def test_junit_follows_results_that_set_their_own_exit_status():
    class Ungated(Results):
        exit_status: ClassVar[int] = 0

    example = Ungated(**dict(results(rate(gap=0.2))))
    assert ElementTree.fromstring(render_junit(example).encode()).get("failures") == "0"


def test_junit_skips_what_only_describes_and_spells_out_control_characters():
    root = ElementTree.fromstring(render_junit(results(rate(expected=None), raising("a\x00b", scenario="s"))).encode())
    suite = root.find("testsuite[@name='good']")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert "a\\x00b\n  cpsval replay DIR --method good --scenario s" in suite.find("testcase/failure").text


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-2", "@SUM(A1)", "\t=1", " =1"])
def test_csv_defuses_formulas_and_keeps_numbers(name):
    [row] = csv.DictReader(io.StringIO(render_csv(results(rate(name, 'a,"b"\nc', gap=-0.25)))))
    assert (row["method"], row["scenario"]) == (f"'{name}", 'a,"b"\nc')
    numbers = [float(row[column]) for column in ("estimate", "low", "high", "worst_level", "replicates")]
    assert numbers == [-0.25, -0.252, -0.248, 0.5, 4096]


def test_csv_has_a_row_for_each_check_with_its_incident():
    example = results(rate(expected=None), sample("control", counterexample="It rises.", expected="violated"))
    rows = csv.DictReader(io.StringIO(render_csv(example)))
    assert [(row["control"], row["outcome"], row["incident"], row["low"]) for row in rows] == [
        ("False", "described", "", "-0.001"),
        ("True", "met", "It rises.", ""),
    ]


@pytest.mark.parametrize(
    "text", ["<img src=x>", "[a](b)", "*a* _b_ ~~c~~", "a|b", "`a` ``b", "# a", "- a", "12. a", "&amp;", "a\\", "a_b_c"]
)
def test_markdown_shows_text_as_it_is(text):
    for escaped, kind in [(markdown_text(text), "text"), (markdown_code(text), "code_inline")]:
        opening, inline, _ = MARKDOWN.parse(str(escaped))
        assert opening.type == "paragraph_open"
        assert [(child.type, child.content) for child in inline.children] == [(kind, text)]


def test_users_words_add_no_markup_to_the_summary():
    def tags(name):
        return re.findall(r"<(\w+)", MARKDOWN.render(render_markdown(everything(name))))

    assert tags("`<b>*a*|[b](c)\n\n# d") == tags("plain")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("No such file: '/home/ann/My Data/x.csv'", "No such file: '…/x.csv'"),
        ('File "C:\\Users\\ann\\m.py", line 3', 'File "…/m.py", line 3'),
        ("path=~/study/x.csv and (/opt/é/lib.so)", "path=…/x.csv and (…/lib.so)"),
        ("shape 1 / sigma, p is 1/2 and/or 3/4, https://example.org/a/b", None),
    ],
)
def test_paths_are_cut_to_their_last_part(message, shown):
    assert without_paths(results(raising(message))).checks[0].failure.message == (shown or message)


def test_no_file_shows_a_folder_of_the_machine(tmp_path):
    path = "/home/ann/work/method.py"
    method = MethodInfo(name="other", description=f"Options: file = {path}.", contract=[f"{path} is wrong."])
    write_report(results(raising(f"OSError: {path}"), methods=[method], study={"use": path}), tmp_path)
    for text in written(tmp_path).values():
        assert "method.py" in text
        assert "ann/" not in text


def test_rewriting_gives_the_same_files(tmp_path):
    save_results(everything(), tmp_path)
    write_report(everything(), tmp_path)
    before = written(tmp_path)
    (tmp_path / "report.html").unlink()
    rewrite_report(tmp_path)
    assert written(tmp_path) == before


def test_rewriting_refuses_a_missing_foreign_or_busy_folder(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        rewrite_report(tmp_path / "missing")
    (tmp_path / "results.json").write_text(json.dumps({"mine": 1}))
    with pytest.raises(InputError, match="not written by cpsval"):
        rewrite_report(tmp_path)
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["results.json"]
    (tmp_path / "results.json").unlink()
    save_results(everything(), tmp_path)
    with claim_folder(tmp_path), pytest.raises(InputError, match="Another cpsval run"):
        rewrite_report(tmp_path)


@pytest.mark.compiled
def test_a_real_run_is_reported(tmp_path):
    run = run_study(load_study("quick"), out=tmp_path, on_results=write_report)
    files = written(tmp_path)
    controls = sum(method.control for method in run.methods)
    assert f"Negative controls: {controls} of {controls} are caught." in files["summary.md"]
    assert len(re.findall(r'id="check-\d+"', files["report.html"])) == len(run.checks)
