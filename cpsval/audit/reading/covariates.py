"""Which columns may serve as covariates, and those columns as a matrix. The coding never looks at the outcomes."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from cpsval.audit.reading import leaks
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.table import Table
from cpsval.audit.results import Column
from cpsval.core.errors import InputError
from cpsval.kernels.types import Bools, Floats
from cpsval.wrapping.encoding import RAREST_LEVEL, Coding, encode

MAX_FEATURES = 1_000
_MOST_LEVELS = 20
_ID_NAME = re.compile(r".*[a-z]I[Dd]|(?i:(.*[ _.-])?(id|uuid|mrn)|id[ _.-].*|unnamed: \d+|index|row ?names?)")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d.*)?|\d{1,4}[-/. ](\d\d?|[A-Za-z]{3})[-/. ]\d{2,4}\b.*")


@dataclass(frozen=True)
class Covariate:
    """Numbers, or places in `levels` with one more place for all rarer values. NaN is missing."""

    name: str
    values: Floats
    levels: list[str] | None = None


@dataclass(frozen=True)
class Covariates:
    used: list[Covariate]
    X: Floats  # standardised
    spans: list[slice]  # the columns of X that each used covariate has
    columns: list[Column]

    @classmethod
    def of(
        cls,
        table: Table,
        columns: list[int],
        time: Floats,
        event: Bools,
        *,
        excluded: Collection[int],
        kept: Collection[int],
    ) -> Self:
        usable: dict[int, Covariate] = {}
        reasons = dict.fromkeys(excluded, "left out on request")
        for column in columns:
            if column not in excluded:
                found = _read(table, column, column in kept)
                if isinstance(found, str):
                    reasons[column] = found
                elif column not in kept and (leak := leaks.alone(found.values, found.levels is None, time, event)):
                    reasons[column] = leak
                else:
                    usable[column] = found
        numeric = {column: found.values for column, found in usable.items() if found.levels is None}
        _check_width(len(numeric))
        for column in set(leaks.together(numeric, time, event)).difference(kept):
            reasons[column] = "leaks the outcome: with other columns, it adds up to the time"
            del usable[column]
        described = [
            _describe(usable[column])
            if column in usable
            else Column(name=table.names[column], used=False, treatment=reasons[column])
            for column in columns
        ]
        used = sorted(usable.values(), key=lambda covariate: plain(covariate.name))
        return cls(used, *_matrix(used, len(table)), described)


def _read(table: Table, column: int, kept: bool) -> Covariate | str:
    """The covariate, or why the column is none."""
    name = table.names[column]
    named_id = bool(_ID_NAME.fullmatch(name)) and not kept
    values, unreadable = (np.full(len(table), np.nan), np.ones(len(table), bool)) if named_id else table.numbers(column)
    if not unreadable.any():
        distinct = np.unique(values[~np.isnan(values)])
        if not len(distinct):
            return "empty"
        if len(distinct) == 1 and np.isnan(values).sum() < RAREST_LEVEL:
            return "the same for everyone"
        if not kept and len(distinct) == len(values) and _numbers_rows(values):
            return "looks like an id or a row number"
        return Covariate(name, values)
    codes, labels = table.labels(column)
    if len(labels) > _MOST_LEVELS and unreadable.sum() < np.isfinite(values).sum():
        mend = "The rest of the column is numbers. Correct or empty the cell, or leave the column out with --exclude."
        table.refuse(column, unreadable, mend)
    if all(_DATE.fullmatch(label) for label in labels[:100]):
        return "dates, which may lie after the start of follow-up"
    counts = np.bincount(codes[codes >= 0], minlength=len(labels))
    frequent = sorted(np.flatnonzero(counts >= RAREST_LEVEL), key=lambda at: (-counts[at], plain(labels[at])))
    common = frequent[:_MOST_LEVELS]
    if len(table) in counts:
        return "the same for everyone"
    if counts[common].sum() <= counts.sum() / 5:
        return "looks like an id" if named_id else "free text, or too many different values"
    places = np.full(len(labels) + 1, float(len(common)))
    places[common], places[-1] = np.arange(len(common)), np.nan
    return Covariate(name, places[codes], [labels[at] for at in common])


def _numbers_rows(values: Floats) -> bool:
    """Distinct whole numbers that come in order, leave few gaps, or are too long to be measurements."""
    like_ids = (np.diff(values) > 0).all() or np.ptp(values) < 1.5 * len(values) or values.min() >= 1e6
    return bool(like_ids and (values % 1 == 0).all())


def _describe(covariate: Covariate) -> Column:
    treatment = "number"
    if covariate.levels is not None:
        rare = (covariate.values == len(covariate.levels)).any()
        treatment = f"categories: {len(covariate.levels)}" + ", and one for all rarer values" * bool(rare)
    return Column(name=covariate.name, used=True, treatment=treatment, missing=int(np.isnan(covariate.values).sum()))


def _matrix(used: list[Covariate], rows: int) -> tuple[Floats, list[slice]]:
    codings = [Coding.fit(one.values, None if one.levels is None else len(one.levels)) for one in used]
    ends = list(accumulate((coding.width for coding in codings), initial=0))
    _check_width(ends[-1])
    return encode(codings, [one.values for one in used], rows), [slice(*span) for span in pairwise(ends)]


def _check_width(features: int) -> None:
    if features > MAX_FEATURES:
        raise InputError(f"The covariates make more than {MAX_FEATURES:,} columns, the limit. Give fewer.")
