"""A user's table as outcomes, ids and covariates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cpsval.audit.reading.covariates import Covariates
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.table import Table
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools

MIN_ROWS, MIN_EVENTS, MAX_ROWS = 20, 10, 10_000_000

_USUAL_NAMES = {
    "time": ("time", "duration", "futime", "survival_time", "survival time", "os_time", "time_to_event", "t"),
    "event": ("event", "status", "death", "dead", "died", "observed", "os_event", "e"),
}
_SUBJECT_ID = re.compile(r"(patient|subject|participant|person|pat|subj|usubj|p)?[ _.-]?id|patient|subject|mrn")
_TRUTH = {"true": 1.0, "false": 0.0}
_VALUES_SHOWN = 8


@dataclass(frozen=True)
class Cohort:
    outcomes: Outcomes
    ids: Any  # a pandas series of text, or None
    names: dict[str, str]  # of the time, the event and any id column, as the table spells them
    covariates: Covariates
    notes: list[str]

    def __len__(self) -> int:
        return len(self.outcomes)


def open_data(data: Any, time: str | None, event: str | None, id: str | None, decimal: str | None) -> Table:
    def is_id(name: str) -> bool:
        return plain(name) == plain(id) if id else bool(_SUBJECT_ID.fullmatch(plain(name)))

    expected = [plain(name) for name in (time or "time", event or "event")]
    return Table.of(data, "data", expected=expected, is_text=is_id, decimal=decimal)


def read_cohort(
    table: Table,
    *,
    time: str | None = None,
    event: str | None = None,
    event_values: Sequence[str] = (),
    id: str | None = None,
    exclude: Sequence[str] = (),
    keep: Sequence[str] = (),
) -> Cohort:
    if len(table) > MAX_ROWS:
        raise InputError(f"{table.source} has {len(table):,} rows, past the limit of {MAX_ROWS:,}. Audit a sample.")
    excluded, kept = set(map(table.find, exclude)), set(map(table.find, keep))
    roles = {"time": _outcome_column(table, "time", time), "event": _outcome_column(table, "event", event)}
    id_like = [at for at, name in enumerate(table.names) if _SUBJECT_ID.fullmatch(plain(name))]
    if ids := [table.find(id)] if id else [column for column in id_like if column not in excluded | kept]:
        roles["id"] = ids[0]
    if len(set(roles.values())) < len(roles):
        raise InputError("--time, --event and --id must name different columns.")
    times, unreadable = table.numbers(roles["time"])
    table.refuse(roles["time"], unreadable, "Give the time as a plain, finite number, such as days.")
    table.refuse(roles["time"], np.isnan(times), "Fill it in, or remove the row.")
    table.refuse(roles["time"], times < 0, "Times are durations from the start of follow-up, so at least 0.")
    events, notes = _read_events(table, roles["event"], event_values)
    subject_ids = read_ids(table, roles["id"]) if "id" in roles else None
    if len(table) < MIN_ROWS or events.sum() < MIN_EVENTS:
        raise InputError(
            f"{table.source} has {len(table):,} rows and {events.sum():,} events. "
            f"An audit needs at least {MIN_ROWS} rows and {MIN_EVENTS} events."
        )
    if times[events].min() == times.max():
        raise InputError(f"{table.source}: every event is at the last time, {times.max():g}. Check --time.")
    others = [column for column in range(len(table.names)) if column not in roles.values()]
    covariates = Covariates.of(table, others, times, events, excluded=excluded, kept=kept)
    names = {role: table.names[column] for role, column in roles.items()}
    return Cohort(Outcomes(times + 0.0, events), subject_ids, names, covariates, table.notes + notes)


def read_ids(table: Table, column: int) -> Any:
    ids = table.text(column)
    table.refuse(column, (ids == "").to_numpy(), "Give every subject an id.")
    repeated = ids.duplicated().to_numpy()
    if repeated.any():
        first = int((ids == ids.iloc[repeated.argmax()]).to_numpy().argmax())
        mend = "Give one row per subject, or else name the real ids with --id, or --exclude this column."
        table.refuse(column, repeated, f"The same id is on {table.place(first)}. {mend}")
    return ids


def _outcome_column(table: Table, role: str, name: str | None) -> int:
    if name is not None:
        return table.find(name)
    found = table.matching([role]) or table.matching(_USUAL_NAMES[role])
    if len(found) != 1:
        choices = ", ".join([table.names[column] for column in found] or table.names[:50])
        raise InputError(f"Which column of {table.source} is the {role}? Give --{role} with one of: {choices}.")
    return found[0]


def _read_events(table: Table, column: int, event_values: Sequence[str]) -> tuple[Bools, list[str]]:
    codes, written = table.labels(column)
    table.refuse(column, codes < 0, "Say whether the event was seen, or remove the row.")
    values, name = [_code(label) for label in written], table.names[column]
    if not event_values:
        mend = (
            f"Correct the row, or say which of {_listed(written)} is the event with --event-value. "
            "Only 0/1 and true/false need no such word."
        )
        table.refuse(column, np.array([value not in (0, 1) for value in values])[codes], mend)
        if re.search(r"cens|cnsr|alive", plain(name)):
            raise InputError(f"In a column named {name!r}, 1 could mean censored. Give --event-value 0 or 1.")
        return np.array([value == 1 for value in values])[codes], []
    for wanted in event_values:
        if _code(wanted) not in values:
            raise InputError(f"--event-value is {wanted!r}, but the column {name!r} holds only {_listed(written)}.")
    is_event = np.array([value in map(_code, event_values) for value in values])
    censored = [label for label, seen in zip(written, is_event, strict=True) if not seen]
    notes = [f"These values of {name!r} all count as censored: {_listed(censored)}."] if len(censored) > 1 else []
    return is_event[codes], notes


def _code(label: str) -> float | str:
    """One value for 1, 1.0, 1,0 and TRUE."""
    key = plain(label)
    return float(re.split("[.,]", key)[0]) if re.fullmatch(r"[-+]?\d+([.,]0*)?", key) else _TRUTH.get(key, key)


def _listed(labels: list[str]) -> str:
    return ", ".join(repr(label[:40]) for label in sorted(labels)[:_VALUES_SHOWN]) + ", …" * (
        len(labels) > _VALUES_SHOWN
    )
