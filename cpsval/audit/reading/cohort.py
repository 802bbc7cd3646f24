"""A user's table as outcomes, ids, predictions and covariates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from cpsval.audit.reading.covariates import Covariates, by_kind
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.order import canonical_order, without_round_off
from cpsval.audit.reading.status import read_status
from cpsval.audit.reading.table import FILL_IN, Table
from cpsval.core.curves.base import Curves
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Bools, Floats, Ints

MIN_ROWS = 20
MIN_EVENTS = 10
MIN_GROUPS = 3
MAX_MODELS = 50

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
OR_DROP = "Fill it in, or leave such rows out of the audit with --drop-missing."


@dataclass(frozen=True)
class Cohort:
    outcomes: Outcomes
    ids: Any  # a pandas series of text, or None
    names: dict[str, str]  # of the time, the event and any id, entry, group and weight column, as the table spells them
    covariates: Covariates
    notes: list[str]
    rows: Ints  # each row's position in the user's table
    risks: dict[str, Floats]
    scores: dict[str, Floats]
    group_names: Any = None  # like `ids`
    horizon: float | None = None
    curves: Curves | None = None
    by: dict[str, Any] = field(default_factory=dict)  # for each --by column, a series of labels; "" is missing
    dropped: Outcomes | None = None  # of the rows that were left out for want of a prediction

    def __len__(self) -> int:
        return len(self.outcomes)

    @cached_property
    def groups(self) -> Ints | None:
        """A number for each row's group, in order of first appearance."""
        return None if self.group_names is None else pd.factorize(self.group_names)[0]

    def in_canonical_order(self) -> Self:
        numbers, categories = by_kind(self.covariates.used)
        numbers += [*self.risks.values(), *self.scores.values()]
        if self.curves is not None:
            times = np.quantile(self.outcomes.time, [0.1, 0.3, 0.5, 0.7, 0.9])
            numbers += list(self.curves.survival_at(times).T)
        if self.groups is not None:
            categories.append(self.groups.astype(np.float64))
        names = [texts for texts in (self.group_names, self.ids, *self.by.values()) if texts is not None]
        cohort = self.take(canonical_order(self.outcomes, numbers, categories, names))
        return replace(cohort, covariates=cohort.covariates.oriented())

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
            by={name: in_order(labels) for name, labels in self.by.items()},
        )


def as_texts(given: Any) -> list[str]:
    """One value, several or none."""
    return [] if given is None else [str(value) for value in np.atleast_1d(np.array(given, object))]


def open_data(data: Any, columns: Mapping[str, Any], decimal: str | None = None, sheet: str | None = None) -> Table:
    """`columns` are the options of `read_cohort`."""
    id = columns.get("id")
    named = {plain(name) for name in (id, columns.get("group")) if name}

    def is_id(name: str) -> bool:
        return plain(name) in named or (not id and bool(_SUBJECT_ID.fullmatch(plain(name))))

    outcome = ([plain(columns[role])] if columns.get(role) else usual for role, usual in _USUAL_NAMES.items())
    expected = named.union(*outcome)
    return Table.of(data, "data", expected=expected, is_text=is_id, decimal=decimal, sheet=sheet)


