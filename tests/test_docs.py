"""The README and the docs work as they are written."""

import re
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


@pytest.mark.compiled
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)
    tests = [function for name, function in names.items() if name.startswith("test_")]
    for test in tests:
        test()
    assert len(names) > 2


def test_the_example_study_can_be_planned(tmp_path):
    (tmp_path / "study.toml").write_text("\n".join(blocks(ROOT / "docs" / "studies.md", "toml")), encoding="utf-8")
    assert Plan(load_study(tmp_path / "study.toml")).checks


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [("claims.md", [*CLAIMS, *FACTS]), ("studies.md", [*Study.model_fields]), ("claims.md", method_names())],
)
def test_every_name_is_documented(page, names):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    assert [name for name in names if not re.search(rf"`\[*{name}\]*`", text)] == []
