"""A user's table as outcomes, ids, predictions and covariates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from cpsval.audit.reading.covariates import Covariates
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.order import canonical_order
from cpsval.audit.reading.predictions import MAX_MODELS, read_risk
from cpsval.audit.reading.status import read_status
from cpsval.audit.reading.table import Table
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats, Ints

MIN_ROWS, MIN_EVENTS, MIN_GROUPS, MAX_ROWS = 20, 10, 10, 10_000_000

_USUAL_NAMES = {
    "time": ("time", "duration", "futime", "survival_time", "survival time", "os_time", "time_to_event", "t"),
    "event": ("event", "status", "death", "dead", "died", "observed", "os_event", "e"),
}
_SUBJECT_ID = re.compile(r"(patient|subject|participant|person|pat|subj|usubj|p)?[ _.-]?id|patient|subject|mrn")
_ONE_ROW_EACH = (
    "If a subject has several rows, name this column with --group. Otherwise give one row per subject, name the real "
    "ids with --id, or --exclude this column."
)
_AS_A_TIME = "Give the time as a plain, finite number, such as days."


@dataclass(frozen=True)
class Cohort:
    outcomes: Outcomes
    ids: Any  # a pandas series of text, or None
    names: dict[str, str]  # of the time, the event and any id, entry and group column, as the table spells them
    covariates: Covariates
    notes: list[str]
    rows: Ints  # each row's position in the user's table
    risks: dict[str, Floats]
    scores: dict[str, Floats]
    group_names: Any = None  # like `ids`
    horizon: float | None = None
    curves: Curves | None = None

    def __len__(self) -> int:
        return len(self.outcomes)

    @cached_property
    def groups(self) -> Ints | None:
        """A number for each row's group, in order of first appearance."""
        return None if self.group_names is None else pd.factorize(self.group_names)[0]

    def in_canonical_order(self) -> Self:
        columns = [one.values for one in self.covariates.used]
        columns += [values for _, values in sorted((self.risks | self.scores).items())]
        if self.curves is not None:
            times = np.quantile(self.outcomes.time, [0.1, 0.3, 0.5, 0.7, 0.9])
            columns += list(self.curves.survival_at(times).T)
        names = [texts for texts in (self.ids, self.group_names) if texts is not None]
        return self.take(canonical_order(self.outcomes, columns, names))

    def take(self, order: Ints) -> Self:
        def in_order(texts: Any) -> Any:
            return None if texts is None else texts.iloc[order].reset_index(drop=True)

        return replace(
            self,
            outcomes=self.outcomes[order],
            ids=in_order(self.ids),
            covariates=self.covariates.take(order),
            rows=self.rows[order],
            risks={name: values[order] for name, values in self.risks.items()},
            scores={name: values[order] for name, values in self.scores.items()},
            group_names=in_order(self.group_names),
            curves=None if self.curves is None else self.curves.take(order),
        )


def open_data(
    data: Any, time: str | None, event: str | None, id: str | None, decimal: str | None, group: str | None = None
) -> Table:
    named = {plain(name) for name in (id, group) if name}

    def is_id(name: str) -> bool:
        return plain(name) in named or (not id and bool(_SUBJECT_ID.fullmatch(plain(name))))

    expected = {*([plain(time)] if time else _USUAL_NAMES["time"]), plain(event or "event"), *named}
    return Table.of(data, "data", expected=expected, is_text=is_id, decimal=decimal)


