"""Numbers and words, however they were typed: with a decimal point or comma, in any letter case, padded."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from cpsval.kernels.types import Floats, Ints

MARKS = {"point": ".", "comma": ","}
MISSING = ("", "NA", "N/A", "#N/A", "NaN", "<NA>", "NULL", "\\N", ".", "?")
_ALWAYS_MISSING = frozenset(word.casefold() for word in MISSING)
# Among words these say something: no relapse, or a negative test.
_MISSING_AMONG_NUMBERS = frozenset(("none", "-", "–", "—", "−"))
_TWO_ALLELES = re.compile(r"([a-z])/?(?=[A-Z])(?i:\1)|([A-Z])/?(?=[a-z])(?i:\2)")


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


class Labels(NamedTuple):
    codes: Ints  # each row's place in `values`, or −1 where the cell is missing
    values: list[str]  # the commonest spelling of each
    merged: list[list[str]]  # the spellings that were taken for one value


def read_labels(cells: Any) -> Labels:
    """Spellings that differ only in padding, Unicode form, a full stop or letter case are one.

    The exception is where the case is the point, as in AA, Aa and aa.
    """
    codes, distinct = pd.factorize(cells)
    typed = [str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell) for cell in distinct]
    written = [" ".join(cell.split()) for cell in typed]
    spellings: dict[str, list[int]] = defaultdict(list)
    for place, cell in enumerate(written):
        spellings[spelling_key(cell)].append(place)
    for key in _ALWAYS_MISSING:
        spellings.pop(key, None)
    if unclear := _MISSING_AMONG_NUMBERS.intersection(spellings):
        others = [key for key in spellings if key not in unclear]
        if 2 * sum(map(is_number, others)) >= len(others):
            spellings = {key: spellings[key] for key in others}
    counts, alike = np.bincount(codes + 1)[1:], []
    for places in spellings.values():
        if len(places) == 1:
            alike.append(places)
            continue
        places.sort(key=lambda place: (-counts[place], typed[place]))
        forms = dict.fromkeys(written[place] for place in places)
        if any(map(_is_genotype, forms)) or (len(spellings) == 1 and len(written[places[0]]) <= 2):
            alike += [[place for place in places if written[place] == form] for form in forms]
        else:
            alike.append(places)
    recoded = np.full(len(typed) + 1, -1)
    recoded[[place for places in alike for place in places]] = np.repeat(np.arange(len(alike)), list(map(len, alike)))
    merged = sorted([typed[place] for place in places] for places in alike if len(places) > 1)
    return Labels(recoded[codes], [written[places[0]] for places in alike], merged)


def spelling_key(label: str) -> str:
    return normalize("NFKC", label).casefold().removesuffix(".")


def _is_genotype(label: str) -> bool:
    """Aa, A/a and CcDee are, but Aachen is not."""
    return bool(_TWO_ALLELES.search(label)) and not (label.istitle() and label.isalpha() and len(label) > 4)
