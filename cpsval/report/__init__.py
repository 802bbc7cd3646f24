"""Reports, made from stored results alone: HTML, Markdown, CSV and JUnit XML."""

from importlib import import_module
from pathlib import Path

from cpsval.core.files import write_atomically
from cpsval.report.formats.checks_csv import render_csv
from cpsval.report.formats.junit import render_junit
from cpsval.report.formats.redaction import without_paths
from cpsval.study.results import Results
from cpsval.study.store.folder import AUDIT_KEY, REPORT_NAMES, claim_folder, read_stored
from cpsval.study.store.results_file import parse_results

__all__ = ["rewrite_report", "write_report"]


def write_report(results: Results, folder: str | Path) -> None:
    """Write `report.html`, `summary.md`, `checks.csv` and `junit.xml`. The caller holds the folder's lock."""
    pages = import_module("cpsval.report.audit.page" if hasattr(results, AUDIT_KEY) else "cpsval.report.study.page")
    shown = without_paths(results)
    # Everything is rendered before anything is written, so that an error leaves the old files as a set.
    texts = [render(shown) for render in (pages.render_html, pages.render_markdown, render_csv, render_junit)]
    for name, text in zip(REPORT_NAMES, texts, strict=True):
        write_atomically(Path(folder) / name, text)


def rewrite_report(folder: str | Path) -> None:
    """Write the reports again from the `results.json` in `folder`."""
    folder = Path(folder)
    audit = AUDIT_KEY in read_stored(folder)  # refuses a wrong folder before the lock would create it
    with claim_folder(folder, audit=audit):
        kind = import_module("cpsval.audit.results").AuditResults if audit else Results
        write_report(parse_results(read_stored(folder), kind), folder)