def read_cohort(
    table: Table,
    *,
    time: str | None = None,
    event: str | None = None,
    event_values: Sequence[str] = (),
    competing_values: Sequence[str] = (),
    censored_values: Sequence[str] = (),
    entry: str | None = None,
    group: str | None = None,
    id: str | None = None,
    risks: Sequence[str] = (),
    scores: Sequence[str] = (),
    exclude: Sequence[str] = (),
    keep: Sequence[str] = (),
) -> Cohort:
    """In the order of the table."""
    if len(table) > MAX_ROWS:
        raise InputError(f"{table.source} has {len(table):,} rows, past the limit of {MAX_ROWS:,}. Audit a sample.")
    if len(risks) + len(scores) > MAX_MODELS:
        raise InputError(f"--risk and --score name more than {MAX_MODELS} columns, the limit. Give fewer.")
    excluded, kept = set(map(table.find, exclude)), set(map(table.find, keep))
    roles = {"time": _outcome_column(table, "time", time), "event": _outcome_column(table, "event", event)}
    roles |= {role: table.find(name) for role, name in (("entry", entry), ("group", group), ("id", id)) if name}
    id_like = [at for at, name in enumerate(table.names) if _SUBJECT_ID.fullmatch(plain(name))]
    if not id and (ids := [column for column in id_like if column not in excluded | kept]):
        roles["id"] = ids[0]
    repeats = "id" in roles and roles["id"] == roles.get("group")
    risk_columns, score_columns = list(map(table.find, risks)), list(map(table.find, scores))
    taken = [*roles.values(), *risk_columns, *score_columns]
    if len(set(taken)) < len(taken) - repeats:
        raise InputError("--time, --event, --entry, --id and each --risk and --score must name different columns.")
    outcomes = _read_outcomes(table, roles, event_values, competing_values, censored_values)
    subject_ids = read_ids(table, roles["id"], None if repeats else _ONE_ROW_EACH) if "id" in roles else None
    group_names = read_ids(table, roles["group"], None) if group else None
    if group_names is not None and (count := group_names.nunique()) < MIN_GROUPS:
        raise InputError(
            f"{table.source} has {count} groups in {group!r}. An audit needs at least {MIN_GROUPS}: --group names "
            "the subject that each row belongs to."
        )
    given_risks = {table.names[column]: read_risk(table, column) for column in risk_columns}
    given_scores = {table.names[at]: table.complete(at, "Give each score as a finite number.") for at in score_columns}
    names = {role: table.names[column] for role, column in roles.items()}
    others = sorted(set(range(len(table.names))).difference(taken))
    covariates = Covariates.of(table, others, outcomes, names["time"], excluded=excluded, kept=kept)
    notes, rows = table.notes + covariates.notes, np.arange(len(table))
    return Cohort(outcomes, subject_ids, names, covariates, notes, rows, given_risks, given_scores, group_names)


def read_ids(table: Table, column: int, if_repeated: str | None) -> Any:
    """`if_repeated` says how to mend a repeated id. With None, ids may repeat."""
    ids = table.text(column)
    table.refuse(column, (ids == "").to_numpy(), "Give every subject an id.")
    if if_repeated is not None and (repeated := ids.duplicated().to_numpy()).any():
        first = int((ids == ids.iloc[repeated.argmax()]).to_numpy().argmax())
        table.refuse(column, repeated, f"The same id is on {table.place(first)}. {if_repeated}")
    return ids


def _outcome_column(table: Table, role: str, name: str | None) -> int:
    if name is not None:
        return table.find(name)
    found = table.matching([role]) or table.matching(_USUAL_NAMES[role])
    if len(found) != 1:
        choices = ", ".join([table.names[column] for column in found] or table.names[:50])
        raise InputError(f"Which column of {table.source} is the {role}? Give --{role} with one of: {choices}.")
    return found[0]


def _read_outcomes(table: Table, roles: dict[str, int], *statuses: Sequence[str]) -> Outcomes:
    times, entries = _read_times(table, roles["time"]), None
    if "entry" in roles:
        entries = _read_times(table, roles["entry"])
        mend = f"A row must enter before its {table.names[roles['time']]!r}, on the same clock. Correct or remove it."
        table.refuse(roles["entry"], entries >= times, mend)
    events, competing = read_status(table, roles["event"], *statuses)
    if len(table) < MIN_ROWS or events.sum() < MIN_EVENTS:
        raise InputError(
            f"{table.source} has {len(table):,} rows and {events.sum():,} events. "
            f"An audit needs at least {MIN_ROWS} rows and {MIN_EVENTS} events."
        )
    if times[events].min() == times.max():
        raise InputError(f"{table.source}: every event is at the last time, {times.max():g}. Check --time.")
    return Outcomes(times, events, entries, competing)


def _read_times(table: Table, column: int) -> Floats:
    times = table.complete(column, _AS_A_TIME)
    table.refuse(column, times < 0, "Times are durations from the start of follow-up, so at least 0.")
    return times + 0.0
