"""Reports, made from stored results alone: HTML, Markdown, CSV and JUnit XML."""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from cpsval.report.formats.checks_csv import render_csv
from cpsval.report.formats.junit import render_junit
from cpsval.report.formats.redaction import without_paths
from cpsval.study.records import Record
from cpsval.study.results import Results
from cpsval.study.store.folder import AUDIT_KEY, REPORT_NAMES, claim_folder, read_stored, write_files
from cpsval.study.store.results_file import parse_results, save_beside

__all__ = ["rewrite_report", "write_exports", "write_report"]


def write_report(results: Results, folder: str | Path) -> None:
    """Write `report.html`, `summary.md`, `checks.csv` and `junit.xml`: all of them or, after an error, none.

    Parameters
    ----------
    results : Results
        From `run_study` or `load_results`. They are stored beside the report, as `results.json`.
    folder : str or Path
        It is created if need be. The files of an earlier study in it are replaced. A folder is refused if it holds an
        audit, or a file of the same name that cpsval did not write, or if another run is writing to it.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> from cpsval.study import load_study, run_study
    >>> study = load_study({"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}]}, max_replicates=8, claims=[])
    >>> folder = Path(mkdtemp())
    >>> write_report(run_study(study), folder)
    >>> (folder / "report.html").exists()
    True
    """
    save_beside(results, Path(folder), report_files(results))


def write_exports(results: Results, folder: str | Path) -> None:
    """Write a study's tables (CSV, LaTeX) and figures (SVG, PDF) for a paper, to the subfolder `exports`.

    Parameters
    ----------
    results : Results
        From `run_study` or `load_results`.
    folder : str or Path
        As for `write_report`. The next study that is written there removes these exports, so none goes stale.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> from cpsval.study import load_study, run_study
    >>> study = load_study({"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}]}, max_replicates=8, claims=[])
    >>> folder = Path(mkdtemp())
    >>> write_exports(run_study(study), folder)
    >>> (folder / "exports" / "comparison.tex").exists()
    True
    """
    save_beside(results, Path(folder), export_files(results))


def rewrite_report(folder: str | Path, *, export: bool = False) -> None:
    """Write the report again from the stored results of a study or an audit, as `cpsval report` does.

    Parameters
    ----------
    folder : str or Path
        One that holds a `results.json`, which is left as it is.
    export : bool, default False
        Whether to write a study's tables and figures too. See `write_exports`.

    Examples
    --------
    >>> from tempfile import mkdtemp
    >>> from cpsval.study import load_study, run_study
    >>> study = load_study({"methods": ["mondrian_cps"], "scenarios": [{"name": "easy"}]}, max_replicates=8, claims=[])
    >>> folder = Path(mkdtemp())
    >>> _ = run_study(study, out=folder)
    >>> rewrite_report(folder)
    >>> (folder / "report.html").exists()
    True
    """
    folder = Path(folder)
    audit = AUDIT_KEY in read_stored(folder)  # refuses a wrong folder before the lock would create it
    with claim_folder(folder, audit=audit):
        kind = import_module("cpsval.audit.results").AuditResults if audit else Results
        results = parse_results(read_stored(folder), kind)
        write_files(folder, {**report_files(results), **(export_files(results) if export else {})}, audit=audit)


def report_files(results: Record) -> dict[str, str]:
    """Each file's name and text."""
    pages = _module_for(results, "page")
    lists = (render_csv, render_junit) if isinstance(results, Results) else (pages.render_csv, pages.render_junit)
    shown: Any = without_paths(results)
    renderers = (pages.render_html, pages.render_markdown, *lists)
    return {name: render(shown) for name, render in zip(REPORT_NAMES, renderers, strict=True)}


def export_files(results: Record) -> dict[str, bytes]:
    exports = _module_for(results, "exports")
    return {f"exports/{name}": content for name, content in exports.export_files(results).items()}


def _module_for(results: Record, name: str) -> ModuleType:
    """The audit's or the study's module of this name. It is imported late, since matplotlib is slow to import."""
    return import_module(f"cpsval.report.{'audit' if hasattr(results, AUDIT_KEY) else 'study'}.{name}")
