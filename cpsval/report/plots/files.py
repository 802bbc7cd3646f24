"""Plots as files for a paper. Text stays editable, and the same plot gives the same bytes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import chain, groupby
from pathlib import Path
from typing import Any, NamedTuple

from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from cpsval.report.formats.escaping import printable
from cpsval.report.plots.layout import MARKERS, WIDTH, Label, Picture, Shape, lay_out
from cpsval.report.plots.plot import COLOURS, Plot
from cpsval.report.plots.svg import elements

_POINTS = 0.5  # for each unit of the picture
_FONT_SIZE = 19
_DASH = (10, 7)
_BEFORE_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0, "upright": 0.5}  # the share of a label's width


class _Style(NamedTuple):
    colour: str | None  # None for that of the series
    width: float  # of the line
    fill: float = 0.0  # its opacity
    dashed: bool = False


_STYLES = {
    "grid": _Style("#dddddd", 1.5),
    "reference": _Style("#666666", 2),
    "diagonal": _Style("#666666", 2, dashed=True),
    "limit": _Style("#b22222", 2, dashed=True),
    "bars": _Style("#666666", 0, fill=0.3),
    "band": _Style(None, 0, fill=0.2),
    "line": _Style(None, 3),
    "marker": _Style(None, 2, fill=1),
    "ring": _Style("#000000", 2.5),
}


def plot_files(plot: Plot, stem: str) -> dict[str, bytes]:
    """`stem.svg` and `stem.pdf` of a plot, with their contents."""
    picture = lay_out(plot, paper=True)
    return {f"{stem}.svg": printable(_svg(picture)).encode(), f"{stem}.pdf": _pdf(picture)}


def _svg(picture: Picture) -> str:
    rules = [f"text{{font:{_FONT_SIZE}px 'DejaVu Sans',sans-serif}}.x{{text-anchor:middle}}.y{{text-anchor:end}}"]
    rules += [f".s{look}{{color:{colour}}}" for look, colour in enumerate(COLOURS)]
    for kind, (colour, width, fill, dashed) in _STYLES.items():
        paint = colour or "currentColor"
        rules.append(
            f"{'circle' if kind == 'ring' else f'.{kind}'}{{stroke:{paint};stroke-width:{width};stroke-linejoin:round;"
            f"fill:{paint};fill-opacity:{fill}{f';stroke-dasharray:{_DASH[0]} {_DASH[1]}' * dashed}}}"
        )
    size = f'width="{_POINTS * WIDTH}pt" height="{_POINTS * picture.height}pt" viewBox="0 0 {WIDTH} {picture.height}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><style>{"".join(rules)}</style>'
    return "".join([start, '<rect width="100%" height="100%" fill="white"/>', *elements(picture), "</svg>\n"])


def _pdf(picture: Picture) -> bytes:
    size = (_POINTS * WIDTH, _POINTS * picture.height)
    canvas = Canvas("", size, invariant=1, pdfVersion=(1, 4), initialFontName=_font_for("a"))
    canvas.transform(_POINTS, 0, 0, -_POINTS, 0, size[1])
    canvas.setLineJoin(1)
    for shape in picture.shapes:
        _paint(canvas, shape)
    canvas.setFillColor("#000000", 1)
    for label in picture.labels:
        _write(canvas, label)
    return bytes(canvas.getpdfdata())


def _paint(canvas: Any, shape: Shape) -> None:
    style = _STYLES[shape.kind]
    colour = style.colour or COLOURS[shape.look or 0]
    canvas.setStrokeColor(colour)
    canvas.setFillColor(colour, style.fill)
    canvas.setLineWidth(style.width)
    canvas.setDash(_DASH if style.dashed else [])
    path = canvas.beginPath()
    for stroke in shape.strokes:
        x, y = stroke[0]
        outline = MARKERS[shape.look or 0]
        if shape.kind == "ring" or (shape.kind == "marker" and not outline):
            path.circle(x, y, 9 if shape.kind == "ring" else 6)
            continue
        points = (
            [(x + across, y + down) for across, down in outline + outline[:1]] if shape.kind == "marker" else stroke
        )
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
    canvas.drawPath(path, stroke=style.width > 0, fill=style.fill > 0, fillMode=1)


def _write(canvas: Any, label: Label) -> None:
    runs = [(font, "".join(letters)) for font, letters in groupby(printable(label.text), _font_for)]
    back = _BEFORE_ANCHOR[label.anchor] * sum(stringWidth(run, font, _FONT_SIZE) for font, run in runs)
    text = canvas.beginText()
    if label.anchor == "upright":
        text.setTextTransform(0, -1, -1, 0, label.x, label.y + back)
    else:
        text.setTextTransform(1, 0, 0, -1, label.x - back, label.y)
    for font, run in runs:
        text.setFont(font, _FONT_SIZE)
        text.textOut(run)
    canvas.drawText(text)


@cache
def _font_for(letter: str) -> str:
    """The first font that has it. Failing that, one of PDF's standard East Asian fonts, which the reader supplies."""
    fonts = chain([_usual_font()], _installed_fonts(letter))
    font = next((one for one in fonts if ord(letter) in one.face.charToGlyph), None)
    font = font or UnicodeCIDFont("HYSMyeongJo-Medium" if "가" <= letter <= "힣" else "STSong-Light")
    registerFont(font)
    return str(font.fontName)


@cache
def _usual_font() -> Any:
    """DejaVu Sans, which has Latin, Greek and Cyrillic. matplotlib ships it, and is too slow to import for that."""
    package: Any = find_spec("matplotlib")
    return _embeddable(str(Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf"))


def _installed_fonts(letter: str) -> Iterator[Any]:
    from matplotlib.font_manager import fontManager, get_font

    for path in sorted({font.fname for font in fontManager.ttflist if "Last Resort" not in font.name}):
        # A font is of no use if its outlines are not TrueType's, or if it has been removed since it was listed.
        with suppress(TTFError, OSError, RuntimeError):
            if get_font(path).get_char_index(ord(letter)):
                yield _embeddable(path)


@cache
def _embeddable(path: str) -> Any:
    return TTFont(Path(path).stem, path)
