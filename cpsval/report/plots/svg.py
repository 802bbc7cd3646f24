"""Plots as small inline SVG. The stylesheet gives them their colours, and series also differ in marker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10

from markupsafe import Markup, escape

from cpsval.core.defaults import CONFIDENCE
from cpsval.report.plots.plot import BAR_SHARE, MOST_SERIES, Axis, Plot, Series
from cpsval.study.numbers import brief
from cpsval.study.records import Spread

# Twice the size on screen, so that whole numbers are precise enough.
_WIDTH, _HEIGHT, _TALLER = 680, 400, 180
_LEFT, _RIGHT, _TOP, _BOTTOM = 92, 650, 44, 330
_INSET, _DODGE, _MOST_X_LABELS = 22, 9, 7
# Outlines relative to a point: circle, square, triangle, diamond, inverted triangle, cross.
_MARKERS = (
    "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
    "m-6-6h12v12h-12z",
    "m0-8l7 13h-14z",
    "m0-8l8 8-8 8-8-8z",
    "m0 8l7-13h-14z",
    "m-6-6l12 12m0-12l-12 12",
)


@dataclass(frozen=True)
class _Scale:
    ticks: Sequence[tuple[float, str]]
    low: float
    high: float
    start: int
    end: int

    @classmethod
    def of(cls, axis: Axis, values: Sequence[float], start: int, end: int) -> "_Scale":
        ticks = axis.ticks or [(tick, brief(tick)) for tick in round_ticks(min(values), max(values))]
        spanned = [*values, *(position for position, _ in ticks)]
        return cls(ticks, min(spanned), max(spanned), start, end)

    def __call__(self, value: float) -> int:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start))


def round_ticks(low: float, high: float) -> list[float]:
    """At most seven round numbers that span the range."""
    rough = (high - low or abs(high) or 1.0) / 5
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * (1 - 1e-9))
    return [step * count for count in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]


def draw(plot: Plot) -> Markup:
    """The picture, and under it a legend if its series have labels."""
    rules = [*plot.limits, *([] if plot.reference is None else [plot.reference])]
    heights = [value for series in plot.series for values in (series.y, series.low, series.high) for value in values]
    inset = _INSET if any(series.style == "points" for series in plot.series) else 0
    x = _Scale.of(plot.x, [value for series in plot.series for value in series.x], _LEFT + inset, _RIGHT - inset)
    taller = _TALLER * plot.tall
    y = _Scale.of(plot.y, heights + rules, _BOTTOM + taller, _TOP)
    parts = [
        f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT + taller}" role="img" aria-label="{escape(plot.title)}">',
        *_axes(plot, x, y),
        _path("reference", _across([] if plot.reference is None else [y(plot.reference)])),
        _path("limit", _across(map(y, plot.limits))),
        _path("bars", _bars(plot, x, y)),
        _path("diagonal", _through([(x(end), y(end)) for end in (x.low, x.high)]) if plot.diagonal else ""),
    ]
    looks = [
        (number if series.look is None else series.look) % MOST_SERIES for number, series in enumerate(plot.series)
    ]
    for number, (series, look) in enumerate(zip(plot.series, looks, strict=True)):
        shift = round(min(_DODGE, _INSET / len(plot.series)) * (number - (len(plot.series) - 1) / 2))
        parts += [f'<g class="s{look}">', *_series(series, look, shift, x, y), "</g>"]
    parts += [f'<circle cx="{x(across)}" cy="{y(up)}" r="9"/>' for across, up in plot.marks]
    return Markup("".join([*parts, "</svg>", _legend(plot.series, looks)]))


def draw_spread(spread: Spread, lowest: float) -> Markup:
    """Percentiles of coverage as a bar for a table's cell, on a scale from `lowest` to 1, with a rule at 90%."""
    x = _Scale((), min(lowest, CONFIDENCE), 1.0, 8, 292)
    paths = [
        _path("reference", f"M{x(CONFIDENCE)} 0v32"),
        _path("line", f"M{x(spread.p05)} 16H{x(spread.p95)}"),
        _path("marker", f"M{x(spread.p50)} 16{_MARKERS[0]}"),
    ]
    return Markup(f'<svg class="spread s0" viewBox="0 0 300 32" aria-hidden="true">{"".join(paths)}</svg>')


def _axes(plot: Plot, x: _Scale, y: _Scale) -> Iterator[str]:
    x_ticks = x.ticks[:: ceil(len(x.ticks) / _MOST_X_LABELS)]
    notches = "".join(f"M{x(position)} {y.start}v8" for position, _ in x_ticks)
    yield _path("grid", _across(y(position) for position, _ in y.ticks) + notches)
    yield f'<text y="22">{escape(plot.y.label)}</text><text class="y">'
    yield from (f'<tspan x="{_LEFT - 10}" y="{y(at) + 7}">{escape(label)}</tspan>' for at, label in y.ticks)
    yield f'</text><text class="x" y="{y.start + 30}">'
    yield from (f'<tspan x="{x(at)}">{escape(label)}</tspan>' for at, label in x_ticks)
    yield f'<tspan x="{(_LEFT + _RIGHT) // 2}" y="{y.start + 62}">{escape(plot.x.label)}</tspan></text>'


def _bars(plot: Plot, x: _Scale, y: _Scale) -> str:
    unit = BAR_SHARE * (y.start - y.end) / max((count for *_, count in plot.bars), default=1)
    return "".join(f"M{x(low)} {y.start}v-{ceil(unit * count)}H{x(high)}V{y.start}" for low, high, count in plot.bars)


def _series(series: Series, look: int, shift: int, x: _Scale, y: _Scale) -> Iterator[str]:
    """Points are moved sideways by `shift`, so that the error bars of different series do not hide each other."""
    across = [x(value) + (shift if series.style == "points" else 0) for value in series.x]
    line, low, high = (
        list(zip(across, map(y, values), strict=False)) for values in (series.y, series.low, series.high)
    )
    if series.style == "points":
        yield _path("line", "".join(map(_through, zip(low, high, strict=True))))
        yield _path("marker", "".join(_through([point]) + _MARKERS[look] for point in line))
    elif low:
        yield _path("band", _through(low + high[::-1]))
    # A line between only two points would suggest a trend that nothing measured.
    if series.style == "line" or len(line) > 2:
        yield _path("line", _through(line))


def _legend(all_series: Sequence[Series], looks: Sequence[int]) -> str:
    keys = []
    for series, look in zip(all_series, looks, strict=True):
        key = _path("line", "M0 10h48") + _path("marker", f"M24 10{_MARKERS[look]}" * (series.style == "points"))
        if series.label:
            keys.append(f'<span><svg class="s{look}" viewBox="0 0 48 20">{key}</svg>{escape(series.label)}</span>')
    return f'<p class="legend">{" ".join(keys)}</p>' if keys else ""


def _through(points: Sequence[tuple[int, int]]) -> str:
    """As steps from the first point, which take fewer digits than positions."""
    steps = (f"{x - last_x} {y - last_y}" for (last_x, last_y), (x, y) in pairwise([(0, 0), *points]))
    return f"M0 0m{' '.join(steps)}".replace(" -", "-")


def _across(heights: Iterable[int]) -> str:
    return "".join(f"M{_LEFT} {height}H{_RIGHT}" for height in heights)


def _path(kind: str, outline: str) -> str:
    return f'<path class="{kind}" d="{outline}"/>' if outline else ""
