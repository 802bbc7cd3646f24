"""The Mondrian paper's four figures, from the first split under synthetic censoring."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from simulations.papers.cache import Arrays
from simulations.papers.flc_protocol import PLOT_TIMES

_BARS = 20
_INK, _UNIFORM = "#1f5fa8", {"color": "#c0392b", "linestyle": "--", "linewidth": 1}


def _curves(axes: Any, seen: Arrays) -> None:
    axes.plot(PLOT_TIMES, 1 - seen["curves"].T, color=_INK, linewidth=0.6, alpha=0.5)
    axes.set(xlabel="Days", ylabel="P(event by then)", ylim=(0, 1.02))


def _histogram(axes: Any, seen: Arrays) -> None:
    axes.hist(1 - seen["p_value"], _BARS, (0, 1), color=_INK)
    axes.axhline(len(seen["p_value"]) / _BARS, **_UNIFORM)
    axes.set(xlabel="p-value", ylabel="Test rows")


def _cumulative(axes: Any, seen: Arrays) -> None:
    axes.ecdf(1 - seen["p_value"], color=_INK)
    axes.plot([0, 1], [0, 1], **_UNIFORM)
    axes.set(xlabel="p-value", ylabel="Share at or below")


def draw_figures(systems: dict[str, Arrays], event: Any, folder: Path) -> None:
    p_value = systems["KME"]["p_value"]
    by_censoring = {
        "KME, uncensored": {"p_value": p_value[event]},
        "KME, censored": {"p_value": p_value[np.invert(event)]},
    }
    figures = ((_curves, systems), (_histogram, systems), (_cumulative, systems), (_cumulative, by_censoring))
    for number, (draw, panels) in enumerate(figures, 1):
        figure = Figure((2.2 * len(panels) + 0.4, 2.4), layout="constrained")
        row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
        for axes, (title, seen) in zip(row, panels.items(), strict=True):
            draw(axes, seen)
            axes.set_title(title)
            axes.label_outer()
        figure.savefig(folder / f"figure-{number}.png", dpi=75)
