"""Which rows are events, which competing events and which censored. A coding that could be misread is asked for."""

import re
from collections.abc import Sequence

import numpy as np

from cpsval.audit.reading.cells import read_labels
from cpsval.audit.reading.layout import plain
from cpsval.audit.reading.table import Table
from cpsval.core.errors import InputError
from cpsval.kernels.types import Bools

_TRUTH = {"true": 1.0, "false": 0.0}
_NO_EVENT = re.compile(r"cens|cnsr|alive")
_VALUES_SHOWN = 8


def read_status(
    table: Table, column: int, events: Sequence[str], competing: Sequence[str], censored: Sequence[str]
) -> tuple[Bools, Bools | None]:
    """The arguments are values of the column. One value may go unnamed: it marks the censored rows."""
    codes, written, _ = read_labels(table.frame[column]) if column in table.value_labels else table.labels(column)
    table.refuse(column, codes < 0, "Say whether the event was seen, or remove the row.")
    name = table.names[column]
    value_labels = table.value_labels.get(column, {})
    if not all(isinstance(_code(one), float) for one in (*events, *competing, *censored)):
        written = [value_labels.get(_code(code), code) for code in written]
    values = [_code(label) for label in written]
    options = {"--event-value": events, "--competing-value": competing, "--censored-value": censored}
    for option, named in options.items():
        if lacking := [one for one in named if _code(one) not in values]:
            raise InputError(f"{option} is {lacking[0]!r}, but the column {name!r} holds only {_listed(written)}.")
    seen, other, unseen = (set(map(_code, named)) for named in options.values())
    if len(seen | other | unseen) < len(seen) + len(other) + len(unseen):
        raise InputError("--event-value, --competing-value and --censored-value must name different values.")
    if not seen:
        mend = (
            f"Correct or remove the row, or say which of {_listed(written)} is the event with --event-value. "
            "Only 0/1 and true/false need no such word."
        )
        if len(set(values)) > 2:
            mend += " Name competing events, such as death from another cause, with --competing-value."
        table.refuse(column, np.array([value not in {0, 1, *other, *unseen} for value in values])[codes], mend)
        if 1 in other | unseen:
            raise InputError(f"Say which of {_listed(written)} is the event, with --event-value.")
        if _NO_EVENT.search(plain(name + value_labels.get(1, ""))):
            raise InputError(f"In the column {name!r}, 1 could mean censored. Give --event-value 0 or 1.")
        seen = {1.0}
    unnamed = {value: label for value, label in zip(values, written, strict=True) if value not in seen | other | unseen}
    # Beside named censored values, only a 0 can be taken for one more.
    if len(unnamed) > 1 or (unseen and set(unnamed) - {0}):
        raise InputError(
            f"The column {name!r} also holds {_listed(list(unnamed.values()))}. Which are censored, and which are "
            "competing events, after which the event can no longer happen? Say so with --censored-value and "
            "--competing-value. Taking a competing event for censoring overstates the risk."
        )
    is_event, is_other = (np.array([value in kind for value in values])[codes] for kind in (seen, other))
    return is_event, is_other if other else None


def _code(label: str) -> float | str:
    """One value for 1, 1.0, 1,0 and TRUE."""
    key = plain(label)
    return float(re.split("[.,]", key)[0]) if re.fullmatch(r"[-+]?\d+([.,]0*)?", key) else _TRUTH.get(key, key)


def _listed(labels: list[str]) -> str:
    shown = [repr(label[:40]) for label in sorted(labels)[:_VALUES_SHOWN]]
    return ", ".join(shown if len(labels) <= _VALUES_SHOWN else [*shown, "…"])
