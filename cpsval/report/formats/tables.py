"""Tables for a paper, as CSV and as LaTeX."""

import csv
import io
from collections.abc import Iterable, Sequence

from cpsval.report.formats.escaping import csv_cell, latex_text


def csv_table(header: Sequence[object], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(csv_cell, row) for row in (header, *rows))
    return text.getvalue()


def latex_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table that needs the packages booktabs and adjustbox. Its first column is set left, and the rest right."""
    first, *others = (" & ".join(map(latex_text, row)) + r" \\" for row in (header, *rows))
    lines = [
        r"% Needs \usepackage{booktabs,adjustbox}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(caption)}}}",
        r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.9\textheight}",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        *(r"\toprule", first, r"\midrule", *others, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{adjustbox}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
