"""Where each line and label of a plot goes. The page, the SVG file and the PDF file all draw this one picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from cpsval.report.plots.plot import BAR_SHARE, MOST_SERIES, Axis, Plot, Series
from cpsval.study.numbers import brief

# Twice the size on screen, so that whole numbers are precise enough.
WIDTH = 680
_HEIGHT, _TALLER, _ROW = 286, 180, 34  # of the frame
_LEFT, _RIGHT, _TOP, _BELOW = 92, 650, 44, 70
_INSET, _DODGE = 22, 9
_LETTER, _LONGEST_ROW_LABEL, _LINE = 13, 22, 30

Point = tuple[int, int]
# Outlines around a point: a circle, which has none, a square, a triangle, a diamond, an inverted triangle and a cross.
MARKERS: tuple[list[Point], ...] = (
    [],
    [(-6, -6), (6, -6), (6, 6), (-6, 6)],
    [(0, -8), (7, 5), (-7, 5)],
    [(0, -8), (8, 0), (0, 8), (-8, 0)],
    [(0, 8), (7, -5), (-7, -5)],
    [(-6, -6), (6, 6), (0, 0), (6, -6), (-6, 6), (0, 0)],
)


class Shape(NamedTuple):
    kind: str  # its class in the stylesheet
    strokes: Sequence[Sequence[Point]]  # a "marker" or a "ring" is drawn around the first point of each
    look: int | None = None


class Label(NamedTuple):
    text: str
    x: int
    y: int
    anchor: Literal["start", "middle", "end", "upright"]


class Picture(NamedTuple):
    height: int
    shapes: list[Shape]
    labels: list[Label]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: int
    end: int
    log: bool = False

    def __call__(self, value: float) -> int:
        low, high, at = map(log10, (self.low, self.high, value)) if self.log else (self.low, self.high, value)
        return round(self.start + ((at - low) / (high - low) if high > low else 0.5) * (self.end - self.start))


def round_ticks(low: float, high: float) -> list[float]:
    """At most seven round numbers that span the range."""
    rough = (high - low or abs(high) or 1.0) / 5
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * (1 - 1e-9))
    return [step * count for count in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]


def log_ticks(low: float, high: float) -> list[float]:
    """Round numbers that span a positive range, about evenly on a log scale."""
    decades = log10(high / low)
    factors = (1, 1.25, 1.5, 2, 3, 5, 6.5, 8) if decades < 0.5 else (1, 2, 5) if decades < 1.7 else (1,)
    ticks = [factor * 10.0**power for power in range(floor(log10(low)), ceil(log10(high)) + 1) for factor in factors]
    first = max(tick for tick in ticks if tick <= low * (1 + 1e-9))
    last = min(tick for tick in ticks if tick >= high * (1 - 1e-9))
    return [tick for tick in ticks if first <= tick <= last]


def looks(plot: Plot) -> list[int]:
    return [(place if one.look is None else one.look) % MOST_SERIES for place, one in enumerate(plot.series)]


def lay_out(plot: Plot, *, paper: bool = False) -> Picture:
    """For `paper`, the picture holds its legend, and the label of the vertical axis stands upright."""
    reference = [] if plot.reference is None else [plot.reference]
    xs = [value for series in plot.series for value in series.x]
    ys = [value for one in plot.series for values in (one.y, one.low, one.high) for value in values]
    ys += [*reference, *plot.limits]
    x_ticks = _ticks(plot.x, xs)
    y_ticks = _ticks(plot.y, ys)
    xs += [at for at, _ in x_ticks]
    ys += [at for at, _ in y_ticks]
    side, side_ticks, foot, foot_ticks = (plot.y, y_ticks, plot.x, x_ticks)
    if plot.sideways:
        side, side_ticks, foot, foot_ticks = (plot.x, [(at, _cut(text)) for at, text in x_ticks], plot.y, y_ticks)
    upright = paper and not plot.sideways
    left = max(_LEFT, 10 + _LINE * upright + max(_LETTER * _length(text) for _, text in side_ticks))
    top = _TOP // 2 if upright else _TOP
    inset = _INSET * any(series.style != "line" for series in plot.series)
    if plot.sideways:
        bottom = top + 2 * inset + max(_ROW, 14 * len(plot.series) + 16) * (len(x_ticks) - 1)
        x = Scale(min(xs), max(xs), top + inset, bottom - inset)
        y = Scale(min(ys), max(ys), left, _RIGHT, plot.y.log)
    else:
        bottom = top + _HEIGHT + _TALLER * plot.tall
        x = Scale(min(xs), max(xs), left + inset, _RIGHT - inset, plot.x.log)
        y = Scale(min(ys), max(ys), bottom, top, plot.y.log)
    down, across = (x, y) if plot.sideways else (y, x)
    foot_ticks = _with_room(foot_ticks, across, plot.reference if plot.sideways else None)

    def rules(values: Sequence[float]) -> list[list[Point]]:
        return [[(y(at), top), (y(at), bottom)] if plot.sideways else [(left, y(at)), (_RIGHT, y(at))] for at in values]

    notches = [[(across(at), bottom), (across(at), bottom + 8)] for at, _ in foot_ticks]
    shapes = [
        Shape("grid", rules([at for at, _ in y_ticks]) + notches),
        Shape("reference", rules(reference)),
        Shape("limit", rules(plot.limits)),
        Shape("bars", _bars(plot, x, y)),
        Shape("diagonal", [[(x(end), y(end)) for end in (x.low, x.high)]] if plot.diagonal else []),
    ]
    for place, (series, look) in enumerate(zip(plot.series, looks(plot), strict=True)):
        gap = 14 if plot.sideways else min(_DODGE, _INSET / len(plot.series))
        shift = round(gap * (place - (len(plot.series) - 1) / 2))
        shapes += _series(series, look, shift, x, y, plot.sideways)
    shapes.append(Shape("ring", [[(x(at), y(up))] for at, up in plot.marks]))
    labels = [
        Label(side.label, 20, (top + bottom) // 2, "upright") if upright else Label(side.label, 0, 22, "start"),
        *(Label(text, left - 10, down(at) + 7, "end") for at, text in side_ticks),
        *(Label(text, across(at), bottom + 30, "middle") for at, text in foot_ticks),
        Label(foot.label, (left + _RIGHT) // 2, bottom + 62, "middle"),
    ]
    picture = Picture(bottom + _BELOW, [shape for shape in shapes if shape.strokes], labels)
    return _with_legend(picture, plot) if paper else picture


def _ticks(axis: Axis, values: Sequence[float]) -> Sequence[tuple[float, str]]:
    choose = log_ticks if axis.log else round_ticks
    return axis.ticks or [(tick, brief(tick)) for tick in choose(min(values), max(values))]


def _with_room(ticks: Sequence[tuple[float, str]], scale: Scale, kept: float | None) -> Sequence[tuple[float, str]]:
    """Every tick, or every second or third if their labels would touch. The one at `kept` stays."""
    anchor = next((place for place, (at, _) in enumerate(ticks) if at == kept), 0)
    for step in range(1, len(ticks)):
        shown = ticks[anchor % step :: step]
        if all(scale(b) - scale(a) >= _LETTER * (_length(one + two) + 1) / 2 for (a, one), (b, two) in pairwise(shown)):
            return shown
    return ticks[anchor : anchor + 1]


def _length(text: str) -> int:
    """In narrow letters."""
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _cut(text: str) -> str:
    kept = max(
        end for end in range(min(len(text), _LONGEST_ROW_LABEL) + 1) if _length(text[:end]) <= _LONGEST_ROW_LABEL
    )
    return text if kept == len(text) else f"{text[: kept - 1]}…"


def _bars(plot: Plot, x: Scale, y: Scale) -> list[list[Point]]:
    if not plot.bars:
        return []
    unit = BAR_SHARE * (y.start - y.end) / max(count for *_, count in plot.bars)
    tops = [(x(edge), y.start - ceil(unit * count)) for *edges, count in plot.bars for edge in edges]
    return [[(tops[0][0], y.start), *tops, (tops[-1][0], y.start)]]


def _series(series: Series, look: int, shift: int, x: Scale, y: Scale, sideways: bool) -> Iterator[Shape]:
    """Points are moved along x by `shift`, so that the error bars of different series do not hide each other."""
    places = [x(value) + shift * (sideways or series.style == "points") for value in series.x]

    def points(values: Sequence[float]) -> list[Point]:
        return [(y(value), at) if sideways else (at, y(value)) for at, value in zip(places, values, strict=False)]

    line, low, high = map(points, (series.y, series.low, series.high))
    if series.style != "line":
        yield Shape("line", list(zip(low, high, strict=True)), look)
        yield Shape("marker", [[point] for point in line], look)
    elif low:
        yield Shape("band", [low + high[::-1]], look)
    # A line between only two points would suggest a trend that nothing measured.
    if series.style == "line" or (series.style == "points" and len(line) > 2 and not sideways):
        yield Shape("line", [line], look)


def _with_legend(picture: Picture, plot: Plot) -> Picture:
    height, shapes, labels = picture
    left = WIDTH
    for series, look in zip(plot.series, looks(plot), strict=True):
        if not series.label:
            continue
        width = 70 + _LETTER * _length(series.label)
        if left + width > WIDTH:
            left = 20
            height += _LINE
        if series.style != "scatter":
            shapes.append(Shape("line", [[(left, height - 15), (left + 44, height - 15)]], look))
        if series.style != "line":
            shapes.append(Shape("marker", [[(left + 22, height - 15)]], look))
        labels.append(Label(series.label, left + 52, height - 8, "start"))
        left += width
    return Picture(height, shapes, labels)
