"""Which columns may serve as covariates, and those columns as a matrix. The coding never looks at the outcomes."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np

from cpsval.audit.reading import leaks
from cpsval.audit.reading.cells import is_number, spelling_key
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.lookalikes import TimeBound, ask_if_weights, coded_as_dates, written_as_dates
from cpsval.audit.reading.order import canonical_order, centred_ranks
from cpsval.audit.reading.table import Table
from cpsval.audit.results import Column
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints
from cpsval.wrapping.encoding import RAREST_LEVEL, Coding, features_of

MAX_FEATURES = 1_000
_MOST_LEVELS = 20
_ID_NAME = re.compile(r".*[a-z]I[Dd]|(?i:(.*[ _.-])?(id|uuid|mrn)|id[ _.-].*|unnamed: \d+|index|row ?names?)")
_CONSTANT = "the same for everyone"
_DATES = "dates, which may lie after the start of follow-up"
_ENOUGH_ROWS = 50_000  # to find a leak


@dataclass(frozen=True)
class Covariate:
    """Numbers, or places in `levels` with one more place for all rarer values. NaN is missing."""

    name: str
    values: Floats
    levels: list[str] | None = None
    rare: list[str] = field(default_factory=list)  # the values that share the last place
    sign: float = 1.0  # times this, numbers point the same way whichever way they were typed

    @property
    def categories(self) -> int | None:
        """How many there are. None for numbers, and for two categories, which must give what 0 and 1 would."""
        return None if self.levels is None or (len(self.levels) == 2 and not self.rare) else len(self.levels)

    def oriented(self, probe: Floats) -> tuple[float, Self]:
        """A key to sort by, and a form, that depend on neither name, unit nor sign. `probe` is noise for each row."""
        if self.levels is None or self.categories is None:
            projection = float(centred_ranks(self.values) @ probe)
            if projection >= 0:
                return projection, self
            if self.levels is None:
                return -projection, replace(self, sign=-1.0)
            return -projection, replace(self, values=1 - self.values, levels=self.levels[::-1])
        count = len(self.levels)
        places = np.nan_to_num(self.values, nan=count + 1).astype(np.int64)
        sums = np.bincount(places, probe, count)[:count]
        order = np.lexsort((sums, -np.bincount(places, minlength=count)[:count]))
        values = np.array([*order.argsort(), count, np.nan], np.float64)[places]
        return float(sums @ sums), replace(self, values=values, levels=[self.levels[at] for at in order])

    def read(self, table: Table) -> Floats:
        """Its values for other subjects."""
        column = table.find(self.name)
        if self.levels is None:
            values, unreadable = table.numbers(column)
            table.refuse(column, unreadable, "In the audited cohort this column holds numbers.")
        else:
            codes, labels, _ = table.labels(column)
            seen = {label: min(place, len(self.levels)) for place, label in enumerate(self.levels + self.rare)}
            alike = {spelling_key(label): place for label, place in seen.items()}
            places = [seen.get(label, alike.get(spelling_key(label), -1)) for label in labels]
            values = np.append(places, np.nan)[codes]
            known = ", ".join(map(repr, self.levels))
            table.refuse(column, values < 0, f"Nobody in the audited cohort has that value. Its usual ones: {known}.")
        if not np.isnan(self.values).any():
            table.refuse(column, np.isnan(values), "Fill it in: it is known for everyone in the audited cohort.")
        return values


@dataclass(frozen=True)
class Covariates:
    used: list[Covariate]
    rows: int
    columns: list[Column]
    notes: list[str]

    @classmethod
    def of(
        cls,
        table: Table,
        columns: list[int],
        outcomes: Outcomes,
        time_name: str,
        *,
        excluded: Collection[int],
        kept: Collection[int],
    ) -> Self:
        found = {column: _read(table, column, column in kept) for column in columns if column not in excluded}
        reasons = dict.fromkeys(excluded, "left out on request")
        reasons |= {column: one for column, one in found.items() if isinstance(one, str)}
        read = {column: one for column, one in found.items() if isinstance(one, Covariate)}
        _check_width(sum(one.levels is None for one in read.values()) // 2)
        reasons |= _leaks(read, outcomes, time_name, kept)
        usable = {column: one for column, one in read.items() if column not in reasons}
        described = [
            _describe(usable[column])
            if column in usable
            else Column(name=table.names[column], used=False, treatment=reasons[column])
            for column in columns
        ]
        notes = [
            f"In {table.names[column]!r}, these spellings count as one value: {', '.join(map(repr, spellings))}."
            for column, one in found.items()
            if one == _CONSTANT or (column in usable and usable[column].levels is not None)
            for spellings in table.labels(column).merged
        ]
        notes += [
            f"{one.name!r} is read as numbers, so its labels were not used: {_listed(table.value_labels[column])}."
            for column, one in usable.items()
            if one.levels is None and table.value_labels.get(column)
        ]
        return cls(list(usable.values()), len(table), described, notes)

    def take(self, rows: Ints) -> Self:
        return replace(self, used=[replace(one, values=one.values[rows]) for one in self.used], rows=len(rows))

    def oriented(self) -> Self:
        """For rows in canonical order: the same `X`, whatever the names, order, units and signs of the columns."""
        probe = np.random.default_rng(0).standard_normal(self.rows)
        keyed = sorted((one.oriented(probe) for one in self.used), key=lambda pair: (pair[0], pair[1].name))
        return replace(self, used=[one for _, one in keyed])

    def coded(self, table: Table, names: Collection[str]) -> Floats:
        """Other subjects' `X`. The features of a covariate that is not among `names` are 0."""
        values = np.zeros((len(self.used), len(table)))
        asked = [one.name in names for one in self.used]
        for column in np.flatnonzero(asked):
            values[column] = self.used[column].sign * self.used[column].read(table)
        return self._coding(values.T) * np.repeat(asked, self._coding.widths)

    @cached_property
    def X(self) -> Floats:
        """The standardised features."""
        return self._coding(np.array([one.sign * one.values for one in self.used]).reshape(len(self.used), self.rows).T)

    @cached_property
    def spans(self) -> list[slice]:
        """The columns of X that each used covariate has."""
        return [slice(*span) for span in pairwise(accumulate(self._coding.widths, initial=0))]

    @cached_property
    def _coding(self) -> Coding:
        coding = Coding([features_of(one.sign * one.values, one.categories) for one in self.used])
        _check_width(sum(coding.widths))
        return coding


