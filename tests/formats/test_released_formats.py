"""Files as each released format wrote them. They are never edited: a new format adds a folder and a migration."""

import json
import shutil
from pathlib import Path

import pytest

from cpsval.audit.results import AuditResults
from cpsval.report import rewrite_report
from cpsval.study import load_results, load_study
from cpsval.study.plan import Plan
from cpsval.study.results import Results
from cpsval.study.store.results_file import parse_results

HERE = Path(__file__).parent
FORMATS = sorted(HERE.glob("[0-9]"))


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
@pytest.mark.parametrize(("name", "kind"), [("study", Results), ("audit", AuditResults)])
def test_results_open_whole_and_give_a_report(folder, name, kind, tmp_path):
    stored = json.loads((folder / name / "results.json").read_text(encoding="utf-8"))
    opened = parse_results(stored, kind).model_dump(mode="json", exclude_unset=True)
    if kind is AuditResults and stored["format"] == 1:
        assert (opened.pop("horizon"), opened.pop("models"), opened.pop("twin_design")["replicates"]) == (None, [], 64)
        opened |= opened.pop("format_1_twin") | {"format": 1}
    assert opened == stored
    shutil.copy(folder / name / "results.json", tmp_path)
    rewrite_report(tmp_path)
    assert len((tmp_path / "checks.csv").read_text(encoding="utf-8").splitlines()) == len(stored["checks"]) + 1


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_study_file_still_plans_the_checks_that_it_had(folder):
    results = load_results(folder / "study")
    assert load_study(folder / "study.toml") == load_study(results.study)
    planned = [(check.method, check.scenario, check.claim.name) for check in Plan(load_study(results.study)).checks]
    assert planned == [(check.method, check.scenario, check.claim) for check in results.checks]
