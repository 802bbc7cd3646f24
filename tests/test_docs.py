"""The README and the docs work as they are written."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

from cpsval.checks import CLAIMS
from cpsval.core.assumptions import FACTS
from cpsval.methods.registry import method_names
from cpsval.study import load_study
from cpsval.study.plan import Plan
from cpsval.study.spec import Study

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def run_examples(page):
    """An example fails by raising, by its own assertions, or by a test that it defines."""
    names = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    for name, function in list(names.items()):
        if name.startswith("test_"):
            function()


@pytest.mark.compiled
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page)


@pytest.mark.parametrize("wrong", ["import cpsval\ncpsval.no_such_name", "def test_it():\n    assert False"])
def test_a_wrong_example_is_caught(wrong, tmp_path):
    (tmp_path / "page.md").write_text(f"```python\n{wrong}\n```\n", encoding="utf-8")
    with pytest.raises((AttributeError, AssertionError)):
        run_examples(tmp_path / "page.md")


def test_the_example_study_can_be_planned(tmp_path):
    (tmp_path / "study.toml").write_text("\n".join(blocks(ROOT / "docs" / "studies.md", "toml")), encoding="utf-8")
    assert Plan(load_study(tmp_path / "study.toml")).checks


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)# ]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


FIGURE = r"([−+-]?\d+(?:\.\d+)?)[%×]? ± (\d+(?:\.\d+)?)"
CITATION = r'\[([^\]]*±[^\]]*)\]\(([^ )#]+)\S* "([^"]+)"\)'


def figures(text):
    """Each "estimate ± error" as a pair of strings. A sign is left to the sentence: a loss may be told as a gain."""
    return [(value.lstrip("−+-"), error) for value, error in re.findall(FIGURE, re.sub(r"(?<=\d),(?=\d{3})", "", text))]


def rounds_to(copy, original):
    return abs(float(copy) - float(original)) <= 0.5001 * 10 ** -len(copy.partition(".")[2])


def rows_of(report):
    """Each line, after the headings above it."""
    headings = []
    for line in report.read_text(encoding="utf-8").replace("\\", "").splitlines():
        if depth := len(line) - len(line.lstrip("#")):
            headings = [*headings[: depth - 1], line]
        yield " ".join([*headings, line]), line


def unreported(text, folder):
    """A figure must be a link to its report, with a title that picks out its one row: `[1 ± 2](report.md "a; b")`."""
    text = " ".join(re.sub(r"^```.*?^```", "", text, flags=re.DOTALL | re.MULTILINE).split())
    missing = figures(re.sub(CITATION, "", text))
    for words, target, title in re.findall(CITATION, text):
        pieces = [re.compile(rf"(?<!\w){re.escape(piece)}(?!\w)") for piece in title.split("; ")]
        rows = [line for place, line in rows_of(folder / target) if all(piece.search(place) for piece in pieces)]
        rows = [row for row in rows if figures(row)]
        measured = figures(rows[0]) if len(rows) == 1 else []
        missing += [own for own in figures(words) if not any(all(map(rounds_to, own, one)) for one in measured)]
    return missing


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_copied_figures_are_in_their_own_row_of_their_own_report(page):
    assert unreported(page.read_text(encoding="utf-8"), page.parent) == []


def test_the_readmes_speeds_are_in_the_benchmarks():
    copied, measured = (
        set(re.findall(r"\d[\d,.]*(?:×| (?:[µm]?s|MB)\b)", (ROOT / path).read_text(encoding="utf-8")))
        for path in ("README.md", "reports/benchmarks.md")
    )
    assert copied
    assert copied - measured == set()


@pytest.mark.parametrize(
    ("quoted", "passes"),
    [
        ('[0.92 ± 0.01](report.md "Small; cox")', True),
        ('[0.88 ± 0.01](report.md "Small; cox")', False),  # another row's
        ('[0.95 ± 0.01](report.md "Small; cox")', False),  # another table's
        ('[0.92 ± 0.01](report.md "cox")', False),  # two rows fit
        ("0.92 ± 0.01", False),
    ],
)
def test_a_figure_from_elsewhere_is_caught(quoted, passes, tmp_path):
    report = "# Small\n| cox | 0.921 ± 0.010 |\n| cox_2 | 0.880 ± 0.010 |\n# Large\n| cox | 0.950 ± 0.010 |\n"
    (tmp_path / "report.md").write_text(report, encoding="utf-8")
    assert (unreported(f"It covers {quoted}.", tmp_path) == []) == passes


@pytest.mark.parametrize(
    ("page", "names"),
    [("claims.md", [*CLAIMS, *FACTS]), ("studies.md", [*Study.model_fields]), ("claims.md", method_names())],
)
def test_every_name_is_documented(page, names):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert [name for name in names if not re.search(rf"`\[*{name}\]*`", text)] == []


def test_the_manual_lists_every_page():
    listed = set((ROOT / "docs" / "index.md").read_text(encoding="utf-8").split())
    assert {page.stem for page in PAGES} - listed == {"README", "index"}


def public_names():
    """By their full names, as docs/reference.md asks for them."""
    text = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    for place, members in re.findall(r"automodule:: (\S+)\n +:members:(.*)", text):
        module = import_module(place)
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == place]
        for name in members.split() or getattr(module, "__all__", own):
            if not name.startswith("_"):
                yield f"{place}.{name}", getattr(module, name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_reference_has_every_name_that_an_example_uses(page):
    code, known = "\n".join(blocks(page, "python")), {name for name, _ in public_names()}
    used = {f"cpsval.{name}" for name in re.findall(r"(?<!from )(?<!import )\bcpsval\.((?:metrics\.)?\w+)", code)}
    used |= {f"cpsval.metrics.{name}" for name in re.findall(r"(?<![.\w])metrics\.(\w+)", code)}
    for module, names in re.findall(r"from (cpsval\S*) import (.*)", code):
        used |= {f"{module}.{name.strip()}" for name in names.split(",")}
    assert used - known - {"cpsval.audit.audit_cohort"} == set()  # that one is listed as cpsval.audit_cohort


def test_every_public_function_teaches():
    lacking = []
    for name, value in public_names():
        text = inspect.getdoc(value) or ""
        if inspect.isfunction(value):
            signature = inspect.signature(value)
            lacking += [
                f"{name}({one})" for one in signature.parameters if not re.search(rf"^[\w, *]*\b{one}\b", text, re.M)
            ]
            sections = ["Examples", *["Returns"] * (signature.return_annotation is not None)]
            lacking += [f"{name}: {section}" for section in sections if f"{section}\n---" not in text]
        elif inspect.isclass(value) and hasattr(value, "fit") and ">>>" not in text:
            lacking.append(f"{name}: Examples")
    assert lacking == []