def by_kind(covariates: Collection[Covariate]) -> tuple[list[Floats], list[Floats]]:
    """The values of the numbers, and of the categories."""
    numbers = [one.values for one in covariates if one.categories is None]
    return numbers, [one.values for one in covariates if one.categories is not None]


def _leaks(read: dict[int, Covariate], outcomes: Outcomes, time_name: str, kept: Collection[int]) -> dict[int, str]:
    """How each column that gives the outcome away does so."""
    rows: Ints | slice = slice(None)
    if len(outcomes) > _ENOUGH_ROWS:
        rows = canonical_order(outcomes, *by_kind(read.values()))[:: len(outcomes) // _ENOUGH_ROWS + 1]
    sample, reasons = outcomes[rows], {}
    bound = TimeBound(sample.time, time_name) if outcomes.entry is None else None
    for column, one in read.items():
        if column not in kept:
            if outcomes.weights is None and one.levels is None:
                ask_if_weights(one.name, one.values[rows], sample.event)
            leak = leaks.alone(one.values[rows], one.levels is None, sample)
            if bound is not None and one.levels is None:
                leak = bound.review(one.name, one.values[rows], leak)
            if leak:
                reasons[column] = leak
    numeric = {at: one.values[rows] for at, one in read.items() if one.levels is None and at not in reasons}
    _check_width(len(numeric))
    adding_up = set(leaks.together(numeric, sample)).difference(kept)
    return reasons | dict.fromkeys(adding_up, "leaks the outcome: with other columns, it adds up to the time")


def _read(table: Table, column: int, kept: bool) -> Covariate | str:
    """The covariate, or why the column is none."""
    name = table.names[column]
    named_id = bool(_ID_NAME.fullmatch(name)) and not kept
    cells = table.frame[column]
    if table.is_nested(column):
        return "lists or records"
    if cells.dtype.kind == "M":
        return _DATES
    if cells.dtype.kind == "O" and len(cells) > _ENOUGH_ROWS and (verdict := _all_different(cells, named_id)):
        return verdict
    values, unreadable = (np.full(len(table), np.nan), np.ones(len(table), bool)) if named_id else table.numbers(column)
    if not unreadable.any():
        distinct = np.unique(values[~np.isnan(values)])
        if not len(distinct):
            return "empty"
        if len(distinct) == 1 and np.isnan(values).sum() < RAREST_LEVEL:
            return _CONSTANT
        if not kept and coded_as_dates(name, distinct):
            return _DATES
        if not kept and len(distinct) == len(values) and _numbers_rows(distinct):
            return "looks like an id or a row number"
        return Covariate(name, values)
    codes, labels, _ = table.labels(column)
    if len(labels) > _MOST_LEVELS and unreadable.sum() < np.isfinite(values).sum():
        mend = "The rest of the column is numbers. Correct or empty the cell, or leave the column out with --exclude."
        table.refuse(column, unreadable, mend)
    if written_as_dates(labels):
        return _DATES
    counts = np.bincount(codes[codes >= 0], minlength=len(labels))
    frequent = sorted(
        np.flatnonzero(counts >= RAREST_LEVEL), key=lambda at: (-counts[at], plain(labels[at]), labels[at])
    )
    common = frequent[:_MOST_LEVELS]
    if len(table) in counts:
        return _CONSTANT
    if counts[common].sum() <= counts.sum() / 5:
        return _too_varied(named_id)
    places = np.full(len(labels) + 1, float(len(common)))
    places[common], places[-1] = np.arange(len(common)), np.nan
    rare = [label for at, label in enumerate(labels) if at not in common]
    return Covariate(name, places[codes], [labels[at] for at in common], rare)


def _all_different(cells: Any, named_id: bool) -> str | None:
    """Spares a long column of ids or notes from being read cell by cell."""
    sample = [str(cell).strip() for cell in cells.sample(min(5000, len(cells)), random_state=0).dropna()]
    if len(set(sample)) < max(3000, 0.9 * len(sample)) or (not named_id and any(map(is_number, sample))):
        return None
    return _DATES if written_as_dates(sample) else _too_varied(named_id)


def _too_varied(named_id: bool) -> str:
    return "looks like an id" if named_id else "free text, or too many different values"


def _numbers_rows(ordered: Floats) -> bool:
    """Distinct whole numbers that count in some step and leave few gaps."""
    steps = np.diff(ordered)
    return bool((ordered % 1 == 0).all() and steps.mean() < 1.5 * steps.min())


def _describe(covariate: Covariate) -> Column:
    treatment = "number"
    if covariate.levels is not None:
        rare = (covariate.values == len(covariate.levels)).any()
        treatment = f"categories: {len(covariate.levels)}" + ", and one for all rarer values" * bool(rare)
    return Column(name=covariate.name, used=True, treatment=treatment, missing=int(np.isnan(covariate.values).sum()))


def _listed(labels: dict[Any, str]) -> str:
    return ", ".join(f"{code:g} is {label!r}" for code, label in list(labels.items())[:5])


def _check_width(features: int) -> None:
    if features > MAX_FEATURES:
        raise InputError(f"The covariates make more than {MAX_FEATURES:,} columns, the limit. Give fewer.")
