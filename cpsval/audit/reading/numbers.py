"""Numbers as people write them: with a decimal point or comma, and perhaps with thousands set apart."""

import re
from collections.abc import Iterable

import numpy as np

from cpsval.kernels.types import Floats

MARKS = {"point": ".", "comma": ","}


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{other}'’ \u00a0\u202f]\d{{3}})+"
    return re.compile(rf"[-+−]?(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {
    mark: str.maketrans({**dict.fromkeys(".,'’ \u00a0\u202f"), mark: ".", "−": "-"}) for mark in MARKS.values()
}


def parse(cells: Iterable[str], mark: str) -> Floats:
    """The numbers under this decimal mark, with NaN for any other text."""
    is_number, table = _NUMBER[mark].fullmatch, _TO_PYTHON[mark]
    return np.array([float(cell.translate(table)) if is_number(cell) else np.nan for cell in cells], np.float64)


def marks_shown(cells: Iterable[str]) -> set[str]:
    """The decimal marks that some cell cannot do without. 0,5 shows the comma; 1,234 and 12 show nothing."""
    point, comma = _NUMBER["."].fullmatch, _NUMBER[","].fullmatch
    return {"." if point(cell) else "," for cell in cells if bool(point(cell)) != bool(comma(cell))}


def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())
