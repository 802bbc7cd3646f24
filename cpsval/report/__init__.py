"""Reports, made from stored results alone: HTML, Markdown, CSV and JUnit XML."""

from pathlib import Path
from typing import TYPE_CHECKING

from cpsval.report.formats.checks_csv import render_csv
from cpsval.report.formats.junit import render_junit
from cpsval.report.formats.redaction import without_paths
from cpsval.study.results import Results
from cpsval.study.store.folder import AUDIT_KEY, REPORT_NAMES, claim_folder, read_stored, write_files
from cpsval.study.store.results_file import parse_results, save_beside

if TYPE_CHECKING:
    from cpsval.audit.results import AuditResults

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
        results = _stored_audit(folder) if audit else parse_results(read_stored(folder), Results)
        write_files(folder, {**report_files(results), **(export_files(results) if export else {})}, audit=audit)


# The imports below come late, so that a study does not load the audit, and only exports load matplotlib.


def _stored_audit(folder: Path) -> "AuditResults":
    from cpsval.audit.results import AuditResults

    return parse_results(read_stored(folder), AuditResults)


def report_files(results: "Results | AuditResults") -> dict[str, str]:
    """Each file's name and text."""
    if isinstance(results, Results):
        from cpsval.report.study.page import render_html, render_markdown

        study = without_paths(results)
        texts = [render(study) for render in (render_html, render_markdown, render_csv, render_junit)]
    else:
        from cpsval.report.audit import page

        audit = without_paths(results)
        texts = [
            render(audit) for render in (page.render_html, page.render_markdown, page.render_csv, page.render_junit)
        ]
    return dict(zip(REPORT_NAMES, texts, strict=True))


def export_files(results: "Results | AuditResults") -> dict[str, bytes]:
    if isinstance(results, Results):
        from cpsval.report.study.exports import export_files as study_exports

        files = study_exports(results)
    else:
        from cpsval.report.audit.exports import export_files as audit_exports

        files = audit_exports(results)
    return {f"exports/{name}": content for name, content in files.items()}
