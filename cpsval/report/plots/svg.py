"""Plots as small inline SVG. The stylesheet gives them their colours, and series also differ in marker."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from markupsafe import Markup, escape

from cpsval.core.defaults import CONFIDENCE
from cpsval.report.plots.layout import MARKERS, WIDTH, Picture, Point, Scale, Shape, lay_out, looks
from cpsval.report.plots.plot import Plot
from cpsval.study.records import Spread

_ANCHORS = {"start": "", "middle": ' class="x"', "end": ' class="y"', "upright": ' class="x" transform="rotate(-90)"'}


def draw(plot: Plot) -> Markup:
    """The picture, and under it a legend if its series have labels."""
    picture = lay_out(plot)
    start = f'<svg class="plot" viewBox="0 0 {WIDTH} {picture.height}" role="img" aria-label="{escape(plot.title)}">'
    return Markup("".join([start, *elements(picture), "</svg>", _legend(plot)]))


def draw_spread(spread: Spread, lowest: float) -> Markup:
    """Percentiles of coverage as a bar for a table's cell, on a scale from `lowest` to 1, with a rule at 90%."""
    x = Scale(min(lowest, CONFIDENCE), 1.0, 8, 292)
    shapes = [
        Shape("reference", [[(x(CONFIDENCE), 0), (x(CONFIDENCE), 32)]]),
        Shape("line", [[(x(spread.p05), 16), (x(spread.p95), 16)]]),
        Shape("marker", [[(x(spread.p50), 16)]]),
    ]
    return Markup(f'<svg class="spread s0" viewBox="0 0 300 32" aria-hidden="true">{"".join(map(_path, shapes))}</svg>')


def elements(picture: Picture) -> Iterator[str]:
    for look, shapes in groupby(picture.shapes, lambda shape: shape.look):
        paths = "".join(map(_path, shapes))
        yield paths if look is None else f'<g class="s{look}">{paths}</g>'
    for anchor, labels in groupby(picture.labels, lambda label: label.anchor):
        yield f"<text{_ANCHORS[anchor]}>"
        for text, x, y, _ in labels:
            across, down = (-y, x) if anchor == "upright" else (x, y)
            yield f'<tspan x="{across}" y="{down}">{escape(text)}</tspan>'
        yield "</text>"


def _path(shape: Shape) -> str:
    if shape.kind == "ring":
        return "".join(f'<circle cx="{x}" cy="{y}" r="9"/>' for (x, y), *_ in shape.strokes)
    marker = ""
    if shape.kind == "marker":
        outline = MARKERS[shape.look or 0]
        marker = f"m{_steps(outline)}z" if outline else "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0"
    path = "".join(f"M0 0m{_steps(stroke)}{marker}" for stroke in shape.strokes)
    return f'<path class="{shape.kind}" d="{path}"/>'


def _steps(points: Sequence[Point]) -> str:
    """From each point to the next, which takes fewer digits than positions."""
    steps = (f"{x - last_x} {y - last_y}" for (last_x, last_y), (x, y) in pairwise([(0, 0), *points]))
    return " ".join(steps).replace(" -", "-")


def _legend(plot: Plot) -> str:
    keys = []
    for series, look in zip(plot.series, looks(plot), strict=True):
        key = _path(Shape("line", [[(0, 10), (48, 10)]])) * (series.style != "scatter")
        if series.style != "line":
            key += _path(Shape("marker", [[(24, 10)]], look))
        if series.label:
            keys.append(f'<span><svg class="s{look}" viewBox="0 0 48 20">{key}</svg>{escape(series.label)}</span>')
    return f'<p class="legend">{" ".join(keys)}</p>' if keys else ""
