"""The wrapper's arguments beside X, in each form that it takes them."""

from typing import Any

import numpy as np
import pandas as pd

from cpsval.core.arrays import as_times, check_aligned, index_of
from cpsval.core.errors import InputError
from cpsval.core.outcomes import Outcomes
from cpsval.kernels.types import Floats
from cpsval.wrapping.adapters.tables import count_rows


def rows_of(X: Any, table: Any) -> Any:
    """What other arguments must line up with: the length of X, and its pandas index if it has one."""
    return range(count_rows(table)) if index_of(X) is None else X


def read_survived(survived: Any, rows: Any) -> Floats:
    times = as_times("survived", 0.0 if survived is None else survived, finite=True)
    if np.ndim(survived) == 0:
        return np.repeat(times, len(rows))
    check_aligned(X=rows, survived=survived)
    return times


def read_outcomes(
    rows: Any, time: Any, event: Any, y: Any, entry: Any = None, competing: Any = None, last_ok: Any = None
) -> Outcomes:
    """`y` is scikit-learn's name for `time`."""
    if y is not None and time is not None:
        raise InputError("Both time and y are given. They are two names for one argument: give one.")
    time = y if time is None else time
    if time is None:
        raise InputError("time is missing: ConformalSurvival requires y to be passed, but the target y is None.")
    return Outcomes.checked(
        *(_split(time) if event is None else (time, event)), entry, competing, last_ok=last_ok, X=rows
    )


def _split(both: Any) -> tuple[Any, Any]:
    """The time and the event of a structured array or a frame."""
    names = _names(both)
    flags = [name for name in names if pd.api.types.is_bool_dtype(np.asarray(both[name]))]
    if len(names) != 2 or len(flags) != 1:
        raise InputError(
            "event is missing. Pass time and event, or one structured array or frame of a boolean and a time."
        )
    return both[names[1 - names.index(flags[0])]], both[flags[0]]


def _names(both: Any) -> list[Any]:
    return list(
        both.columns if hasattr(both, "columns") else getattr(getattr(both, "dtype", None), "names", None) or ()
    )
