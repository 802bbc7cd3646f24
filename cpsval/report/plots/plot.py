"""What a plot shows, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

COLOURS = ("#0b6bb5", "#c75300", "#00875f", "#a8508a", "#8a7400", "#555555")  # on paper
# Beyond this many series in a plot, their looks repeat.
MOST_SERIES = len(COLOURS)
BAR_SHARE = 0.14  # of a plot's height, for its highest bar


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: Sequence[tuple[float, str]] = ()  # positions and their labels; by default round numbers that span the data
    log: bool = False  # every value must then be positive


@dataclass(frozen=True)
class Series:
    """Intervals, if given, are a shaded band around a "line", and error bars on "points"."""

    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()
    label: str = ""  # for the legend
    style: Literal["line", "points", "scatter"] = "line"  # "points" are joined, if there are three or more
    look: int | None = None  # which colour and marker; by default, its place in the plot


@dataclass(frozen=True)
class Plot:
    title: str  # read out in place of the picture
    x: Axis
    y: Axis
    series: Sequence[Series]
    reference: float | None = None  # a solid line at this y
    limits: Sequence[float] = ()  # dashed lines at these y
    marks: Sequence[tuple[float, float]] = ()  # points to ring
    diagonal: bool = False  # a dashed line on which y equals x, for axes with the same ticks
    bars: Sequence[tuple[float, float, float]] = ()  # a histogram along the x axis: each bar's edges and count
    tall: bool = False
    # A forest plot: x runs down the page with a row for each of its ticks, and y and its intervals run across.
    sideways: bool = False
