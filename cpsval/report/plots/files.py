"""Plots as files for a paper. matplotlib loads slowly, so import this module only where files are asked for."""

import io
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from cpsval.report.formats.escaping import printable
from cpsval.report.plots.plot import BAR_SHARE, MOST_SERIES, Plot

COLOURS = ("#0b6bb5", "#c75300", "#00875f", "#a8508a", "#8a7400", "#555555")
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


@matplotlib.rc_context(PAPER_STYLE)
def plot_files(plot: Plot, stem: str) -> dict[str, bytes]:
    """`stem.svg` and `stem.pdf` of a plot, with their contents."""
    figure = Figure((4.8, 4.6 if plot.tall else 3.6), layout="constrained")
    axes, keys = figure.subplots(), []
    for number, series in enumerate(plot.series):
        look = (number if series.look is None else series.look) % MOST_SERIES
        colour, points = COLOURS[look], series.style == "points"
        if len(series.low) and points:
            axes.vlines(series.x, series.low, series.high, color=colour)
        elif len(series.low):
            axes.fill_between(series.x, series.low, series.high, color=colour, alpha=0.2, linewidth=0)
        joined, marker = "-" if not points or len(series.x) > 2 else "", MARKERS[look] if points else ""
        [line] = axes.plot(series.x, series.y, linestyle=joined, color=colour, marker=marker, markersize=4)
        if series.label:
            keys.append((line, printable(series.label)))
    if plot.reference is not None:
        axes.axhline(plot.reference, color="grey", linewidth=0.8)
    for limit in plot.limits:
        axes.axhline(limit, color="firebrick", linewidth=0.8, linestyle="--")
    if plot.diagonal:
        axes.axline((0, 0), slope=1, color="grey", linewidth=0.8, linestyle="--")
    if plot.bars:
        lows, highs, counts = zip(*plot.bars, strict=True)
        heights, frame = [BAR_SHARE * count / max(counts) for count in counts], axes.get_xaxis_transform()
        axes.fill_between([*lows, highs[-1]], [*heights, 0], step="post", color="0.8", transform=frame, zorder=0)
    for mark in plot.marks:
        axes.plot(*mark, "o", color="black", fillstyle="none")
    for axis, spec in ((axes.xaxis, plot.x), (axes.yaxis, plot.y)):
        axis.set_label_text(printable(spec.label))
        if spec.ticks:
            axis.set_ticks([at for at, _ in spec.ticks], [printable(label) for _, label in spec.ticks])
    if keys:
        axes.legend(*zip(*keys, strict=True), frameon=False)
    return figure_files(figure, stem)
