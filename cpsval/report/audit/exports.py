"""An audit's table, figures and methods paragraph, as files for a paper."""

from cpsval.audit.results import AuditResults
from cpsval.audit.sentences import measure_rows, when
from cpsval.report.audit.measures import measure_table, methods_paragraph
from cpsval.report.audit.plots import audit_plots
from cpsval.report.formats.escaping import printable
from cpsval.report.formats.tables import csv_table, latex_table
from cpsval.report.plots.files import plot_files


def export_files(results: AuditResults) -> dict[str, bytes]:
    """Results of format 1 have no horizon, and so only a figure."""
    files: dict[str, bytes] = {}
    for stem, plot in audit_plots(results).items():
        files |= plot_files(plot, stem)
    if not results.models:
        return files
    rows, (header, table) = measure_rows(results), measure_table(results)
    texts = {
        "measures.csv": csv_table(list(rows[0]), (row.values() for row in rows)),
        "measures.tex": latex_table(f"Performance {when(results)}, with 95% intervals.", header, table.values()),
        "methods.txt": printable(methods_paragraph(results)) + "\n",
    }
    return files | {name: text.encode() for name, text in texts.items()}
