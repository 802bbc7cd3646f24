"""Tables for a paper, as CSV and as LaTeX."""

import csv
import io
from collections.abc import Iterable, Sequence
from unicodedata import east_asian_width

from cpsval.report.formats.escaping import csv_cell, latex_text


def csv_table(header: Sequence[object], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(csv_cell, row) for row in (header, *rows))
    return text.getvalue()


def latex_table(
    caption: str,
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    label: str = "measures",
    groups: Sequence[str] = (),
) -> str:
    """Its first column is set left, and the rest right. `groups` head equal runs of those. It is `tab:label`."""
    first, *others = (" & ".join(map(latex_text, row)) + r" \\" for row in (header, *rows))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{latex_text(caption)}}}",
        rf"\label{{tab:{label}}}",
        r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.9\textheight}",
        rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
        r"\toprule",
        *_group_headings(groups, len(header) - 1),
        *(first, r"\midrule", *others, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{adjustbox}",
        r"\end{table}",
    ]
    table = "\n".join(lines) + "\n"
    if any(east_asian_width(letter) in "WF" for letter in table):
        return "% Needs \\usepackage{booktabs,adjustbox,ctex} and XeLaTeX\n" + table
    return "% Needs \\usepackage{booktabs,adjustbox}\n" + table


def _group_headings(groups: Sequence[str], columns: int) -> list[str]:
    if not groups:
        return []
    width = columns // len(groups)
    names = "".join(rf" & \multicolumn{{{width}}}{{c}}{{{latex_text(group)}}}" for group in groups)
    rules = (rf"\cmidrule(lr){{{start}-{start + width - 1}}}" for start in range(2, columns + 2, width))
    return [names + r" \\", "".join(rules)]
