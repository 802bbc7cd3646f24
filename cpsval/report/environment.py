"""The templates. Those named `.html` escape every value for HTML, and those named `.md` for Markdown."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cpsval.report.formats.escaping import markdown_code, markdown_text, printable
from cpsval.report.plots.svg import draw, draw_spread
from cpsval.study import numbers

HTML = Environment(
    loader=PackageLoader("cpsval.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
HTML.filters |= {
    "brief": numbers.brief,
    "counted": numbers.counted,
    "draw": draw,
    "draw_spread": draw_spread,
    "fixed": numbers.fixed,
    "interval": numbers.interval,
    "markdown_code": markdown_code,
    "measured": numbers.measured,
    "rough": numbers.rough,
    "share": numbers.share,
}
MARKDOWN = HTML.overlay(
    autoescape=False, finalize=lambda value: value if isinstance(value, Markup) else markdown_text(str(value))
)


def render(template: str, **context: Any) -> str:
    environment = MARKDOWN if template.endswith(".md") else HTML
    return printable(environment.get_template(template).render(context))
