"""Figures drawn with matplotlib, in the looks of the plots. It loads slowly, so a report does without."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure

MARKERS = "os^Dvx"
# Users' text is never read as a formula, text stays editable, and the same figure gives the same bytes.
PAPER_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cpsval",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_NO_DATE = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}


def figure_files(figure: Figure, stem: str) -> dict[str, bytes]:
    """`stem.svg` and `stem.pdf`, with their contents. Build the figure under `PAPER_STYLE`."""
    files = {}
    for suffix, metadata in _NO_DATE.items():
        with matplotlib.rc_context(PAPER_STYLE), io.BytesIO() as file:
            figure.savefig(file, format=suffix, metadata=metadata)
            files[f"{stem}.{suffix}"] = file.getvalue()
    return files
