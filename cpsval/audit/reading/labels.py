"""The distinct values of a column of words, however they were typed."""

import re
from collections import defaultdict
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from cpsval.audit.reading.numbers import is_number
from cpsval.kernels.types import Ints

MISSING = ("", "NA", "N/A", "#N/A", "NaN", "<NA>", "NULL", "\\N", ".", "?")
_ALWAYS_MISSING = frozenset(word.casefold() for word in MISSING)
# Among words these say something: no relapse, or a negative test.
_MISSING_AMONG_NUMBERS = frozenset(("none", "-", "–", "—", "−"))
_TWO_ALLELES = re.compile(r"([a-z])/?(?=[A-Z])(?i:\1)|([A-Z])/?(?=[a-z])(?i:\2)")


class Labels(NamedTuple):
    codes: Ints  # each row's place in `values`, or −1 where the cell is missing
    values: list[str]  # the commonest spelling of each
    merged: list[list[str]]  # the spellings that were taken for one value


def read_labels(cells: Any) -> Labels:
    """Spellings that differ only in padding, Unicode form, a full stop or letter case are one.

    The exception is where the case is the point, as in AA, Aa and aa.
    """
    codes, distinct = pd.factorize(cells)
    typed = [str(cell) for cell in distinct]
    written = [" ".join(cell.split()) for cell in typed]
    spellings: dict[str, list[int]] = defaultdict(list)
    for place, cell in enumerate(written):
        spellings[normalize("NFKC", cell).casefold().removesuffix(".")].append(place)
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


def _is_genotype(label: str) -> bool:
    """Aa, A/a and CcDee are, but Aachen is not."""
    return bool(_TWO_ALLELES.search(label)) and not (label.istitle() and label.isalpha() and len(label) > 4)
