"""A user's predictions: a row per subject and a column per time, joined to the cohort by id."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from cpsval.audit.reading.cells import parse
from cpsval.audit.reading.cohort import MIN_EVENTS, Cohort, read_ids
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.predictions import runs_backwards
from cpsval.audit.reading.table import Table
from cpsval.core.curves.base import Curves
from cpsval.core.curves.grid import SurvivalCurves
from cpsval.core.errors import InputError
from cpsval.kernels.grid_curves import copy_falling
from cpsval.kernels.types import Bools, Floats, Ints
from cpsval.metrics.common.follow_up import FollowUp

# A rise this small is rounding, as in float32 or in the last printed digit.
_ROUNDING = 1e-6
_LAYOUT = 'Curves need a row per subject: save those of lifelines, which has a column each, as sf.T.rename_axis("id").'
_AROUND_A_NUMBER = re.compile(r"(\D*?)(-?\d(?:[\d.,'’\s]*\d)?(?:[eE][-+]?\d+)?)(\D*)")
_COLUMN_WORD = re.compile(r"(v|var|col|column|field|unnamed)[ _.:]*|\.\.\.")
_TIME_WORD = re.compile(r"[=(]|year|month|week|day|hour|(?<![a-z])(y|yrs?|m|mos?|w|wks?|d|h)(?![a-z])")


def check_given_curves(curves: Curves, cohort: Cohort) -> list[str]:
    """Refuse curves that do not suit the cohort's outcomes. Returns notes."""
    end, late = curves.follow_up, cohort.outcomes.time > curves.follow_up
    if (within := (cohort.outcomes.event & ~late).sum()) < MIN_EVENTS:
        raise InputError(
            f"The curves end at time {end:g}, by when there are only {within} events; the data go on to "
            f"{cohort.outcomes.time.max():g}. Name each column of the curves by its time, in the unit of the data."
        )
    if cohort.horizon is not None and cohort.horizon > end:
        raise InputError(f"The horizon {cohort.horizon:g} is past the last time of the curves, {end:g}.")
    # With one time there is no rise to give risks away.
    if end <= cohort.outcomes.time.max() and len(curves.grid) == 1:
        risk = 1 - curves.survival_at([end])[:, 0]
        if evidence := runs_backwards(FollowUp.checked(cohort.outcomes, end), risk):
            raise InputError(f"The curves look like risks: read as survival, {evidence}. Give P(T > t), or use --risk.")
    if not late.any():
        return []
    return [f"The curves end at time {end:g}. The {late.sum():,} rows followed for longer are judged to there."]


def read_curves(
    given: Any,
    wanted: Any,
    name: str | None,
    decimal: str | None,
    *,
    may_lack: bool = False,
    starts_at_zero: bool = True,
) -> tuple[Curves, Bools, list[str]]:
    """The curves of the `wanted` ids, in their order; which of those ids have one; and notes.

    `name` is the column of the ids. With `may_lack`, an id may have no row, or one with no value at all. Unless some
    time in the data `starts_at_zero`, curves are 1 at time 0.
    """
    if wanted is None or name is None:
        raise InputError(
            f"Curves are joined to the data by id. Give --id with a column that both tables have. {_LAYOUT}"
        )
    table = Table.of(
        given, "curves", expected=[plain(name)], is_text=lambda other: plain(other) == plain(name), decimal=decimal
    )
    if not table.matching([plain(name)]):
        raise InputError(f"{table.source} has no column {name!r} to join the data on. {_LAYOUT}")
    id_column = table.find(name)
    ids = read_ids(table, id_column, "Give one curve for each id.")
    columns, grid = _times(table, [column for column in range(len(table.names)) if column != id_column])
    values = table.matrix(columns)
    if may_lack:
        used = (ids.isin(wanted) & table.frame[columns].notna().any(axis=1)).to_numpy()
        table, ids, values = table.take(used), ids[used], values[used]
    found = wanted.isin(ids).to_numpy() if may_lack else np.ones(len(wanted), bool)
    rows = _join(table, id_column, ids, wanted[found] if found.any() else wanted)
    if grid[0] == 0 and np.array_equal(grid, range(len(grid))) and values[:, 0].min() < 0.999 and not starts_at_zero:
        raise _numbered(table, columns)
    survival = np.empty((len(rows), len(grid)))
    row, place = copy_falling(np.ascontiguousarray(values[rows]), _ROUNDING, survival)
    if row >= 0:
        _refuse(table, ids, columns, values, place)
    timed = {id_column, *columns}
    unused = [repr(name) for column, name in enumerate(table.names) if column not in timed]
    notes = [f"These columns of the curves name no time, and were not used: {', '.join(unused)}."] if unused else []
    return SurvivalCurves.trusted(grid, survival, "linear"), found, table.notes + notes