def read_cohort(
    table: Table,
    *,
    time: str | None = None,
    event: str | None = None,
    event_value: Any = None,
    competing_value: Any = None,
    censored_value: Any = None,
    entry: str | None = None,
    group: str | None = None,
    id: str | None = None,
    weight: str | None = None,
    by: Any = None,
    risks: Sequence[str] = (),
    scores: Sequence[str] = (),
    exclude: Any = None,
    keep: Any = None,
    horizon: float | None = None,
    missing: Bools | None = None,
) -> Cohort:
    """In the order of the table, without the rows that are `missing` a prediction."""
    if len(risks) + len(scores) > MAX_MODELS:
        raise InputError(f"--risk and --score name more than {MAX_MODELS} columns, the limit. Give fewer.")
    excluded, kept = set(map(table.find, as_texts(exclude))), set(map(table.find, as_texts(keep)))
    roles = {"time": _outcome_column(table, "time", time), "event": _outcome_column(table, "event", event)}
    optional = {"entry": entry, "group": group, "id": id, "weight": weight}
    roles |= {role: table.find(name) for role, name in optional.items() if name}
    id_like = [at for at, name in enumerate(table.names) if _SUBJECT_ID.fullmatch(plain(name))]
    if not id and (ids := [column for column in id_like if column not in excluded | kept]):
        roles["id"] = ids[0]
    repeats = "id" in roles and roles["id"] == roles.get("group")
    risk_columns, score_columns = list(map(table.find, risks)), list(map(table.find, scores))
    taken = [*roles.values(), *risk_columns, *score_columns]
    if len(set(taken)) < len(taken) - repeats:
        raise InputError(
            "--time, --event, --entry, --weight, --id and each --risk and --score must name different columns."
        )
    everyone = _read_outcomes(table, roles, horizon, *map(as_texts, (event_value, competing_value, censored_value)))
    present = np.ones(len(table), bool) if missing is None else ~missing
    dropped = None if present.all() else everyone[~present]
    outcomes = everyone[present]
    table = table.take(present)
    _check_enough(table.source if dropped is None else f"With a prediction, {table.source}", outcomes)
    subject_ids = read_ids(table, roles["id"], None if repeats else _ONE_ROW_EACH) if "id" in roles else None
    group_names = read_ids(table, roles["group"], None) if group else None
    if group_names is not None and (count := group_names.nunique()) < MIN_GROUPS:
        raise InputError(
            f"{table.source} has {count} groups in {group!r}. An audit needs at least {MIN_GROUPS}: --group names "
            "the subject or site that each row belongs to."
        )
    given_risks = {table.names[column]: read_risk(table, column, OR_DROP) for column in risk_columns}
    given_scores = {table.names[column]: read_score(table, column, OR_DROP) for column in score_columns}
    names = {role: table.names[column] for role, column in roles.items()}
    others = sorted(set(range(len(table.names))).difference(taken))
    covariates = Covariates.of(table, others, outcomes, names["time"], excluded=excluded, kept=kept)
    return Cohort(
        outcomes,
        subject_ids,
        names,
        covariates,
        table.notes + covariates.notes,
        np.flatnonzero(present),
        given_risks,
        given_scores,
        group_names,
        by={table.names[column]: _read_labels(table, column) for column in map(table.find, as_texts(by))},
        dropped=dropped,
    )


def read_risk(table: Table, column: int, if_missing: str = FILL_IN) -> Floats:
    risk = table.complete(column, "Give each subject's predicted risk as a plain number, between 0 and 1.", if_missing)
    hint = "Divide percentages by 100." if risk.min() >= 0 and risk.max() <= 100 else ""
    mend = f"A risk is a probability, between 0 and 1. {hint} Give a linear predictor or points with --score."
    table.refuse(column, (risk < 0) | (risk > 1), " ".join(mend.split()))
    return risk


def read_score(table: Table, column: int, if_missing: str = FILL_IN) -> Floats:
    return table.complete(column, "Give each score as a finite number.", if_missing)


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


def _read_labels(table: Table, column: int) -> Any:
    codes, labels, _ = table.labels(column)
    return pd.Series(np.array([*labels, ""], object)[codes])


def _read_outcomes(table: Table, roles: dict[str, int], horizon: float | None, *statuses: Sequence[str]) -> Outcomes:
    if not len(table):
        raise InputError(f"{table.source} has no rows.")
    columns = [roles[role] for role in ("time", "entry") if role in roles]
    typed = np.array([table.complete(column, _AS_A_TIME) for column in columns])
    clock = without_round_off(typed, horizon)
    for column, times in zip(columns, clock, strict=True):
        table.refuse(column, times < 0, "Times are durations from the start of follow-up, so at least 0.")
    entry = weights = None
    if "entry" in roles:
        entry = clock[1]
        mend = f"A row must enter before its {table.names[roles['time']]!r}, on the same clock. Correct or remove it."
        table.refuse(roles["entry"], typed[1] >= typed[0], mend)
        clock[0] = np.where(clock[0] > entry, clock[0], entry + (typed[0] - typed[1]))  # the briefest stay is no tie
    if "weight" in roles:
        mend = "A sampling weight is one over the row's chance of being sampled, so it is a positive number."
        weights = table.complete(roles["weight"], mend)
        table.refuse(roles["weight"], weights <= 0, f"{mend} Remove rows that were not sampled.")
    event, competing = read_status(table, roles["event"], *statuses)
    return Outcomes(clock[0], event, entry, competing, weights=weights)


def _check_enough(source: str, outcomes: Outcomes) -> None:
    time = outcomes.time
    events = outcomes.event.sum()
    if len(time) < MIN_ROWS or events < MIN_EVENTS:
        raise InputError(
            f"{source} has {len(time):,} rows and {events:,} events. "
            f"An audit needs at least {MIN_ROWS} rows and {MIN_EVENTS} events."
        )
    if time[outcomes.event].min() == time.max():
        raise InputError(f"{source}: every event is at the last time, {time.max():g}. Check --time.")
