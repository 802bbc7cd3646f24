"""python -m simulations.concepts_figure: the picture of docs/concepts.md."""

from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from cpsval.report.plots.plot import COLOURS
from simulations.figures import PAPER_STYLE, figure_files

_LIVES, _WATCHED = [2.1, 6.5, 3.4, 8.2, 1.2, 7.1, 4.6, 5.8], [5, 4, 6, 2.5, 3, 6, 6, 1.6]


@matplotlib.rc_context(PAPER_STYLE)
def main() -> None:
    figure = Figure((8, 2.8), layout="constrained")
    rows, curve = figure.subplots(1, 2)
    for pump, (life, watched) in enumerate(zip(_LIVES, _WATCHED, strict=True)):
        seen = life <= watched
        rows.plot([0, min(life, watched)], [pump, pump], color=COLOURS[0])
        rows.plot([min(life, watched), life], [pump, pump], ":", color="grey")
        rows.plot(life, pump, "x", color=COLOURS[1] if seen else "grey")
        rows.plot([] if seen else [watched], [] if seen else [pump], "o", color=COLOURS[0], markerfacecolor="white")
    rows.set(title="× failure    ○ censored    grey: never seen", xlabel="Years", ylabel="Pumps", yticks=[])
    years, bound = np.linspace(0, 9, 200), 5 * np.sqrt(-np.log(0.9))
    curve.plot(years, np.exp(-((years / 5) ** 2)), color=COLOURS[0])
    curve.plot([0, bound, bound], [0.9, 0.9, 0], "--", color=COLOURS[1])
    curve.text(bound + 0.15, 0.05, "90% lower bound", color=COLOURS[1])
    curve.set(
        title="One pump's survival curve",
        xlabel="Years",
        ylabel="Chance that it still runs",
        xlim=(0, 9),
        ylim=(0, 1.02),
    )
    Path("docs/concepts.svg").write_bytes(figure_files(figure, "concepts")["concepts.svg"])


if __name__ == "__main__":
    main()