def _refuse(table: Table, ids: Any, columns: list[int], values: Floats, place: int) -> None:
    """For a fault at this place among the times."""
    bad, mend = (
        ~(np.abs(values[:, place] - 0.5) <= 0.5 + _ROUNDING),
        "Give a probability between 0 and 1 at every time.",
    )
    if not bad.any():
        bad = values[:, place] > values[:, :place].min(axis=1, initial=1.0) + _ROUNDING
        earlier = table.names[columns[place - 1]]
        mend = f"It rises from time {earlier}. Give P(T > t), which never rises, and not the risk of the event."
    table.refuse(columns[place], bad, f"That is the curve of id {ids.iloc[bad.argmax()]!r}. {mend}")


def _numbered(table: Table, columns: list[int]) -> InputError:
    return InputError(
        f"{table.source}: the headers {table.names[columns[0]]!r} to {table.names[columns[-1]]!r} look like the "
        "numbers of the columns, so the times are unknown. Name each column by its time, as in id,30,90 or id,t=1,t=2."
    )


def _times(table: Table, columns: list[int]) -> tuple[list[int], Floats]:
    """The columns that name a time, in order, and those times. All may share words, as in t=30 or 30 days."""
    parts = {column: match for column in columns if (match := _AROUND_A_NUMBER.fullmatch(table.names[column]))}
    forms = [(plain(match[1]), plain(match[3])) for match in parts.values()]
    usual = max((counts := Counter(forms)), key=counts.__getitem__, default=("", ""))
    timed = [column for column, form in zip(parts, forms, strict=True) if form == usual]
    if not timed:
        raise InputError(
            f"{table.source} has no column that names a time. Give a row per subject, and a header such as "
            "id,30,90,365."
        )

    def refuse(bad: Bools, mend: str) -> None:
        if bad.any():
            raise InputError(f"{table.source} has a column named {table.names[timed[bad.argmax()]]!r}. {mend}")

    written = [parts[column][2] for column in timed]
    between_commas = table.layout is not None and table.layout.separator == "," and "," not in "".join(written)
    times = parse(written, table.mark or ".") if between_commas else table.parse(written, refuse)
    refuse(~np.isfinite(times) | (times < 0), "Name each column by a time of at least 0.")
    refuse(pd.Series(times).duplicated().to_numpy(), "Another column has the same time. Remove one.")
    order = np.argsort(times)
    timed, times = [timed[at] for at in order], times[order]
    counted = times[0] <= 2 and times[0] % 1 == 0 and (np.diff(times) == 1).all()
    if _COLUMN_WORD.fullmatch("".join(usual)) or (counted and any(usual) and not _TIME_WORD.search(" ".join(usual))):
        raise _numbered(table, timed)
    return timed, times


def _join(table: Table, id_column: int, ids: Any, wanted: Any) -> Ints:
    rows = pd.Index(ids).get_indexer(wanted)
    lacking = wanted[rows < 0]
    if len(lacking):
        first = lacking.iloc[0]
        alike = ids[ids.str.lstrip("0").str.removesuffix(".0").str.casefold() == plain(first).lstrip("0")]
        hint = f" It has {alike.iloc[0]!r}: ids are compared as text." if len(alike) else ""
        raise InputError(
            f"{table.source} has no curve for id {first!r} ({len(lacking):,} of {len(wanted):,} ids lack one).{hint} "
            "Give a curve for every row of the data, or leave those rows out with --drop-missing."
        )
    table.refuse(
        id_column, np.bincount(rows, minlength=len(ids)) == 0, "The data have no such id. Give both the same subjects."
    )
    return rows
